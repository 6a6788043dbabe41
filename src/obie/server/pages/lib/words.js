// How terms, numbers and dates are worded and coloured.
import { get } from "./api.js";
import { change } from "./store.js";

const FIRST_HUES = [265, 30, 150]; // of the classes, the events and the properties
const labels = new Map();
const hues = new Map();
let wanted = [];

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const number = (value) => value.toLocaleString("en");
export const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const article = (word) => (/^([aeio]|u(?!ni|se))/i.test(word) ? "an" : "a");
export const spelledOut = (name) =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();

/** A term's label. Its name stands in until that is fetched. */
export function label(name) {
  if (!name) return "";
  if (!labels.has(name)) {
    labels.set(name, spelledOut(name));
    if (wanted.push(name) === 1) setTimeout(fetchLabels);
  }
  return labels.get(name);
}

export const title = (name) => capital(label(name));

async function fetchLabels() {
  while (wanted.length) {
    const found = await get("labels", { name: wanted.splice(0, 100) }).catch(() => ({}));
    const others = Object.entries(found).filter(([name, own]) => labels.get(name) !== own);
    for (const [name, own] of others) labels.set(name, own);
    if (others.length) change({});
  }
}

/** Steps of the golden angle keep the hues of a small ontology far apart. Any other term's comes from its name. */
export const hue = (name) =>
  hues.get(name) ?? [...(name ?? "")].reduce((sum, letter) => (sum * 31 + 137 * letter.codePointAt(0)) % 360, 7);

/** Fetches the first terms of each kind, once at the start and again when the ontology changes. */
export async function learnTerms() {
  const kinds = [["class"], ["event"], ["role", "relation"]];
  const pages = await Promise.all(kinds.map((kind) => get("terms", { kind, limit: 100 })));
  labels.clear();
  for (const [group, { items }] of [...pages.entries()].reverse()) {
    for (const [at, node] of items.toSorted((a, b) => Boolean(a.parent) - Boolean(b.parent)).entries()) {
      labels.set(node.name, node.label);
      hues.set(node.name, Math.round(FIRST_HUES[group] + 137.5 * at) % 360);
    }
  }
  change({});
}

export const tint = (name) => ({ "--hue": hue(name) });

/** A year, month or day as ISO 8601 writes it. Anything else stays as it is. */
export function day(iso) {
  const [, year, month, date] = iso?.match(/^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:T|$)/) ?? [];
  if (!month) return year ?? iso ?? "";
  const name = new Date(2000, month - 1).toLocaleString("en", { month: "short" });
  return `${date ? `${Number(date)} ` : ""}${name} ${year}`;
}

export const STANCES = {
  negated: "Denied",
  hypothetical: "Only possible",
  attempted: "Attempted",
  generic: "In general",
};
