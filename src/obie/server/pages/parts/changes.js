// Facts that were added, removed or changed.
import { html } from "../lib/html.js";
import { capital } from "../lib/words.js";
import { Tag } from "./controls.js";
import { Source } from "./facts.js";

const TONES = { added: "good", removed: "bad", changed: "warning" };

export const Changes = ({ items }) => html`
  <ul class="rows">
    ${items.map(
      (one) => html`
        <li class="stack tight">
          <div class="row">
            <span class=${`badge ${TONES[one.change]}`}>${capital(one.change)}</span>
            <${Tag} type=${one.type} />
            <span class="quiet">${one.kind}</span>
            <span class="spring" />
            <${Source} document=${one.document} span=${one.sentence} />
          </div>
          ${one.before && html`<del>${one.before}</del>`} ${one.after && html`<ins>${one.after}</ins>`}
        </li>
      `,
    )}
  </ul>
`;
