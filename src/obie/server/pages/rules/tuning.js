// Loosening and tightening a draft while its matches are shown, and saving it.
import { html, useState } from "../lib/html.js";
import { useDebounced, useJob } from "../lib/hooks.js";
import { label, tint, title } from "../lib/words.js";
import { Chips } from "../parts/chips.js";
import { Check, Field, Loaded, Select } from "../parts/controls.js";
import { Opener } from "../parts/dialog.js";
import { rangeTitle } from "../parts/picker.js";
import { Progress } from "../parts/progress.js";
import { Matches, Saving } from "./matches.js";

const CONDITIONS = {
  tense: [
    ["", "Any tense"],
    ["past", "Only the past"],
    ["present", "Only the present"],
    ["future", "Only the future"],
  ],
  voice: [
    ["", "Active or passive"],
    ["active", "Only the active"],
    ["passive", "Only the passive"],
  ],
  modality: [
    ["", "Real or only possible"],
    ["actual", "Only what really happens"],
  ],
};

export function Tuning({ first }) {
  const [draft, setDraft] = useState(first);
  const trial = useJob("rules/trial", useDebounced(draft, 250), { cancels: true });
  const setPiece = (at) => (changes) =>
    setDraft({ ...draft, pieces: draft.pieces.with(at, { ...draft.pieces[at], ...changes }) });
  const setCondition = (name) => (value) =>
    setDraft({ ...draft, when: { ...draft.when, [name]: value ? [value] : [] } });
  return html`
    <div class="card stack">
      <div class="row">
        <div class="spring">
          <h2>Loosen or tighten it</h2>
          <p class="quiet">
            ${draft.notation === "pattern"
              ? "It also matches other tenses, the passive and other word orders."
              : "It matches these words in this order."}
          </p>
        </div>
        <${Opener}
          kind="primary"
          disabled=${!trial.data || trial.isStale}
          dialog=${(close) => html`<${Saving} draft=${draft} onClose=${close} />`}
        >
          Review and save
        <//>
      </div>
      ${!draft.written &&
      html`
        <div class="pieces">
          ${draft.pieces.map((piece, at) => html`<${Piece} piece=${piece} onChange=${setPiece(at)} />`)}
        </div>
      `}
      <div class="row">
        ${Object.entries(CONDITIONS).map(
          ([name, options]) => html`
            <${Select}
              bare
              label=${title(name)}
              options=${options}
              value=${draft.when[name]?.[0]}
              onValue=${setCondition(name)}
            />
          `,
        )}
      </div>
      <details open=${Boolean(first.written)}>
        <summary>Edit as text</summary>
        <${Field}
          class="code"
          label="Pattern"
          spellcheck="false"
          hint=${first.pieces.length > 0 && "Empty this box to go back to the parts above."}
          value=${draft.written || trial.data?.pattern}
          onValue=${(written) => setDraft({ ...draft, written })}
        />
      </details>
    </div>
    <${Loaded}
      from=${trial}
      waiting=${html`<div class="card"><${Progress} title="Looking for matches" job=${trial.progress} /></div>`}
    >
      ${(own) => html`<${Matches} trial=${own} type=${draft.type} />`}
    <//>
  `;
}

function Piece({ piece, onChange }) {
  if (piece.is_fixed)
    return html`
      <span class="fixed">${{ "...": "a few words", "DET?": "(the)" }[piece.words[0]] ?? piece.words[0]}</span>
    `;
  if (!piece.slot) {
    const without = (word) =>
      piece.words.length > 1 && onChange({ words: piece.words.filter((other) => other !== word) });
    return html`
      <div class="piece words">
        <strong>Any of these words</strong>
        <${Chips}
          label=${`Other words for ${piece.words[0]}`}
          values=${piece.words}
          onAdd=${(added) => onChange({ words: [...piece.words, ...added] })}
          onRemove=${without}
        />
      </div>
    `;
  }
  const options = [...piece.types.map((type) => [type, `Must be: ${rangeTitle(type)}`]), ["", "Anything that fits"]];
  return html`
    <div class="piece" style=${tint(piece.slot)}>
      <strong>${title(piece.slot)}</strong>
      ${piece.types.length
        ? html`
            <${Select}
              bare
              label=${`What the ${label(piece.slot)} must be`}
              options=${options}
              value=${piece.type}
              onValue=${(type) => onChange({ type })}
            />
          `
        : html`<small>Anything that fits</small>`}
      ${!["mention", "subject", "object"].includes(piece.slot) &&
      html`<${Check} checked=${piece.optional} onValue=${(optional) => onChange({ optional })}>May be missing<//>`}
    </div>
  `;
}
