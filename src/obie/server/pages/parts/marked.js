// Text with marks on it. Labels are drawn by the style sheet, so an element's text is exactly its span's.
import { classes, html } from "../lib/html.js";
import { contains, overlaps, slicer } from "../lib/offsets.js";
import { tint } from "../lib/words.js";

/** A mark has `start` and `end`, and may have `label`, `type` for its colour, `style`, `onClick` and `handles`. */
export function Marked({ span, marks, as = "p", ...rest }) {
  const slice = slicer(span);
  const clipped = marks
    .filter((mark) => overlaps(mark, span))
    .map((mark) => ({ ...mark, start: Math.max(mark.start, span.start), end: Math.min(mark.end, span.end) }));
  const queue = clipped.toSorted(
    (a, b) => b.start - a.start || a.end - b.end || clipped.indexOf(b) - clipped.indexOf(a),
  );

  // The queue's last is the next in the text. One that crosses the end of another is cut short there.
  function inside(outer) {
    const pieces = [];
    let at = outer.start;
    while (queue.length && queue.at(-1).start < outer.end) {
      const next = queue.pop();
      const mark = contains(outer, next) ? next : { ...next, end: outer.end };
      pieces.push(slice(at, mark.start), drawn(mark, inside(mark)));
      at = mark.end;
    }
    return [...pieces, slice(at, outer.end)];
  }

  return html`<${as} dir="auto" ...${rest}>${inside(span)}<//>`;
}

function drawn(mark, children) {
  // The end of a drag over the words is no click on them.
  const press = (event) => {
    if (getSelection().isCollapsed) {
      event.stopPropagation();
      mark.onClick(event);
    }
  };
  const onKeyDown = (event) => {
    if (["Enter", " "].includes(event.key)) {
      event.preventDefault();
      press(event);
    }
  };
  const actions = mark.onClick ? { role: "button", tabindex: 0, onClick: press, onKeyDown } : {};
  return html`
    <${mark.isPlain ? "span" : "mark"}
      class=${classes(mark.style)}
      style=${mark.type && tint(mark.type)}
      title=${mark.title}
      data-label=${mark.label}
      data-start=${mark.start}
      data-end=${mark.end}
      ...${actions}
    >
      ${mark.handles?.[0]}${children}${mark.handles?.[1]}
    <//>
  `;
}
