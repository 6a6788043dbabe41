// SPARQL, for those who know it.
import { html, useState } from "../lib/html.js";
import { useJob } from "../lib/hooks.js";
import { count } from "../lib/words.js";
import { Button, Field, Loaded } from "../parts/controls.js";
import { Progress } from "../parts/progress.js";

const FIRST = `SELECT ?class (COUNT(?thing) AS ?count)
WHERE { ?thing a ?type . ?type rdfs:label ?class }
GROUP BY ?class
ORDER BY DESC(?count)`;

export function Query() {
  const [query, setQuery] = useState(FIRST);
  const [sent, send] = useState(null);
  const found = useJob(sent && "sparql", { query: sent?.query }, { again: sent?.time });
  return html`
    <${Field}
      multiline
      rows="6"
      class="code"
      spellcheck="false"
      label="A SPARQL query"
      hint="For specialists. It reads the facts as the Turtle export has them, and changes nothing."
      value=${query}
      onValue=${setQuery}
    />
    <div><${Button} kind="primary" icon="play" onClick=${() => send({ query, time: Date.now() })}>Run<//></div>
    ${sent &&
    html`
      <${Loaded}
        from=${found}
        waiting=${html`<div class="card"><${Progress} title="Running the query" job=${found.progress} /></div>`}
      >
        ${({ variables, rows, total }) => html`
          <div class="card flush table-frame">
            <table>
              <thead>
                <tr>
                  ${variables.map((name) => html`<th>${name}</th>`)}
                </tr>
              </thead>
              <tbody>
                ${rows.map(
                  (row) => html`
                    <tr>
                      ${variables.map((name) => html`<td>${String(row[name] ?? "")}</td>`)}
                    </tr>
                  `,
                )}
              </tbody>
            </table>
            <p class="pager">${rows.length < total && `The first ${rows.length} of `}${count(total, "row")}</p>
          </div>
        `}
      <//>
    `}
  `;
}
