// Loosening and tightening a draft while its matches are shown, and saving it.
import { post } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { useDebounced, useJob } from "../lib/hooks.js";
import { go } from "../lib/routes.js";
import { store, toast } from "../lib/store.js";
import { count, label, number, tint, title } from "../lib/words.js";
import { Changes } from "../parts/changes.js";
import { Chips } from "../parts/chips.js";
import { Check, Empty, Field, Loaded, Select } from "../parts/controls.js";
import { Dialog, Opener } from "../parts/dialog.js";
import { Source } from "../parts/facts.js";
import { Marked } from "../parts/marked.js";
import { rangeTitle } from "../parts/picker.js";
import { Progress } from "../parts/progress.js";

const CONDITIONS = {
  tense: [["", "Any tense"], ["past", "Only the past"], ["present", "Only the present"], ["future", "Only the future"]],
  voice: [["", "Active or passive"], ["active", "Only the active"], ["passive", "Only the passive"]],
  modality: [["", "Real or only possible"], ["actual", "Only what really happens"]],
};

export function Tuning({ first }) {
  const [draft, setDraft] = useState(first);
  const trial = useJob("rules/trial", useDebounced(draft, 250), { cancels: true });
  const setPiece = (at) => (changes) => setDraft({ ...draft, pieces: draft.pieces.with(at, { ...draft.pieces[at], ...changes }) });
  const setCondition = (name) => (value) => setDraft({ ...draft, when: { ...draft.when, [name]: value ? [value] : [] } });
  return html`<div class="card stack">
      <div class="row">
        <div class="spring"><h2>Loosen or tighten it</h2>
          <p class="quiet">${draft.notation === "pattern" ? "It also matches other tenses, the passive and other word orders." : "It matches these words in this order."}</p>
        </div>
        <${Opener} kind="primary" disabled=${!trial.data || trial.isStale} dialog=${(close) => html`<${Saving} draft=${draft} onClose=${close} />`}>Review and save<//>
      </div>
      ${!draft.written && html`<div class="pieces">${draft.pieces.map((piece, at) => html`<${Piece} piece=${piece} onChange=${setPiece(at)} />`)}</div>`}
      <div class="row">
        ${Object.entries(CONDITIONS).map(([name, options]) => html`<${Select} bare label=${title(name)} options=${options} value=${draft.when[name]?.[0]} onValue=${setCondition(name)} />`)}
      </div>
      <details open=${Boolean(first.written)}>
        <summary>Edit as text</summary>
        <${Field} class="code" label="Pattern" spellcheck="false" hint=${first.pieces.length > 0 && "Empty this box to go back to the parts above."} value=${draft.written || trial.data?.pattern} onValue=${(written) => setDraft({ ...draft, written })} />
      </details>
    </div>
    <${Loaded} from=${trial} waiting=${html`<div class="card"><${Progress} title="Looking for matches" job=${trial.progress} /></div>`}>${(own) => html`<${Matches} trial=${own} type=${draft.type} />`}<//>`;
}

function Piece({ piece, onChange }) {
  if (piece.is_fixed) return html`<span class="fixed">${{ "...": "a few words", "DET?": "(the)" }[piece.words[0]] ?? piece.words[0]}</span>`;
  if (!piece.slot) {
    const without = (word) => piece.words.length > 1 && onChange({ words: piece.words.filter((other) => other !== word) });
    return html`<div class="piece words">
      <strong>Any of these words</strong>
      <${Chips} label=${`Other words for ${piece.words[0]}`} values=${piece.words} onAdd=${(added) => onChange({ words: [...piece.words, ...added] })} onRemove=${without} />
    </div>`;
  }
  const options = [...piece.types.map((type) => [type, `Must be: ${rangeTitle(type)}`]), ["", "Anything that fits"]];
  return html`<div class="piece" style=${tint(piece.slot)}>
    <strong>${title(piece.slot)}</strong>
    ${piece.types.length ? html`<${Select} bare label=${`What the ${label(piece.slot)} must be`} options=${options} value=${piece.type} onValue=${(type) => onChange({ type })} />` : html`<small>Anything that fits</small>`}
    ${!["mention", "subject", "object"].includes(piece.slot) && html`<${Check} checked=${piece.optional} onValue=${(optional) => onChange({ optional })}>May be missing<//>`}
  </div>`;
}

function Matches({ trial, type }) {
  const all = store.status.overview.documents;
  const marks = (one) => [
    ...(one.fillers.some(([, span]) => span.start === one.trigger.start) ? [] : [{ ...one.trigger, type, style: "trigger" }]),
    ...one.fillers.map(([role, span]) => ({ ...span, type: role, label: label(role === "mention" ? type : role) })),
  ];
  if (!trial.matches) return html`<div class="card"><${Empty} icon="search" title="No matches in your documents" text="Loosen the rule: add other words, allow anything in a part, or let a part be missing." /></div>`;
  return html`<section class="card flush" aria-label="Matches">
    <header class="row matches-head" aria-live="polite">
      <h2>${count(trial.matches, "match", "matches")} in ${count(trial.documents.length, "document")}</h2>
      <span class=${trial.new ? "badge good" : "badge"}>${number(trial.new)} new</span><span class="spring" />
      <small>${trial.searched < all && `The first ${number(trial.searched)} of ${number(all)} documents were searched. `}${trial.sightings.length < trial.matches && `${trial.sightings.length} are shown.`}</small>
    </header>
    <ul class="rows">
      ${trial.sightings.map(
        (one) => html`<li class="stack tight">
          <${Marked} class="prose" span=${one.sentence} marks=${marks(one)} />
          <div class="row"><span class=${one.is_new ? "badge good" : "badge"}>${one.is_new ? "New" : "Already found"}</span><${Source} document=${one.document} span=${one.trigger} /></div>
        </li>`,
      )}
    </ul>
  </section>`;
}

function Saving({ draft, onClose }) {
  const [name, setName] = useState("");
  const effect = useJob("rules/effect", draft, { cancels: true });
  const save = async () => {
    const rule = await post("rules", draft, { name });
    toast(`The rule ${rule.name} was saved. Update the facts to apply it.`);
    go("rules");
  };
  return html`<${Dialog} isWide title="What saving this rule would change" submit="Save rule" onSubmit=${save} onClose=${onClose}>
    <${Field} label="Name (optional)" hint="Each fact that the rule finds cites it." value=${name} onValue=${setName} />
    <${Loaded} from=${effect} waiting=${html`<${Progress} title="Reading with and without it" job=${effect.progress} />`}>
      ${({ differences, compared, matched }) => html`<p>
          <strong>${differences.length ? count(differences.length, "fact") : "No fact"} would change</strong> in ${compared < matched ? `the first ${compared} of the ` : "the "}${count(matched, "document")} that it matches.${!differences.length && " It may still find something in documents that you add later."}
        </p>
        <${Changes} items=${differences} />`}
    <//>
  <//>`;
}
