// A fact with its sentence, and the ways to correct it.
import { html } from "../lib/html.js";
import { isAt, overlaps } from "../lib/offsets.js";
import { documentAt } from "../lib/routes.js";
import { correct } from "../lib/store.js";
import { STANCES, capital, day, label, title } from "../lib/words.js";
import { Button, Confidence, Icon, Tag } from "./controls.js";
import { Dialog } from "./dialog.js";
import { Marked } from "./marked.js";
import { Pattern } from "./pattern.js";
import { Picker, terms } from "./picker.js";

const isLink = (fact) => fact.kind === "relation" || fact.kind === "attribute";
export const kindsFor = (fact) => terms(fact.kind === "mention" ? "class" : isLink(fact) ? "relation" : "event");

export function marksOf(fact) {
  if (fact.kind === "mention") return [{ ...fact.span, type: fact.type, label: label(fact.type) }];
  const parts = fact.parts.map((part) => ({
    ...part.span,
    type: part.role,
    label: isLink(fact) ? null : label(part.role),
  }));
  const hasTrigger = !fact.parts.some((part) => isAt(part.span, fact.span)) && !isAt(fact.span, fact.sentence);
  return hasTrigger ? [{ ...fact.span, type: fact.type, style: "trigger" }, ...parts] : parts;
}

export function Wording({ fact }) {
  if (isLink(fact)) return html`${fact.parts[0].name} <em class="verb">${label(fact.type)}</em> ${fact.parts[1].name}`;
  if (fact.kind !== "event") return fact.text;
  const names = fact.parts.filter((part) => part.role !== "source").map((part) => part.name);
  return html`<em class="verb">${fact.span.text}</em> ${names.join(" · ")}`;
}

export const Stance = ({ realis }) =>
  STANCES[realis] &&
  html`<span class="badge warning">${STANCES[realis]}</span>`;

export const Source = ({ document, date, span, page, fact }) => html`
  <a class="source" href=${documentAt(document, span, fact)} title="Open the document here">
    <${Icon} name="file-text" />
    <span>${document}</span>
    ${page && html`<span>p. ${page}</span>`}${date && html`<time>${day(date)}</time>`}
  </a>
`;

export const Quotation = ({ document, date, sentence, marks, fact }) => html`
  <div class="quotation">
    <${Marked}
      as="blockquote"
      class="prose passage"
      span=${sentence}
      marks=${marks.map((mark) => ({ ...mark, style: "found" }))}
    />
    <${Source} ...${{ document, date, fact }} span=${marks[0] ?? sentence} />
  </div>
`;

export function Reason({ fact }) {
  const [, rule, pattern] = fact.origin.match(/^rule (?!that you approved)(.*?): (.*<.*)$/) ?? [];
  const words = fact.entailed ? `Inferred: ${fact.origin}` : capital(fact.origin);
  return html`
    <p class="reason">
      <${Icon} name="lightbulb" />
      <span>${rule && !fact.entailed ? html`Found by the rule “${rule}”:<${Pattern} text=${pattern} />` : words}</span>
    </p>
  `;
}

/** With a `part`, the sentence of that part. Otherwise each sentence that the fact rests on. */
export function Quotes({ fact, part }) {
  const all = part ? [part.sentence] : [fact.sentence, ...fact.parts.map((own) => own.sentence)];
  const sentences = all.filter((one, n) => !all.slice(0, n).some((other) => overlaps(one, other)));
  return sentences
    .toSorted((a, b) => a.start - b.start)
    .map(
      (sentence) => html`<${Marked} as="blockquote" class="prose" span=${sentence} marks=${marksOf(fact)} />`,
    );
}

export const accept = (fact, part) => correct("accept", { fact: fact.id, part }, "Marked as right.");
export const reject = (fact, part) => correct("reject", { fact: fact.id, part }, "Removed as wrong.");
export const retype = (fact, type) => correct("edit", { fact: fact.id, type }, `Changed to ${label(type)}.`);

export const Verdict = ({ fact, part, onDone = () => {} }) => {
  const isConfirmed = part == null ? fact.confirmed : fact.parts[part].confidence === 1;
  return html`
    ${isConfirmed
      ? html`
          <span class="badge good">
            <${Icon} name="check" />
            Confirmed
          </span>
        `
      : html`
          <${Button} small icon="check" onClick=${async () => (await accept(fact, part)) && onDone("Confirmed")}>
            Right
          <//>
        `}
    <${Button} small icon="x" onClick=${async () => (await reject(fact, part)) && onDone("Removed")}>Wrong<//>
  `;
};

export const FactHead = ({ fact, part }) => html`
  <div class="row">
    <${Tag} type=${fact.type}>${fact.action ? capital(fact.action) : title(fact.type) || "Mention"}<//>
    <${Stance} realis=${fact.realis} />
    <span class="spring" />
    <${Confidence} value=${(part ?? fact).confidence} />
  </div>
`;

/** A dialog that closes as soon as one option is picked. */
export const Choosing = ({ title, lead, label, source, onPick, onClose }) => html`
  <${Dialog} ...${{ title, lead, onClose }}>
    <${Picker}
      isList
      bare
      label=${label}
      source=${source}
      onPick=${(option) => {
        onClose();
        onPick(option);
      }}
    />
  <//>
`;
