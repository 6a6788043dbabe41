// Choosing what a new rule finds, and its example sentence.
import { html, useState } from "../lib/html.js";
import { useData, useJob } from "../lib/hooks.js";
import { spanOf } from "../lib/offsets.js";
import { title } from "../lib/words.js";
import { Button, Faults, Field, Icon } from "../parts/controls.js";
import { Marked } from "../parts/marked.js";
import { Picker, terms } from "../parts/picker.js";
import { Progress } from "../parts/progress.js";
import { foundMarks } from "../read/read.js";
import { Tuning } from "./tuning.js";
import { Marking } from "./marking.js";

const RULE_KINDS = { class: "mention", event: "event", relation: "relation" };

export const Trying = ({ params }) => html`<${Tuning} first=${JSON.parse(params.rule)} />`;

export function Making({ params }) {
  const [target, setTarget] = useState(params.type && { type: params.type, kind: RULE_KINDS[params.kind] });
  const [source, setSource] = useState(params.document && { document: params.document, at: Number(params.at) });
  const stored = useJob(source?.document && "rules/sentence", source);
  const sentence = source?.text ? spanOf(source.text) : !stored.isStale && stored.data;
  return html`
    <div class="card stack">
      <div class="example-head">
        <${Picker}
          label="What should the rule find?"
          placeholder="An event, relation or class"
          shown=${title(target?.type)}
          source=${terms("event", "relation", "class")}
          onPick=${({ value, kind }) => setTarget({ type: value, kind: RULE_KINDS[kind] })}
        />
        ${source && html`<${Button} kind="ghost" onClick=${() => setSource(null)}>Use another sentence<//>`}
      </div>
      ${!source && html`<${Sentences} onChoose=${setSource} />`}
      ${source &&
      !sentence &&
      !stored.error &&
      html`<${Progress} title="Opening the sentence" job=${stored.progress} />`}
      <${Faults} faults=${stored.error?.faults} />
      ${sentence && !target && html`<p class="prose">${sentence.text}</p>`}
    </div>
    ${sentence &&
    target &&
    html`
      <${Marking}
        key=${`${target.type} ${sentence.text}`}
        ...${{ target, sentence }}
        example=${source.text ? { text: source.text } : { document: source.document }}
      />
    `}
  `;
}

function Sentences({ onChoose }) {
  const [typed, setTyped] = useState("");
  const hits = useData(/\w{3}/.test(typed) && "search", { words: typed, limit: 6 });
  const isSentence = typed.trim().split(/\s+/).length > 2;
  return html`
    <${Field}
      label="An example sentence"
      hint="Type a word to search your documents, or type a whole sentence of your own."
      maxlength="2000"
      value=${typed}
      onValue=${setTyped}
    />
    <div class="stack tight">
      ${isSentence &&
      html`
        <button class="choice" onClick=${() => onChoose({ text: typed.trim() })}>
          <strong>
            <${Icon} name="pencil" />
            Use the sentence that I typed
          </strong>
        </button>
      `}
      ${hits.data?.items.map(
        (hit) => html`
          <button
            class="choice"
            onClick=${() => onChoose({ document: hit.document, at: hit.marks[0]?.start ?? hit.passage.start })}
          >
            <${Marked} as="span" class="prose" span=${hit.passage} marks=${foundMarks(hit)} />
            <small>${hit.document}</small>
          </button>
        `,
      )}
      ${hits.data?.total === 0 && !isSentence && html`<p class="quiet">No document has those words.</p>`}
    </div>
  `;
}
