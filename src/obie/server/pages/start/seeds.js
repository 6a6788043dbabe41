// Example words for the first few terms, and for any other that she looks up.
import { html, useState } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { capital, tint } from "../lib/words.js";
import { Seeds } from "../parts/chips.js";
import { Loaded } from "../parts/controls.js";
import { Picker, terms } from "../parts/picker.js";

export function FirstSeeds() {
  const [picked, setPicked] = useState([]);
  const seeds = useData("seeds");
  const first = useData("seedable");
  const pick = ({ value, label, kind }) => setPicked([...picked, { name: value, label, kind }]);
  return html`
    <${Loaded} from=${first}>
      ${({ items, total }) => {
        const shown = [...new Map([...items, ...picked].map((term) => [term.name, term])).values()];
        return html`
          <div class="seed-table">
            ${shown.map(
              (term) => html`
                <div key=${term.name}>
                  <span class="row">
                    <i class="dot" style=${tint(term.name)} />
                    ${capital(term.label)}${term.kind !== "class" && html`<small>${term.kind}</small>`}
                  </span>
                  <${Seeds} term=${term} seeds=${seeds.data?.[term.name] ?? []} />
                </div>
              `,
            )}
          </div>
          ${total > items.length &&
          html`
            <${Picker}
              bare
              label="Another term to give words for"
              placeholder="Find another class, event or relation"
              source=${terms("class", "event", "relation")}
              onPick=${pick}
            />
          `}
        `;
      }}
    <//>
  `;
}
