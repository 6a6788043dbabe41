// The ontology's terms beside the one that is chosen.
import { classes, html, useState } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { href } from "../lib/routes.js";
import { store } from "../lib/store.js";
import { count } from "../lib/words.js";
import { Button, Empty, Heading, Loaded, SearchBox } from "../parts/controls.js";
import { Opener } from "../parts/dialog.js";
import { Dossier } from "./dossier.js";
import { Adding } from "./edits.js";
import { Suggestions } from "./suggestions.js";
import { Found, Tree } from "./tree.js";

export function Ontology({ tab, params }) {
  const [words, setWords] = useState("");
  const held = store.status.overview;
  const term = useData(params.name && "term", { name: params.name, property: params.property });
  const lead = [
    count(held.classes, "class", "classes"),
    count(held.events, "event"),
    count(held.relations, "relation"),
  ];
  const isSuggesting = tab === "suggestions";
  return html`
    <${Heading} title="Ontology" lead=${lead.join(" · ")}>
      <${Button} icon="lightbulb" to=${href("ontology/suggestions")}>Suggested terms<//>
      <${Opener}
        kind="primary"
        icon="plus"
        dialog=${(close) => html`<${Adding} onClose=${close} />`}
      >
        New term
      <//>
    <//>
    <div class=${classes("split", (params.name || isSuggesting) && "has-choice")}>
      <div class="card index">
        <header><${SearchBox} label="Search the ontology" value=${words} onValue=${setWords} /></header>
        <div class="body">
          ${words.trim() ? html`<${Found} words=${words} />` : html`<${Tree} path=${term.data?.path ?? []} />`}
        </div>
      </div>
      <div class="card dossier">
        <div class="narrow-only">
          <${Button} small kind="ghost" icon="arrow-left" to=${href("ontology")}>All terms<//>
        </div>
        ${isSuggesting
          ? html`<${Suggestions} />`
          : params.name
            ? html`
                <${Loaded} from=${term}>
                  ${(own) => html`<${Dossier} key=${own.name} term=${own} />`}
                <//>
              `
            : html`
                <${Empty}
                  icon="list-tree"
                  title="Choose a term"
                  text="See its words, rules and examples, or change it. Classes are kinds of things, events are what happens, and relations link two things."
                />
              `}
      </div>
    </div>
  `;
}
