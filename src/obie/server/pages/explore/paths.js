// The chains of facts that lead from one profile to another.
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { href } from "../lib/routes.js";
import { showEvidence } from "../lib/store.js";
import { label } from "../lib/words.js";
import { Button, Empty, Loaded } from "../parts/controls.js";

const Stop = ({ thing }) => html`<a class="chip" href=${href("explore/graph", { id: thing.id })}>${thing.name}</a>`;

function Step({ step: { start, end, facts } }) {
  const show = () => showEvidence(`${start.name} and ${end.name}`, facts);
  return html`
    <${Button} small kind="ghost" icon="arrow-right" onClick=${show}>${facts[0].action ?? label(facts[0].type)}<//>
    <${Stop} thing=${end} />
  `;
}

export function Paths({ one, other }) {
  return html`
    <${Loaded} from=${useData("paths", { one, other })}>
      ${({ first, second, paths, is_exhaustive }) =>
        paths.length
          ? html`
              <div class="card flush">
                <h3 class="list-head">How ${first.name} is linked to ${second.name}</h3>
                <ol class="rows">
                  ${paths.map(
                    (steps) => html`
                      <li class="row">
                        <${Stop} thing=${first} />
                        ${steps.map((step) => html`<${Step} step=${step} />`)}
                      </li>
                    `,
                  )}
                </ol>
              </div>
            `
          : html`
              <${Empty}
                icon="route"
                title="No link was found"
                text=${`No short chain of ${is_exhaustive ? "" : "the latest "}facts leads from ${first.name} to ${second.name}.`}
              />
            `}
    <//>
  `;
}
