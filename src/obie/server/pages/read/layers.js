// Which marks a document's text gets.
import { classes } from "../lib/html.js";
import { isAt, overlaps } from "../lib/offsets.js";
import { day, label, STANCES } from "../lib/words.js";
import { marksOf } from "../parts/facts.js";

export const chainOf = (stretch, fact) =>
  stretch.chains.find((chain) => chain.spans.some((span) => isAt(span, fact.span)));

/** The marks of a chosen fact take the place of any others on its words, and the rest fade. */
export function marksFor(stretch, { layers, level, chosen, selection, pointed, onPick }) {
  const atLevel = (type) => (level && stretch.paths[type]?.[level - 1]) || type;
  const isShown = (fact) =>
    fact.kind === "mention"
      ? layers.mentions && fact.type && !fact.entailed
      : fact.kind === "event" && layers[fact.action ? "actions" : "events"];
  const plain = stretch.facts.filter(isShown).map((fact) => ({
    ...fact.span,
    type: atLevel(fact.type),
    label: [STANCES[fact.realis], fact.action ? "" : label(atLevel(fact.type))].filter(Boolean).join(" · ") || null,
    style: classes(fact.kind === "event" && "trigger", chosen && "faded"),
    onClick: () => onPick(fact),
  }));
  const times = (layers.times ? stretch.times : []).map(([span, value]) => ({
    ...span,
    label: day(value) || "time",
    style: classes("time", chosen && "faded"),
  }));
  const own = chosen ? chosenMarks(stretch, chosen) : [];
  const others = [...plain, ...times].filter((mark) => !own.some((taken) => overlaps(taken, mark)));
  const outlined = [selection ?? (chosen ? null : pointed)]
    .filter(Boolean)
    .map((span) => ({ ...span, style: "cursor" }));
  return [...outlined, ...own, ...others];
}

function chosenMarks(stretch, fact) {
  const own = marksOf(fact).map((mark) => ({ ...mark, style: classes(mark.style, "chosen") }));
  const chain = fact.kind === "mention" ? (chainOf(stretch, fact)?.spans ?? []) : [];
  return [
    ...own,
    ...chain
      .filter((span) => !isAt(span, fact.span))
      .map((span) => ({ ...span, type: fact.type, style: "chained", label: "same" })),
  ];
}
