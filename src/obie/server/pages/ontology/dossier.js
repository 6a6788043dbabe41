// All about one term.
import { job } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { useJob } from "../lib/hooks.js";
import { documentAt, href } from "../lib/routes.js";
import { act, store, toast } from "../lib/store.js";
import { capital, title } from "../lib/words.js";
import { Chip, Seeds } from "../parts/chips.js";
import { Button, Loaded, Section } from "../parts/controls.js";
import { Opener } from "../parts/dialog.js";
import { rangeTitle } from "../parts/picker.js";
import { Progress } from "../parts/progress.js";
import { RuleList } from "../rules/list.js";
import { Adding, Deleting, Describing, Merging, Moving } from "./edits.js";
import { isProperty, termAt } from "./tree.js";

const Nothing = ({ children }) => html`<p class="quiet">${children}</p>`;
const ranges = (names) => names.map(rangeTitle).join(" or ") || "Anything";

export function Dossier({ term }) {
  const opens = (Form, more) => (close) => html`<${Form} term=${term} onClose=${close} ...${more} />`;
  const isRole = term.kind === "role";
  const ownWords = [...term.synonyms, ...term.members];
  return html`
    <header class="stack tight">
      <small class="crumbs">
        ${capital(term.kind)}${term.path.slice(0, -1).map(
          (name) => html` › <a href=${termAt(name)}>${title(name)}</a>`,
        )}
      </small>
      <h1>${capital(term.label)}</h1>
      ${term.definition && html`<p class="quiet">${term.definition}</p>`}
      ${isProperty(term) &&
      html`
        <p>
          ${ranges(term.domain)} <em class="verb">${term.label}</em> ${ranges(term.range)}
        </p>
      `}
      <div class="row actions">
        <${Opener} small icon="pencil" dialog=${opens(Describing)}>Edit<//>
        ${!isProperty(term) &&
        html`<${Opener} small icon="plus" dialog=${opens(Adding, { kind: term.kind })}>Add a kind of it<//>`}
        ${!isProperty(term) && html`<${Opener} small icon="list-tree" dialog=${opens(Moving)}>Move<//>`}
        <${Opener} small icon="git-merge" dialog=${opens(Merging)}>Merge<//>
        <${Opener} small icon="trash-2" dialog=${opens(Deleting)}>Delete<//>
        <span class="spring" />
        <${Button} small icon="graduation-cap" to=${href("teach", { focus: term.name })}>Teach this<//>
        ${!isRole &&
        html`<${Button} small icon="compass" to=${href("explore/facts", { type: term.name })}>See its facts<//>`}
      </div>
    </header>
    ${!isProperty(term) &&
    html`
      <${Section}
        title=${term.kind === "event" ? "Roles" : "Relations and attributes"}
        action=${html`
          <${Opener}
            small
            kind="ghost"
            icon="plus"
            dialog=${opens(Adding, { kind: term.kind === "event" ? "role" : "relation" })}
          >
            Add ${term.kind === "event" ? "a role" : "a relation"}
          <//>
        `}
      >
        ${term.links.length
          ? html`
              <div class="links">
                ${term.links.map(
                  (link) => html`
                    <a class="choice" href=${termAt(link.name, true)}>
                      <strong>${capital(link.label)}</strong>
                      <small>${ranges(link.range)}${link.inherited_from && " · inherited"}</small>
                    </a>
                  `,
                )}
              </div>
            `
          : html`<${Nothing}>None yet.<//>`}
      <//>
    `}
    ${!isRole &&
    html`
      <${Section} title="Lexicon" note="The words that stand for it. Seeds are your own examples.">
        <dl class="lexicon">
          <dt>Seeds</dt>
          <dd><${Seeds} term=${term} seeds=${term.seeds} /></dd>
          ${ownWords.length > 0 &&
          html`
            <dt>From the ontology</dt>
            <dd class="row">
              ${ownWords.map((word) => html`<${Chip}>${word}<//>`)}
            </dd>
          `}
          ${!isProperty(term) &&
          html`
            <dt>Learned</dt>
            <dd class="row"><${Learned} term=${term} /></dd>
          `}
        </dl>
      <//>
    `}
    <${Section}
      title="Rules"
      action=${!isRole &&
      html`
        <${Button} small kind="ghost" icon="plus" to=${href("rules/new", { type: term.name, kind: term.kind })}>
          New rule
        <//>
      `}
    >
      ${term.rules.length
        ? html`<${RuleList} rules=${term.rules} />`
        : html`<${Nothing}>None yet. You can make one from an example sentence.<//>`}
    <//>
    <${Section} title="Examples" note="What you confirmed while teaching or correcting.">
      ${term.examples.length ? html`<${Examples} examples=${term.examples} />` : html`<${Nothing}>None yet.<//>`}
    <//>
    ${!isProperty(term) &&
    html`
      <${Section} title="Negative senses" note="Places where you said that one of its words means something else.">
        ${term.negative_senses.length
          ? html`<${Examples} isDenied examples=${term.negative_senses} />`
          : html`<${Nothing}>None yet.<//>`}
      <//>
    `}
  `;
}

const Examples = ({ examples, isDenied }) => html`
  <ul class="examples">
    ${examples.map(
      (one) => html`
        <li>
          <a class="prose" href=${one.document ? documentAt(one.document, one) : null}>
            …${one.before}
            <mark class=${isDenied ? "denied" : "found"}>${one.words}</mark>
            ${one.after}…
          </a>
          ${one.everywhere && html`<span class="badge">Everywhere</span>`}
        </li>
      `,
    )}
  </ul>
`;

/** They come from the models, so they are fetched only when she asks. */
function Learned({ term }) {
  const [asked, setAsked] = useState(0);
  const learned = useJob(asked && "learned", { name: term.name }, { again: asked });
  const { answers, seeds, labelled, documents } = store.status.overview;
  if (!labelled && !(documents && (answers || seeds)))
    return html`<${Nothing}>Nothing yet. Teaching adds words here.<//>`;
  if (!asked) return html`<${Button} small onClick=${() => setAsked(1)}>Show learned words<//>`;
  const switchOff = (item) =>
    act(async () => {
      await job("learned/off", { item });
      toast(`“${item}” is switched off.`);
      setAsked(asked + 1);
    });
  return html`
    <${Loaded}
      from=${learned}
      waiting=${html`<${Progress} title="Gathering words" job=${learned.progress} />`}
    >
      ${(words) =>
        words.length
          ? words.map(
              (word) => html`<${Chip} verb="Switch off" onRemove=${() => switchOff(word)}>${word}<//>`,
            )
          : html`<${Nothing}>Nothing yet. Teaching adds words here.<//>`}
    <//>
  `;
}
