// The two grips with which a mark's ends are dragged from word to word.
import { html } from "../lib/html.js";
import { offsetAtPoint, within, wordsOf } from "../lib/offsets.js";

/** `text` refers to the element that shows `context`. */
export function handles(text, context, span, onMove) {
  const grab = (side) => (event) => {
    event.preventDefault();
    const stops = wordsOf(context)
      .map((word) => word[side])
      .filter((at) => (side === "start" ? at < span.end : at > span.start));
    const dragging = new AbortController();
    const follow = ({ clientX, clientY }) => {
      const at = offsetAtPoint(text.current, context, clientX, clientY);
      const [nearest] = stops.toSorted((a, b) => Math.abs(a - at) - Math.abs(b - at));
      if (at !== null && nearest !== undefined) onMove(within(context, { ...span, [side]: nearest }));
    };
    // The grip is drawn anew as the mark changes, so the window follows the pointer.
    addEventListener("pointermove", follow, dragging);
    for (const ending of ["pointerup", "pointercancel"]) addEventListener(ending, () => dragging.abort(), dragging);
  };
  return ["start", "end"].map(
    (side) => html`<i class=${`handle ${side}`} title=${`Drag to move the ${side}`} onPointerDown=${grab(side)} />`,
  );
}
