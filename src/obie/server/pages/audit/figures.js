// An audit's report: precision and recall by class, and the thresholds for the precision that she wants.
import { html } from "../lib/html.js";
import { adjust, href } from "../lib/routes.js";
import { capital, count, day, number, percent, title } from "../lib/words.js";
import { Button, Empty, Section, Select } from "../parts/controls.js";
import { save } from "../review/export.js";

export const GOALS = [80, 85, 90, 95, 99];

export function Figures({ report, precision }) {
  if (!report.layers.length) {
    return html`
      <${Empty} icon="target" title="No answers yet" text="The figures come from your answers.">
        ${!report.stale && html`<${Button} kind="primary" to=${href("audit")}>Answer questions<//>`}
      <//>
    `;
  }
  const has = (outcome) => !report.stale && report.layers.some((layer) => layer.threshold?.outcome === outcome);
  return html`
    <div class="row goal">
      <p class="quiet spring">
        Of ${count(report.documents, "document")}, as they were on ${day(report.began)}. Each bar is a 95% interval.
      </p>
      <${Select}
        label="The precision that you want"
        options=${[["", "No goal"], ...GOALS.map((own) => [own, `${own}%`])]}
        value=${precision}
        onValue=${(own) => adjust({ precision: own, only: null })}
      />
      ${!report.is_closed && has("unproven") && html`<${Button} to=${href("audit", { precision })}>Settle it by more answers<//>`}
      ${
        has("found") &&
        html`<${Button}
          kind="primary"
          icon="download"
          onClick=${() => save("export", { format: "xlsx", precision: report.goal })}
          >Export what is kept<//
        >`
      }
    </div>
    ${report.layers.map((layer) => html`<${Layer} key=${layer.kind} ...${layer} />`)}
  `;
}

const Layer = ({ kind, facts, set_aside, passages, unsure, rows, threshold, advice }) => html`
  <div class="card">
    <${Section}
      title=${`${capital(kind)}s`}
      note=${`From ${count(facts, "fact")} and ${count(passages, "passage")}${unsure ? `, ${number(unsure)} of them unsure` : ""}.${set_aside ? ` ${number(set_aside)} of the facts count only for thresholds.` : ""}`}
    >
      ${advice && html`<p class="notice" data-outcome=${threshold.outcome}>${advice}</p>`}
      <table class="figures">
        <thead>
          <tr>
            <td />
            ${["Found", "Precision", "Recall"].map((own) => html`<th scope="col">${own}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) => html`
              <tr>
                <th scope="row">${title(row.type) || "All"}</th>
                <td>${number(row.facts)}</td>
                ${[row.precision, row.recall].map((own) => html`<td>${own ? html`<${Estimate} ...${own} />` : "–"}</td>`)}
              </tr>
            `,
          )}
        </tbody>
      </table>
    <//>
  </div>
`;

const Estimate = ({ value, low, high, judged }) => html`
  <div class="estimate" title=${`From ${count(judged, "fact")}`}>
    <span><b>${percent(value)}</b> <small>${Math.round(100 * low)}–${Math.round(100 * high)}</small></span>
    <span class="interval" aria-hidden="true">
      <i style=${{ left: percent(low), right: percent(1 - high) }} />
      <b style=${{ left: percent(value) }} />
    </span>
  </div>
`;
