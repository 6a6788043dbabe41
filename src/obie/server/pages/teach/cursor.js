// Choosing some words of a question's text, with the pointer or by keys.
import { html, useRef, useState } from "../lib/html.js";
import { nudged, selectedIn, snapped, stepped } from "../lib/offsets.js";
import { Button } from "../parts/controls.js";

export const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/** `onChosen` is called at Enter. While there is a `span`, `actionFor` gives the keys' actions. */
export function useCursor(context, sentence, onChosen) {
  const text = useRef(null);
  const [span, setSpan] = useState(null);
  const clear = () => setSpan(null);
  return {
    text,
    span,
    clear,
    choose: onChosen,
    marks: span ? [{ ...span, style: "cursor" }] : [],
    begin: () => setSpan(stepped(sentence, null)),
    select() {
      const range = selectedIn(text.current, context);
      if (range?.start < range?.end && snapped(context, range)) {
        setSpan(snapped(context, range));
        getSelection().removeAllRanges();
      }
    },
    actionFor(key, isShifted) {
      const step = ARROWS[key];
      if (step) return () => setSpan(isShifted ? nudged(context, span, "end", step) : stepped(context, span, step));
      return { Enter: onChosen, Escape: clear }[key];
    },
  };
}

export const CursorFooter = ({ cursor, what = "what was missed", next = "Say what it is" }) => html`
  <footer class="missing">
    <p class="spring">
      Select ${what}, or move with <kbd>←</kbd> <kbd>→</kbd> and extend with <kbd>Shift</kbd> <kbd>→</kbd>.
    </p>
    <${Button} keys="Esc" onClick=${cursor.clear}>Cancel<//>
    <${Button} kind="primary" keys="Enter" onClick=${cursor.choose}>${next}<//>
  </footer>
`;
