// Which terms are still weak, and what is found for each. It is worked out whenever she pauses.
import { html, useMemo, useRef } from "../lib/html.js";
import { useDebounced, useJob } from "../lib/hooks.js";
import { href } from "../lib/routes.js";
import { capital, count, number, percent } from "../lib/words.js";
import { Loaded } from "../parts/controls.js";

const LEVELS = { unseen: ["Not seen yet", 0], weak: ["Weak", 1], fair: ["Fair", 2], strong: ["Strong", 3] };
const SHOWN = 5;

export function Standings({ said }) {
  const standings = useJob("standings", {}, { again: useDebounced(said.length, 900) });
  const atFirst = useRef(null);
  const known = useMemo(
    () =>
      (atFirst.current ??=
        standings.data && new Set(standings.data.flatMap((one) => one.terms.map((term) => `${one.name} ${term}`)))),
    [standings.data],
  );
  return html`
    <div>
      <h3>How well obie knows each term</h3>
      <small>The weakest first, by its own confidence. Click one to focus on it.</small>
    </div>
    <${Loaded} from=${{ ...standings, isStale: false }}>
      ${(all) => html`
        <ul class="standings">
          ${all.map(
            (one) => html`
              <${Standing}
                key=${`${one.kind} ${one.name}`}
                one=${one}
                isNew=${(term) => !known.has(`${one.name} ${term}`)}
              />
            `,
          )}
        </ul>
      `}
    <//>
  `;
}

function Standing({ one, isNew }) {
  const [level, bars] = LEVELS[one.level];
  const terms = one.terms.toSorted((a, b) => isNew(b) - isNew(a)).slice(0, SHOWN);
  const detail = `${number(one.found)} found in the sample, ${percent(one.certainty)} sure; ${count(one.answers, "confirming answer")}`;
  return html`
    <li>
      <a href=${href("teach", { focus: one.name })} title=${detail}>
        <span class="spring">
          <strong>${capital(one.label)}</strong> <small>${one.kind !== "class" && one.kind}</small>
        </span>
        <span class="level" data-level=${one.level}>
          ${level}
          <span aria-hidden="true">
            ${[1, 2, 3].map((bar) => html`<i class=${bar <= bars && "on"} />`)}
          </span>
        </span>
      </a>
      ${terms.length > 0 &&
      html`
        <p>
          ${terms.map(
            (term, at) => html`
              ${at > 0 && ", "}${isNew(term) ? html`<ins title="Learned in this round">+${term}</ins>` : term}
            `,
          )}
        </p>
      `}
    </li>
  `;
}
