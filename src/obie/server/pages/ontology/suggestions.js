// What the documents speak of and the ontology lacks.
import { html, useState } from "../lib/html.js";
import { useJob } from "../lib/hooks.js";
import { act, background, store, toast } from "../lib/store.js";
import { capital, count, label, spelledOut, title } from "../lib/words.js";
import { Chip } from "../parts/chips.js";
import { Button, Empty, Field, Loaded } from "../parts/controls.js";
import { Dialog, Opener } from "../parts/dialog.js";
import { Quotation } from "../parts/facts.js";
import { NeedsFacts } from "../parts/needs.js";
import { Progress } from "../parts/progress.js";

export const Suggestions = () => html`
  <header>
    <h1>Suggested terms</h1>
    <p class="quiet">What your documents often speak of, and the ontology has no term for.</p>
  </header>
  <${NeedsFacts} purpose="see what the ontology lacks"><${List} /><//>
`;

function List() {
  const [dismissed, setDismissed] = useState(0);
  const found = useJob("suggestions", {}, { again: [store.status.overview.ontology, dismissed] });
  const dismiss = ({ id }) =>
    act(async () => {
      await background("suggestions/dismiss", { id });
      setDismissed(dismissed + 1);
    });
  return html`
    <${Loaded}
      from=${found}
      waiting=${html`<${Progress} title="Looking through the documents" job=${found.progress} />`}
    >
      ${(all) =>
        all.length
          ? all.map(
              (one) => html`<${Suggestion} key=${one.id} one=${one} onDismiss=${() => dismiss(one)} />`,
            )
          : html`
              <${Empty}
                icon="lightbulb"
                title="No suggestions"
                text="Nothing that the ontology lacks comes up often enough. More documents may bring some."
              />
            `}
    <//>
  `;
}

function Suggestion({ one, onDismiss }) {
  const place = one.parent && (one.kind === "role" ? `of ${label(one.parent)}` : `under ${one.parent.includes(":") ? one.parent : title(one.parent)}`);
  return html`
    <section class="section">
      <header>
        <div>
          <h2>${capital(spelledOut(one.name))}</h2>
          <p>${[`${capital(one.kind)} ${place ?? ""}`, `in ${count(one.documents, "document")}`].join(" · ")}</p>
        </div>
        <div class="row">
          <${Opener}
            small
            icon="plus"
            dialog=${(close) => html`<${Accepting} one=${one} onClose=${close} />`}
          >
            Add
          <//>
          <${Button} small kind="ghost" onClick=${onDismiss}>Dismiss<//>
        </div>
      </header>
      <div class="row">
        ${one.terms.map((term) => html`<${Chip}>${term}<//>`)}
      </div>
      ${one.examples.slice(0, 2).map((example) => html`<${Quotation} ...${example} />`)}
    </section>
  `;
}

function Accepting({ one, onClose }) {
  const [name, setName] = useState(one.name);
  const accept = async () => {
    await background("suggestions/accept", { id: one.id, name });
    toast(`${name} was added.`);
  };
  return html`
    <${Dialog}
      title=${`Add this ${one.kind}`}
      lead=${one.kind === "role" ? "Its patterns become rules." : "Its words become its seeds."}
      submit="Add"
      onSubmit=${accept}
      onClose=${onClose}
    >
      <${Field} label="Name" value=${name} onValue=${setName} />
    <//>
  `;
}
