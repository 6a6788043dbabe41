// One question, and every way to answer it.
import { html, useState } from "../lib/html.js";
import { useKeys } from "../lib/hooks.js";
import { bounds, isAt, nudged } from "../lib/offsets.js";
import { capital, label } from "../lib/words.js";
import { Button, Check } from "../parts/controls.js";
import { Choosing } from "../parts/facts.js";
import { Marked } from "../parts/marked.js";
import { Pattern } from "../parts/pattern.js";
import { roles, terms } from "../parts/picker.js";
import { handles } from "./handles.js";
import { Asking } from "./asking.js";
import { Answers, Excerpt } from "./card.js";
import { ARROWS, CursorFooter, useCursor } from "./cursor.js";

const SOURCES = { mention: "class", event: "event", incident: "event", relation: "relation" };

export function Question({ question, missed, onAnswer, onUndo, onMiss }) {
  const { kind, pattern, cases } = question;
  const { context, sentence, document } = cases[0];
  const [spans, setSpans] = useState(cases[0].spans);
  const [type, setType] = useState(question.type);
  const [event, setEvent] = useState(question.event);
  const [end, setEnd] = useState(0);
  const [everywhere, setEverywhere] = useState(false);
  const [choosing, setChoosing] = useState(null);
  const cursor = useCursor(context, sentence, () => setChoosing("miss"));
  const hasBounds = !pattern && kind !== "incident" && kind !== "same";
  const hasTerm = hasBounds && kind !== "relation";
  const isFixed =
    type !== question.type || event !== question.event || spans.some((span, at) => !isAt(span, cases[0].spans[at]));
  const reset = () => {
    setSpans(cases[0].spans);
    setType(question.type);
    setEvent(question.event);
    cursor.clear();
  };

  const send = (answer, isEverywhere) => {
    const places =
      kind === "relation" ? { subject: bounds(spans[0]), object: bounds(spans[1]) } : hasBounds && bounds(spans[0]);
    const fix = answer === "fix" && { ...places, ...(kind === "role" ? { event, role: type } : { type }) };
    const about = pattern ?? (kind === "incident" ? document : spans.map((span) => `“${span.text}”`).join(" and "));
    const isAll = hasTerm && (everywhere || isEverywhere === true);
    return onAnswer(
      { answer, everywhere: isAll, ...fix },
      `${capital(answer)} for ${about}${isAll ? ", everywhere" : ""}`,
    );
  };
  const yes = (isEverywhere) => send(isFixed ? "fix" : "yes", isEverywhere);

  useKeys((key, isShifted) => {
    if (cursor.span) return cursor.actionFor(key, isShifted);
    const step = ARROWS[key];
    if (step)
      return (
        hasBounds && (() => setSpans(spans.with(end, nudged(context, spans[end], isShifted ? "start" : "end", step))))
      );
    return {
      y: () => yes(isShifted),
      Enter: isFixed && yes,
      n: () => send("no", isShifted),
      u: () => send("unsure"),
      z: onUndo,
      c: kind !== "same" && (() => setChoosing("type")),
      v: kind === "role" && (() => setChoosing("event")),
      e: hasTerm && (() => setEverywhere(!everywhere)),
      x: kind === "relation" && (() => setEnd(1 - end)),
      m: hasBounds && cursor.begin,
      Escape: reset,
    }[key];
  });

  const marks = [
    ...(kind === "incident" ? [] : spans).map((span, at) => ({
      ...span,
      type,
      style: spans.length > 1 && at === end && hasBounds ? "asked active" : "asked",
      handles:
        hasBounds &&
        !cursor.span &&
        handles(cursor.text, context, span, (moved) => {
          setEnd(at);
          setSpans((last) => last.with(at, moved));
        }),
    })),
    ...missed
      .filter((one) => one.document === document)
      .map((one) => ({ ...one.span, type: one.type, label: label(one.type) })),
    ...cursor.marks,
  ];
  const close = () => setChoosing(null);
  return html`
    <section class="card flush question" aria-label="Question">
      <header>
        <h2 aria-live="polite"><${Asking} ...${{ question, type, event, spans }} /></h2>
        ${type === question.type &&
        question.definition &&
        html`<p class="quiet">${capital(question.label)}: ${question.definition}</p>`}
      </header>
      <div class="case">
        ${pattern
          ? html`
              <div class="row quiet">They all fit the pattern <${Pattern} text=${pattern} /></div>
              <ul class="rows">
                ${cases.map(
                  (one) => html`
                    <${Marked}
                      as="li"
                      class="prose"
                      span=${one.sentence}
                      marks=${one.spans.map((span) => ({ ...span, type, style: "asked" }))}
                    />
                  `,
                )}
              </ul>
            `
          : html`
              <${Excerpt}
                ...${{ document, context, sentence, marks }}
                text=${cursor.text}
                at=${spans[0]}
                onSelect=${hasBounds ? cursor.select : null}
              />
            `}
      </div>
      ${cursor.span
        ? html`<${CursorFooter} cursor=${cursor} />`
        : html`
            <footer>
              <${Answers}
                yes=${isFixed ? "Save fix" : "Yes"}
                onAnswer=${(own) => (own === "undo" ? onUndo() : own === "yes" ? yes() : send(own))}
              />
              <div class="row fixes">
                ${kind !== "same" &&
                html`
                  <${Button} small kind="ghost" keys="C" onClick=${() => setChoosing("type")}>
                    Change ${SOURCES[kind] ?? "role"}
                  <//>
                `}
                ${kind === "role" &&
                html`<${Button} small kind="ghost" keys="V" onClick=${() => setChoosing("event")}>Change event<//>`}
                ${hasBounds && html`<${Button} small kind="ghost" keys="M" onClick=${cursor.begin}>Mark a miss<//>`}
                ${isFixed && html`<${Button} small kind="ghost" keys="Esc" onClick=${reset}>Reset<//>`}
                <span class="spring" />
                ${hasTerm &&
                html`
                  <${Check} checked=${everywhere} onValue=${setEverywhere}>
                    Wherever these words occur <kbd aria-hidden="true">E</kbd>
                  <//>
                `}
              </div>
              ${hasBounds &&
              html`
                <small>
                  Wrong words? Drag a handle
                  <span class="keyboard">, or move the end with <kbd>←</kbd> <kbd>→</kbd>
                    ${" "}and the start with <kbd>Shift</kbd> too${kind === "relation" &&
                    html`. <kbd>X</kbd> goes to the other mark`}
                  </span>.
                </small>
              `}
            </footer>
          `}
      ${choosing === "type" &&
      html`
        <${Choosing}
          title="What is it instead?"
          label="The right term"
          source=${kind === "role" ? roles(event) : terms(SOURCES[kind])}
          onPick=${({ value }) => setType(value)}
          onClose=${close}
        />
      `}
      ${choosing === "event" &&
      html`
        <${Choosing}
          title="Which event is it part of?"
          label="The right event"
          source=${terms("event")}
          onPick=${({ value }) => setEvent(value)}
          onClose=${close}
        />
      `}
      ${choosing === "miss" &&
      html`
        <${Choosing}
          title=${`What is “${cursor.span.text}”?`}
          label="Its class or event"
          source=${terms("class", "event")}
          onPick=${({ value }) => {
            cursor.clear();
            onMiss(document, cursor.span, value);
          }}
          onClose=${close}
        />
      `}
    </section>
  `;
}
