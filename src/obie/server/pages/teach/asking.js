// A question in words.
import { html } from "../lib/html.js";
import { article, label, tint } from "../lib/words.js";

export function Asking({ question: { kind, pattern }, type, event, spans }) {
  const [one, other] = spans.map(
    (span) => html`<q>${span.text}</q>`,
  );
  const Term = ({ name }) => html`<span class="term" style=${tint(name)}>${label(name)}</span>`;
  const a = (name) => html`${article(label(name))} <${Term} name=${name} />`;
  const what =
    kind === "role"
      ? html`the <${Term} name=${type} /> of ${a(event)}`
      : a(type);
  if (pattern) return html`Are these mostly ${what}?`;
  if (kind === "event") return html`Does ${one} report ${what} here?`;
  if (kind === "incident") return html`Do you want this recorded as ${what}?`;
  if (kind === "same") return html`Are ${one} and ${other} about the same ${label(type)}?`;
  if (kind === "relation") return html`Does this say that ${one} <${Term} name=${type} /> ${other}?`;
  return html`Is ${one} ${what}${kind === "mention" && " here"}?`;
}
