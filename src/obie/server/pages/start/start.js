// The steps from an empty project to its first facts.
import { html } from "../lib/html.js";
import { go, href } from "../lib/routes.js";
import { act, background, store, update } from "../lib/store.js";
import { count } from "../lib/words.js";
import { Button, Heading, Icon } from "../parts/controls.js";
import { Dialog, Opener } from "../parts/dialog.js";
import { isUpdating } from "../parts/needs.js";
import { AddDocuments } from "./documents.js";
import { ChooseOntology, isTaught } from "./choosing.js";
import { AddLabels } from "./labels.js";
import { FirstSeeds } from "./seeds.js";

const Step = ({ number, isDone, title, lead, state, children }) => html`
  <li class="step">
    <span class=${isDone ? "step-number done" : "step-number"}>
      ${isDone
        ? html`
            <${Icon} name="check" />
            <span class="unseen">Done</span>
          `
        : number}
    </span>
    <section class="card stack">
      <header>
        <div>
          <h2>${title}</h2>
          <p class="quiet">${lead}</p>
        </div>
        ${state && html`<span class=${isDone ? "badge good" : "badge"}>${state}</span>`}
      </header>
      ${children}
    </section>
  </li>
`;

async function loadExample() {
  if (!(await act(() => background("example")))) return;
  await findFacts();
}

async function findFacts() {
  const here = location.hash;
  if ((await update()) && location.hash === here) go("explore");
}

function Clearing({ onClose }) {
  const clear = () => background("example", null, { method: "DELETE" });
  return html`
    <${Dialog}
      isDangerous
      title="Clear the example?"
      lead="Its documents, rules and seeds go, with your answers about them. Anything else that you added stays."
      submit="Clear it"
      onSubmit=${clear}
      onClose=${onClose}
    />
  `;
}

export function Start() {
  const held = store.status.overview;
  const isRead = held.documents > 0 && !held.outdated;
  const terms = [count(held.classes, "class", "classes"), count(held.events, "event")].join(", ");
  return html`
    <${Heading}
      title=${held.documents ? "Set up your project" : "Welcome to obie"}
      lead="Turn documents into facts, each with its sentence. Nothing leaves this computer."
    >
      ${!held.documents && !isTaught() && html`<${Button} icon="play" onClick=${loadExample}>Try an example<//>`}
    <//>
    ${store.status.has_example &&
    html`
      <div class="notice example-notice">
        <span class="spring">
          This project holds the example: news about invented companies. Clear it before you add your own documents.
        </span>
        <${Opener}
          small
          dialog=${(close) => html`<${Clearing} onClose=${close} />`}
        >
          Clear the example
        <//>
      </div>
    `}
    <ol class="steps">
      <${Step}
        number="1"
        title="Add documents"
        lead="The reports, articles or messages that you want facts from, in English."
        isDone=${held.documents}
        state=${held.documents > 0 && count(held.documents, "document")}
      >
        <${AddDocuments} />
      <//>
      <${Step}
        number="2"
        title="Say what to look for"
        lead="An ontology lists the kinds of things and events that matter to you."
        isDone=${held.has_own_ontology || isTaught() || isRead}
        state=${terms}
      >
        <${ChooseOntology} />
      <//>
      <${Step}
        number="3"
        title="Give a few example words"
        lead="Two or three for each are enough. obie calls them seeds, and finds more like them."
        isDone=${held.seeds || held.labelled}
        state=${held.seeds
          ? count(held.seeds, "seed")
          : held.labelled
            ? count(held.labelled, "labelled document")
            : "Optional"}
      >
        <${FirstSeeds} />
        <${AddLabels} />
      <//>
      <${Step}
        number="4"
        title="Teach it, then find the facts"
        lead="A quarter of an hour of yes-or-no questions makes the results much better. You can also see them first."
        isDone=${isRead}
        state=${isRead ? "Up to date" : held.answers > 0 && count(held.answers, "answer")}
      >
        <div class="row">
          ${isRead
            ? html`<${Button} kind="primary" icon="compass" to=${href("explore")}>Explore the facts<//>`
            : html`
                <${Button}
                  kind="primary"
                  icon="sparkles"
                  disabled=${!held.documents || isUpdating()}
                  onClick=${findFacts}
                >
                  Find facts
                <//>
              `}
          <${Button} icon="graduation-cap" disabled=${!held.documents} onClick=${() => go("teach")}>Answer questions<//>
          ${!held.documents && html`<span class="quiet">Add documents first.</span>`}
        </div>
      <//>
    </ol>
  `;
}
