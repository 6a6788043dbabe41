// Marking a sentence's parts, which makes a draft.
import { classes, html, useEffect, useRef, useState } from "../lib/html.js";
import { useData, useJob } from "../lib/hooks.js";
import { bounds, nudged, overlaps, selectedIn, snapped, stepped } from "../lib/offsets.js";
import { capital, label, tint } from "../lib/words.js";
import { Icon, Loaded } from "../parts/controls.js";
import { Marked } from "../parts/marked.js";
import { Progress } from "../parts/progress.js";
import { Tuning } from "./tuning.js";

function partsOf({ kind }, term) {
  if (kind === "mention") return [["mention", capital(term.label)]];
  if (kind === "relation")
    return [
      ["subject", `Who or what: ${term.domain.map(label).join(" or ") || "anything"}`],
      ["object", `${capital(term.label)}: ${term.range.map(label).join(" or ") || "anything"}`],
    ];
  return [["trigger", "Word that reports it"], ...term.links.map((link) => [link.name, capital(link.label)])];
}

export function Marking({ target, sentence, example }) {
  const term = useData("term", { name: target.type, property: target.kind === "relation" });
  const parts = term.data ? partsOf(target, term.data) : [];
  const [marks, setMarks] = useState({});
  const [active, setActive] = useState(null);
  const [cursor, setCursor] = useState(null);
  const text = useRef(null);
  useEffect(() => setActive(parts[0]?.[0]), [parts.length]);
  const place = (span) => {
    if (!span || !active) return;
    const kept = {
      ...Object.fromEntries(Object.entries(marks).filter(([, other]) => !overlaps(other, span))),
      [active]: span,
    };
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
    if (step)
      setCursor(event.shiftKey && cursor ? nudged(sentence, cursor, "end", step) : stepped(sentence, cursor, step));
    if (event.key === "Enter") place(cursor);
  };
  const given = Object.entries(marks).map(([role, span]) => ({ role, ...bounds(span) }));
  const isReady = target.kind === "relation" ? given.length === 2 : given.some((mark) => mark.role !== "trigger");
  const draft = useJob(isReady && "rules/draft", { ...target, ...example, marks: given });
  const shown = Object.entries(marks).map(([role, span]) => ({
    ...span,
    type: role,
    label: label(role === "mention" ? target.type : role),
    style: role === "trigger" && "trigger",
  }));
  const unmark = (role) => {
    setMarks(Object.fromEntries(Object.entries(marks).filter(([own]) => own !== role)));
    setActive(role);
  };
  return html`
    <div class="card stack">
      <div>
        <h2>Mark the parts</h2>
        <p class="quiet">
          Choose a part, then click or select its words. Skip the parts that the sentence does not have.
        </p>
      </div>
      <div class="row" role="group" aria-label="Parts">
        ${parts.map(
          ([role, name]) => html`
            <span class=${classes("part", role === active && "active")} style=${tint(role)}>
              <button aria-pressed=${role === active} onClick=${() => setActive(role)}>
                ${marks[role] ? html`<${Icon} name="check" />` : html`<i class="dot" />`}${name}
              </button>
              ${marks[role] &&
              html`<button aria-label=${`Unmark ${name}`} onClick=${() => unmark(role)}><${Icon} name="x" /></button>`}
            </span>
          `,
        )}
      </div>
      <div
        ref=${text}
        class="example"
        tabindex="0"
        role="group"
        aria-label="The sentence. Arrow keys move from word to word, Shift extends, and Enter marks."
        ...${{ onPointerUp, onKeyDown }}
      >
        <${Marked}
          class="prose"
          span=${sentence}
          marks=${[...shown, ...(cursor ? [{ ...cursor, style: "cursor" }] : [])]}
        />
      </div>
    </div>
    ${isReady &&
    html`
      <${Loaded}
        from=${draft}
        waiting=${html`<div class="card"><${Progress} title="Making the rule" job=${draft.progress} /></div>`}
      >
        ${(first) => html`<${Tuning} key=${JSON.stringify(first)} first=${first} />`}
      <//>
    `}
  `;
}
