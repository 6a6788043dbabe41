// Arrows over the text: from an event's trigger to each of its parts, or from a relation's subject to its object.
import { html, useLayoutEffect, useState } from "../lib/html.js";
import { isAt } from "../lib/offsets.js";
import { label, tint } from "../lib/words.js";

function links(fact) {
  const [first, second] = fact.parts;
  if (fact.kind === "relation" || fact.kind === "attribute") return [{ from: first.span, to: second.span, type: fact.type, text: label(fact.type) }];
  if (fact.kind === "mention" || fact.parts.some((part) => isAt(part.span, fact.span))) return [];
  // An arrow across paragraphs would only hide the text.
  return fact.parts.filter((part) => isAt(part.sentence, fact.sentence)).map((part) => ({ from: fact.span, to: part.span, type: part.role }));
}

export function Arcs({ text, fact }) {
  const [arcs, setArcs] = useState([]);
  useLayoutEffect(() => {
    const measure = () => {
      const frame = text.current?.parentElement.getBoundingClientRect();
      const top = (span) => {
        const box = text.current?.querySelector(`.chosen[data-start="${span.start}"][data-end="${span.end}"]`)?.getClientRects()[0];
        return box && [box.left + Math.min(box.width / 2, 36) - frame.left, box.top - frame.top - 2];
      };
      setArcs(links(fact).map((link) => ({ ...link, from: top(link.from), to: top(link.to) })).filter((arc) => arc.from && arc.to));
    };
    const sizes = new ResizeObserver(measure);
    sizes.observe(text.current);
    return () => sizes.disconnect();
  }, [fact]);
  return html`<svg class="arcs" aria-hidden="true">
    ${arcs.map(({ from: [x1, y1], to: [x2, y2], type, text }) => {
      const peak = Math.min(y1, y2) - Math.min(14 + Math.abs(x2 - x1) / 40, 24);
      return html`<g style=${tint(type)}>
        <path d=${`M${x1} ${y1}C${x1} ${peak} ${x2} ${peak} ${x2} ${y2 - 4}`} />
        <path class="head" d=${`M${x2 - 4} ${y2 - 6}h8l-4 7z`} />
        ${text && html`<text x=${(x1 + x2) / 2} y=${(y1 + y2) / 8 + 0.75 * peak + 2}>${text}</text>`}
      </g>`;
    })}
  </svg>`;
}
