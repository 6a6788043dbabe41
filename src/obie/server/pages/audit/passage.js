// A passage with its facts of one kind. She strikes the wrong ones and adds the missed ones.
import { classes, html, useState } from "../lib/html.js";
import { useData, useKeys } from "../lib/hooks.js";
import { bounds, isAt } from "../lib/offsets.js";
import { toast } from "../lib/store.js";
import { label } from "../lib/words.js";
import { Button, Tag } from "../parts/controls.js";
import { Choosing, Stance } from "../parts/facts.js";
import { roles, terms } from "../parts/picker.js";
import { Answers, Excerpt } from "../teach/card.js";
import { CursorFooter, useCursor } from "../teach/cursor.js";

const TERMS = {
  mention: "class",
  relation: "relation",
  event: "event",
  role: "role",
  incident: "event",
  filler: "role",
};
const MOST_NAMED = 14;
const MOST_NUMBERED = 9;

export function Passage({ about, passage: { document, context, span, facts }, onAnswer }) {
  const known = useData("terms", { kind: TERMS[about], limit: MOST_NAMED }).data;
  const [missed, setMissed] = useState([]);
  const [struck, setStruck] = useState([]);
  const [draft, setDraft] = useState(null); // the miss that she is adding
  const [ends, isRole] = [about === "relation" ? 2 : 1, about === "role" || about === "filler"];
  const cursor = useCursor(context, span, () => {
    const spans = [...(draft?.spans ?? []), cursor.span];
    if (spans.length < ends) return setDraft({ spans });
    const last = Math.max(...spans.map((one) => one.start));
    if (last < span.start || last >= span.end) return toast("That is outside the passage.", { isError: true });
    setDraft({ spans });
    cursor.clear();
  });
  const cancel = () => {
    setDraft(null);
    cursor.clear();
  };
  const listed = [...facts, ...missed];
  const right = listed.filter((fact) => !struck.includes(fact));
  const isFixed = missed.length > 0 || struck.length > 0;
  const strike = (fact) => setStruck(struck.includes(fact) ? struck.filter((one) => one !== fact) : [...struck, fact]);
  const stated = ({ spans, type, event }) => ({
    ...(ends === 2 ? { subject: bounds(spans[0]), object: bounds(spans[1]) } : bounds(spans[0])),
    ...(isRole ? { event, role: type } : { type }),
  });
  const answer = (own) => (own === "yes" && isFixed ? onAnswer("fix", right.map(stated)) : onAnswer(own));

  useKeys((key, isShifted) => {
    if (cursor.span) return key === "Escape" ? cancel : cursor.actionFor(key, isShifted);
    if (/^[1-9]$/.test(key)) return listed[key - 1] && (() => strike(listed[key - 1]));
    const own = { y: "yes", u: "unsure", z: "undo" }[key];
    return own ? () => answer(own) : key === "m" && cursor.begin;
  });

  const marks = [
    ...right.flatMap((fact) =>
      fact.spans.map((one) => ({ ...one, type: fact.type, label: ends === 1 && label(fact.type) })),
    ),
    ...(draft?.spans ?? []).map((one) => ({ ...one, style: "cursor" })),
  ].filter((mark, at, all) => mark.label || !all.slice(0, at).some((other) => isAt(other, mark)));
  const needsEvent = isRole && !draft?.event;
  return html`
    <section class="card flush question checking" aria-label="Question">
      <header>
        <h2 aria-live="polite">
          ${listed.length ? `Are these all the ${about}s here, and right?` : `Is it right that there are no ${about}s here?`}
        </h2>
        ${known && html`<p class="quiet">Look for: ${known.items.map((term) => term.label).join(", ")}${known.total > MOST_NAMED ? ", …" : "."}</p>`}
      </header>
      <div class="case">
        <${Excerpt}
          ...${{ document, context }}
          sentence=${span}
          text=${cursor.text}
          marks=${[...marks, ...cursor.marks]}
          onSelect=${cursor.select}
        />
        <ol class="listed">
          ${listed.map(
            (fact, at) =>
              html`<${Listed} fact=${fact} at=${at} isStruck=${struck.includes(fact)} onClick=${() => strike(fact)} />`,
          )}
        </ol>
      </div>
      ${
        cursor.span
          ? html`
              <${CursorFooter}
                cursor=${{ ...cursor, clear: cancel }}
                ...${ends === 2 && (draft ? { what: "its object" } : { what: "its subject", next: "Next" })}
              />
            `
          : html`
              <footer>
                <${Answers} yes=${isFixed ? "Save" : "Yes"} onAnswer=${answer}>
                  <${Button} icon="plus" keys="M" onClick=${cursor.begin}>Add a miss<//>
                <//>
                <small
                  >Only the darker text
                  counts.${listed.length > 0 && " Strike a wrong fact by its number or a click."}</small
                >
              </footer>
            `
      }
      ${
        draft?.spans.length === ends &&
        html`
          <${Choosing}
            key=${needsEvent}
            title=${needsEvent ? "Which event is it part of?" : `What is “${draft.spans.map((one) => one.text).join("” to “")}”?`}
            label="The right term"
            source=${isRole && draft.event ? roles(draft.event) : terms(isRole ? "event" : TERMS[about])}
            onClose=${cancel}
            onPick=${({ value }) =>
              needsEvent ? setDraft({ ...draft, event: value }) : setMissed([...missed, { ...draft, type: value }])}
          />
        `
      }
    </section>
  `;
}

const Listed = ({ fact: { spans, type, event, realis }, at, isStruck, onClick }) => html`
  <li>
    <button type="button" class=${classes(isStruck && "struck")} aria-pressed=${isStruck} onClick=${onClick}>
      ${at < MOST_NUMBERED && html`<kbd aria-hidden="true">${at + 1}</kbd>`}
      <span>${spans[0].text}</span>
      <${Tag} type=${type}>${label(type)}${event && ` of ${label(event)}`}<//>
      ${spans[1] && html`<span>${spans[1].text}</span>`}
      <${Stance} realis=${realis} />
    </button>
  </li>
`;
