// A draft's matches, and what saving it would change.
import { post } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { useJob } from "../lib/hooks.js";
import { go } from "../lib/routes.js";
import { store, toast } from "../lib/store.js";
import { count, label, number } from "../lib/words.js";
import { Changes } from "../parts/changes.js";
import { Empty, Field, Loaded } from "../parts/controls.js";
import { Dialog } from "../parts/dialog.js";
import { Source } from "../parts/facts.js";
import { Marked } from "../parts/marked.js";
import { Progress } from "../parts/progress.js";

export function Matches({ trial, type }) {
  const all = store.status.overview.documents;
  const marks = (one) => [
    ...(one.fillers.some(([, span]) => span.start === one.trigger.start)
      ? []
      : [{ ...one.trigger, type, style: "trigger" }]),
    ...one.fillers.map(([role, span]) => ({ ...span, type: role, label: label(role === "mention" ? type : role) })),
  ];
  if (!trial.matches)
    return html`
      <div class="card">
        <${Empty}
          icon="search"
          title="No matches in your documents"
          text="Loosen the rule: add other words, allow anything in a part, or let a part be missing."
        />
      </div>
    `;
  return html`
    <section class="card flush" aria-label="Matches">
      <header class="row matches-head" aria-live="polite">
        <h2>${count(trial.matches, "match", "matches")} in ${count(trial.documents.length, "document")}</h2>
        <span class=${trial.new ? "badge good" : "badge"}>${number(trial.new)} new</span>
        <span class="spring" />
        <small>
          ${trial.searched < all &&
          `The first ${number(trial.searched)} of ${number(all)} documents were searched. `}${trial.sightings.length <
            trial.matches && `${trial.sightings.length} are shown.`}
        </small>
      </header>
      <ul class="rows">
        ${trial.sightings.map(
          (one) => html`
            <li class="stack tight">
              <${Marked} class="prose" span=${one.sentence} marks=${marks(one)} />
              <div class="row">
                <span class=${one.is_new ? "badge good" : "badge"}>${one.is_new ? "New" : "Already found"}</span>
                <${Source} document=${one.document} span=${one.trigger} />
              </div>
            </li>
          `,
        )}
      </ul>
    </section>
  `;
}

export function Saving({ draft, onClose }) {
  const [name, setName] = useState("");
  const effect = useJob("rules/effect", draft, { cancels: true });
  const save = async () => {
    const rule = await post("rules", draft, { name });
    toast(`The rule ${rule.name} was saved. Update the facts to apply it.`);
    go("rules");
  };
  return html`
    <${Dialog} isWide title="What saving this rule would change" submit="Save rule" onSubmit=${save} onClose=${onClose}>
      <${Field}
        label="Name (optional)"
        hint="Each fact that the rule finds cites it."
        value=${name}
        onValue=${setName}
      />
      <${Loaded}
        from=${effect}
        waiting=${html`<${Progress} title="Reading with and without it" job=${effect.progress} />`}
      >
        ${({ differences, compared, matched }) => html`
          <p>
            <strong>${differences.length ? count(differences.length, "fact") : "No fact"} would change</strong>
            ${" "}in ${compared < matched ? `the first ${compared} of the ` : "the "}${count(matched, "document")} that
            it matches.${!differences.length && " It may still find something in documents that you add later."}
          </p>
          <${Changes} items=${differences} />
        `}
      <//>
    <//>
  `;
}
