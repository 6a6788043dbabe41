// The panel that shows the sentences behind whatever was clicked.
import { html, useLayoutEffect, useRef, useState } from "../lib/html.js";
import { useKeys } from "../lib/hooks.js";
import { href } from "../lib/routes.js";
import { change } from "../lib/store.js";
import { count } from "../lib/words.js";
import { Button } from "./controls.js";
import { FactHead, Quotes, Reason, Source, Verdict } from "./facts.js";

const AT_FIRST = 20;
const hideEvidence = () => change({ evidence: null });

export function Evidence({ title, lead, facts, partOf = () => -1, profile, incident }) {
  const panel = useRef(null);
  const [shown, setShown] = useState(AT_FIRST);
  useKeys((key) => key === "Escape" && hideEvidence);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    panel.current.focus();
    return () => opener?.focus({ preventScroll: true });
  }, []);
  return html`
    <aside ref=${panel} class="drawer" aria-label="Evidence" tabindex="-1">
      <header>
        <div>
          <small>${lead ?? "Evidence"} · ${count(new Set(facts.map((fact) => fact.document)).size, "document")}</small>
          <h2>${title}</h2>
        </div>
        <${Button} kind="ghost" icon="x" name="Close" onClick=${hideEvidence} />
      </header>
      <div class="body">
        ${profile &&
        html`<${Button} small icon="users" to=${href("explore/profiles", { id: profile })}>Open the profile<//>`}
        ${incident &&
        html`<${Button} small icon="table" to=${href("explore/incidents", { id: incident })}>Open the incident<//>`}
        ${facts.slice(0, shown).map((fact) => html`<${FactCard} fact=${fact} at=${partOf(fact)} />`)}
        ${facts.length > shown && html`<${Button} onClick=${() => setShown(facts.length)}>Show all ${facts.length}<//>`}
      </div>
    </aside>
  `;
}

/** `at` is the number of the part that it is about, or -1 for the whole fact. */
export function FactCard({ fact, at = -1, children }) {
  const [said, setSaid] = useState(null);
  const part = fact.parts[at];
  return html`
    <article class="card fact">
      <${FactHead} fact=${fact} part=${part} />
      <${Quotes} fact=${fact} part=${part} />
      <${Reason} fact=${fact} />
      <div class="row">
        <${Source}
          document=${fact.document}
          date=${fact.document_date}
          page=${fact.page}
          span=${(part ?? fact).span}
          fact=${fact.id}
        />
        <span class="spring" />
        ${children}
        ${said
          ? html`<span class="badge">${said}</span>`
          : html`<span class="row"><${Verdict} fact=${fact} part=${part && at} onDone=${setSaid} /></span>`}
      </div>
    </article>
  `;
}
