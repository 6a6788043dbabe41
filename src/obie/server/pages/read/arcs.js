// Arrows over the text: from an event's trigger to each of its parts, or from a relation's subject to its object.
import { html, useLayoutEffect, useState } from "../lib/html.js";
import { isAt } from "../lib/offsets.js";
import { label, tint } from "../lib/words.js";

function links(fact) {
  const [first, second] = fact.parts;
  if (fact.kind === "relation" || fact.kind === "attribute")
    return [{ from: first.span, to: second.span, type: fact.type, text: label(fact.type) }];
  if (fact.kind === "mention" || fact.parts.some((part) => isAt(part.span, fact.span))) return [];
  // An arrow across paragraphs would only hide the text.
  return fact.parts
    .filter((part) => isAt(part.sentence, fact.sentence))
    .map((part) => ({ from: fact.span, to: part.span, type: part.role }));
}

export function Arcs({ text, fact }) {
  const [arcs, setArcs] = useState([]);
  useLayoutEffect(() => {
    const measure = () => {
      const frame = text.current?.parentElement.getBoundingClientRect();
      const place = (span) => {
        const box = text.current
          ?.querySelector(`.chosen[data-start="${span.start}"][data-end="${span.end}"]`)
          ?.getClientRects()[0];
        return (
          box && {
            x: box.left + Math.min(box.width / 2, 36) - frame.left,
            top: box.top - frame.top - 2,
            bottom: box.bottom - frame.top + 2,
          }
        );
      };
      setArcs(
        links(fact)
          .map((link) => ({ ...link, from: place(link.from), to: place(link.to) }))
          .filter((arc) => arc.from && arc.to),
      );
    };
    const sizes = new ResizeObserver(measure);
    sizes.observe(text.current);
    return () => sizes.disconnect();
  }, [fact]);
  return html`
    <svg class="arcs" aria-hidden="true">
      ${arcs.map((arc) => html`<${Arc} ...${arc} />`)}
    </svg>
  `;
}

/** It runs in the gap beside the line of text that it starts from, so that it crosses few words. */
function Arc({ from, to, type, text }) {
  const [isBelow, isAbove] = [to.top > from.bottom, to.bottom < from.top];
  const start = isBelow ? from.bottom : from.top;
  const end = isAbove ? to.bottom : to.top;
  const way = isAbove ? -1 : 1;
  const lane = isBelow ? start + 5 : start - (isAbove ? 5 : 7 + Math.min(Math.abs(to.x - from.x) / 80, 3));
  const bend = Math.sign(to.x - from.x) * Math.min(Math.abs(to.x - from.x) / 2, 10);
  return html`
    <g style=${tint(type)}>
      <path
        d=${`M${from.x} ${start}Q${from.x} ${lane} ${from.x + bend} ${lane}H${to.x - bend}Q${to.x} ${lane} ${to.x} ${lane + 4 * way}V${end - 2 * way}`}
      />
      <path class="head" d=${`M${to.x - 3.5} ${end - 4 * way}h7l-3.5 ${5.5 * way}z`} />
      ${text && html`<text x=${(from.x + to.x) / 2} y=${lane + 3.5}>${text}</text>`}
    </g>
  `;
}
