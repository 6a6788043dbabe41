// The API counts code points, and JavaScript's strings count UTF-16 units. All conversion is here.

const lengthOf = (text) => [...text].length;
export const spanOf = (text) => ({ start: 0, end: lengthOf(text), text });
export const overlaps = (one, other) => one.start < other.end && other.start < one.end;
export const contains = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;
export const isAt = (one, other) => one.start === other.start && one.end === other.end;
export const bounds = ({ start, end }) => ({ start, end });

/** A function that gives the span's text between two offsets of its document. */
export function slicer(span) {
  const points = [...span.text];
  return (start, end) => points.slice(start - span.start, end - span.start).join("");
}

export const within = (span, { start, end }) => ({ start, end, text: slicer(span)(start, end) });

/** Each word, and each other character but white space. */
export function wordsOf(span) {
  let at = span.start;
  return [...span.text.matchAll(/(\s*)([\p{L}\p{N}\p{M}]+|\S[\p{M}\p{Emoji_Modifier}]*)/gu)].map(([, gap, word]) => {
    const start = at + lengthOf(gap);
    at = start + lengthOf(word);
    return { start, end: at };
  });
}

/** The whole words that a range touches. An empty range gives the word that it is in. */
export function snapped(span, range) {
  const isTouched = (word) => (range.start < range.end ? overlaps(word, range) : contains(word, range));
  const words = wordsOf(span).filter(isTouched);
  const longest = words.toSorted((a, b) => b.end - b.start - (a.end - a.start))[0];
  if (!longest) return null;
  return within(span, range.start < range.end ? { start: words[0].start, end: words.at(-1).end } : longest);
}

/** The range with its start or its end moved by a word. It always keeps one. */
export function nudged(span, range, side, step) {
  const stops = wordsOf(span).map((word) => word[side]);
  const next = step > 0 ? stops.find((at) => at > range[side]) : stops.findLast((at) => at < range[side]);
  const moved = { ...range, [side]: next ?? range[side] };
  return within(span, moved.start < moved.end ? moved : range);
}

/** The one word before or after the range or, with no range, the first. */
export function stepped(span, range, step) {
  const words = wordsOf(span);
  if (!range) return words.length ? within(span, words[0]) : null;
  const next = step > 0 ? words.find((w) => w.start >= range.end) : words.findLast((w) => w.end <= range.start);
  return within(span, next ?? range);
}

function offsetOf(element, span, node, at) {
  const before = new Range();
  before.selectNodeContents(element);
  const side = before.comparePoint(node, at);
  if (side) return side < 0 ? span.start : span.end;
  before.setEnd(node, at);
  return span.start + lengthOf(before.toString());
}

/** What is selected in an element whose only text is the span's. */
export function selectedIn(element, span) {
  const selection = getSelection();
  const range = selection.rangeCount && selection.getRangeAt(0);
  if (!range || !range.intersectsNode(element)) return null;
  return {
    start: offsetOf(element, span, range.startContainer, range.startOffset),
    end: offsetOf(element, span, range.endContainer, range.endOffset),
  };
}

export function offsetAtPoint(element, span, x, y) {
  const caret = document.caretPositionFromPoint?.(x, y) ?? document.caretRangeFromPoint?.(x, y);
  const node = caret?.offsetNode ?? caret?.startContainer;
  return node && element.contains(node) ? offsetOf(element, span, node, caret.offset ?? caret.startOffset) : null;
}
