// A document's facts as lists.
import { html } from "../lib/html.js";
import { isAt } from "../lib/offsets.js";
import { capital, tint, title } from "../lib/words.js";
import { Stance, Wording } from "../parts/facts.js";
import { chainOf } from "./layers.js";

export function Outline({ stretch, showsActions, onPick }) {
  const of = (...kinds) => stretch.facts.filter((fact) => kinds.includes(fact.kind));
  const things = Map.groupBy(
    of("mention").filter((fact) => fact.type),
    (fact) => chainOf(stretch, fact) ?? fact.span.text.toLowerCase(),
  );
  const groups = {
    Incidents: of("incident"),
    Events: of("event").filter((fact) => showsActions || !fact.action),
    Relations: of("relation", "attribute"),
    Things: [...things.values()].map(
      (facts) => facts.find((fact) => fact.span.text === fact.parts[0].name) ?? facts[0],
    ),
  };
  const times = (fact) => chainOf(stretch, fact)?.spans.filter((span) => !isAt(span, fact.span)).length + 1;
  return html`
    <p class="quiet">
      ${stretch.facts.length ? "Click a fact for its reason." : "Nothing was found here."} Select any words to mark what
      was missed.
    </p>
    ${Object.entries(groups).map(
      ([name, facts]) =>
        facts.length > 0 &&
        html`
          <section class="outline">
            <h3>
              ${name} <small>${facts.length}</small>
            </h3>
            ${facts.map(
              (fact) => html`
                <button onClick=${() => onPick(fact)}>
                  <i class="dot" style=${tint(fact.type)} />
                  <span>
                    <${Wording} fact=${fact} /> <${Stance} realis=${fact.realis} />
                  </span>
                  <small>
                    ${name === "Things"
                      ? `${title(fact.type)}${times(fact) > 1 ? ` ×${times(fact)}` : ""}`
                      : name === "Events" && (fact.action ? capital(fact.action) : title(fact.type))}
                  </small>
                </button>
              `,
            )}
          </section>
        `,
    )}
  `;
}
