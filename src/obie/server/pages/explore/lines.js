// What is said of a profile or an incident. Each value opens its evidence.
import { html, useState } from "../lib/html.js";
import { showEvidence } from "../lib/store.js";
import { title } from "../lib/words.js";
import { Button } from "../parts/controls.js";
import { Stance } from "../parts/facts.js";

function partOf(line, fact) {
  const inRole = (part) => fact.kind === "incident" && part.role === line.type;
  const exact = fact.parts.findIndex(
    (part) => inRole(part) && (part.name === line.text || (line.profile && part.profile === line.profile)),
  );
  return exact >= 0 ? exact : fact.parts.findIndex(inRole);
}

function showLine(line) {
  const target = line.profile?.startsWith("i") ? { incident: line.profile } : { profile: line.profile };
  showEvidence(line.text, line.facts, { lead: title(line.type), partOf: (fact) => partOf(line, fact), ...target });
}

export const Value = ({ line, children }) => html`
  <span class="value">
    <button class="link" onClick=${() => showLine(line)}>${children ?? line.text}</button>
    ${line.realis !== "actual" && line.role !== "filler" && html` <${Stance} realis=${line.realis} />`}
    ${line.conflicting && html` <span class="badge warning" title="Another report says otherwise">Disputed</span>`}
    ${line.superseded && html` <span class="badge" title="A later report gives another figure">Earlier figure</span>`}
  </span>
`;

/** A relation that points at the profile is worded from its other end. */
const heading = (line) => (line.role === "object" ? `${title(line.type)} this` : title(line.type));

export const Lines = ({ lines }) => html`
  <dl class="lines">
    ${[...Map.groupBy(lines, heading)].map(
      ([name, own]) => html`
        <dt>${name}</dt>
        <dd>
          <${Some}
            items=${own}
            first=${12}
            each=${(line) => html`<${Value} line=${line} />`}
          />
        </dd>
      `,
    )}
  </dl>
`;

export function Some({ items, first, each }) {
  const [isWhole, setWhole] = useState(false);
  return html`
    ${(isWhole ? items : items.slice(0, first)).map(each)}${!isWhole &&
    items.length > first &&
    html`
      <span class="more">
        <${Button} small kind="ghost" onClick=${() => setWhole(true)}>Show ${items.length - first} more<//>
      </span>
    `}
  `;
}
