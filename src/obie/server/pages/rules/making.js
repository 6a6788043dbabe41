// From a sentence to a draft: choosing it, and marking its parts.
import { classes, html, useEffect, useRef, useState } from "../lib/html.js";
import { useData, useJob } from "../lib/hooks.js";
import { bounds, nudged, overlaps, selectedIn, snapped, spanOf, stepped } from "../lib/offsets.js";
import { capital, label, tint, title } from "../lib/words.js";
import { Button, Faults, Field, Icon, Loaded } from "../parts/controls.js";
import { Marked } from "../parts/marked.js";
import { Picker, terms } from "../parts/picker.js";
import { Progress } from "../parts/progress.js";
import { foundMarks } from "../read/read.js";
import { Tuning } from "./tuning.js";

const RULE_KINDS = { class: "mention", event: "event", relation: "relation" };

export const Trying = ({ params }) => html`<${Tuning} first=${JSON.parse(params.rule)} />`;

export function Making({ params }) {
  const [target, setTarget] = useState(params.type && { type: params.type, kind: RULE_KINDS[params.kind] });
  const [source, setSource] = useState(params.document && { document: params.document, at: Number(params.at) });
  const stored = useJob(source?.document && "rules/sentence", source);
  const sentence = source?.text ? spanOf(source.text) : !stored.isStale && stored.data;
  return html`<div class="card stack">
      <div class="example-head">
        <${Picker} label="What should the rule find?" placeholder="An event, relation or class" shown=${title(target?.type)} source=${terms("event", "relation", "class")} onPick=${({ value, kind }) => setTarget({ type: value, kind: RULE_KINDS[kind] })} />
        ${source && html`<${Button} kind="ghost" onClick=${() => setSource(null)}>Use another sentence<//>`}
      </div>
      ${!source && html`<${Sentences} onChoose=${setSource} />`}
      ${source && !sentence && !stored.error && html`<${Progress} title="Opening the sentence" job=${stored.progress} />`}
      <${Faults} faults=${stored.error?.faults} />
      ${sentence && !target && html`<p class="prose">${sentence.text}</p>`}
    </div>
    ${sentence && target && html`<${Marking} key=${`${target.type} ${sentence.text}`} ...${{ target, sentence }} example=${source.text ? { text: source.text } : { document: source.document }} />`}`;
}

function Sentences({ onChoose }) {
  const [typed, setTyped] = useState("");
  const hits = useData(/\w{3}/.test(typed) && "search", { words: typed, limit: 6 });
  const isSentence = typed.trim().split(/\s+/).length > 2;
  return html`<${Field} label="An example sentence" hint="Type a word to search your documents, or type a whole sentence of your own." maxlength="2000" value=${typed} onValue=${setTyped} />
    <div class="stack tight">
      ${isSentence && html`<button class="choice" onClick=${() => onChoose({ text: typed.trim() })}><strong><${Icon} name="pencil" />Use the sentence that I typed</strong></button>`}
      ${hits.data?.items.map(
        (hit) => html`<button class="choice" onClick=${() => onChoose({ document: hit.document, at: hit.marks[0]?.start ?? hit.passage.start })}>
          <${Marked} as="span" class="prose" span=${hit.passage} marks=${foundMarks(hit)} /><small>${hit.document}</small>
        </button>`,
      )}
      ${hits.data?.total === 0 && !isSentence && html`<p class="quiet">No document has those words.</p>`}
    </div>`;
}

function partsOf({ kind }, term) {
  if (kind === "mention") return [["mention", capital(term.label)]];
  if (kind === "relation") return [["subject", `Who or what: ${term.domain.map(label).join(" or ") || "anything"}`], ["object", `${capital(term.label)}: ${term.range.map(label).join(" or ") || "anything"}`]];
  return [["trigger", "Word that reports it"], ...term.links.map((link) => [link.name, capital(link.label)])];
}

function Marking({ target, sentence, example }) {
  const term = useData("term", { name: target.type, property: target.kind === "relation" });
  const parts = term.data ? partsOf(target, term.data) : [];
  const [[marks, setMarks], [active, setActive], [cursor, setCursor], text] = [useState({}), useState(null), useState(null), useRef(null)];
  useEffect(() => setActive(parts[0]?.[0]), [parts.length]);
  const place = (span) => {
    if (!span || !active) return;
    const kept = { ...Object.fromEntries(Object.entries(marks).filter(([, other]) => !overlaps(other, span))), [active]: span };
    setMarks(kept);
    setCursor(null);
    setActive(parts.slice(parts.findIndex(([role]) => role === active)).find(([role]) => !kept[role])?.[0] ?? active);
    getSelection().removeAllRanges();
  };
  const onPointerUp = () => {
    const range = selectedIn(text.current, sentence);
    place(range && snapped(sentence, range));
  };
  const onKeyDown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) setCursor(event.shiftKey && cursor ? nudged(sentence, cursor, "end", step) : stepped(sentence, cursor, step));
    if (event.key === "Enter") place(cursor);
  };
  const given = Object.entries(marks).map(([role, span]) => ({ role, ...bounds(span) }));
  const isReady = target.kind === "relation" ? given.length === 2 : given.some((mark) => mark.role !== "trigger");
  const draft = useJob(isReady && "rules/draft", { ...target, ...example, marks: given });
  const shown = Object.entries(marks).map(([role, span]) => ({ ...span, type: role, label: label(role === "mention" ? target.type : role), style: role === "trigger" && "trigger" }));
  const unmark = (role) => (setMarks(Object.fromEntries(Object.entries(marks).filter(([own]) => own !== role))), setActive(role));
  return html`<div class="card stack">
      <div><h2>Mark the parts</h2><p class="quiet">Choose a part, then click or select its words. Skip the parts that the sentence does not have.</p></div>
      <div class="row" role="group" aria-label="Parts">
        ${parts.map(
          ([role, name]) => html`<span class=${classes("part", role === active && "active")} style=${tint(role)}>
            <button aria-pressed=${role === active} onClick=${() => setActive(role)}>${marks[role] ? html`<${Icon} name="check" />` : html`<i class="dot" />`}${name}</button>
            ${marks[role] && html`<button aria-label=${`Unmark ${name}`} onClick=${() => unmark(role)}><${Icon} name="x" /></button>`}
          </span>`,
        )}
      </div>
      <div ref=${text} class="example" tabindex="0" role="group" aria-label="The sentence. Arrow keys move from word to word, Shift extends, and Enter marks." ...${{ onPointerUp, onKeyDown }}>
        <${Marked} class="prose" span=${sentence} marks=${[...shown, ...(cursor ? [{ ...cursor, style: "cursor" }] : [])]} />
      </div>
    </div>
    ${isReady && html`<${Loaded} from=${draft} waiting=${html`<div class="card"><${Progress} title="Making the rule" job=${draft.progress} /></div>`}>${(first) => html`<${Tuning} key=${JSON.stringify(first)} first=${first} />`}<//>`}`;
}
