// Incidents as a table with a column for each role, and one incident with all its reports.
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { href } from "../lib/routes.js";
import { correct, showEvidence } from "../lib/store.js";
import { count, day, number, title } from "../lib/words.js";
import { Button, Confidence, Loaded, Pager, Section, Tag } from "../parts/controls.js";
import { FactCard } from "../parts/evidence.js";
import { Stance } from "../parts/facts.js";
import { Filters, NoMatch, filtersOf } from "./filters.js";
import { Lines, Value } from "./lines.js";

const [PAGE, MOST_COLUMNS] = [25, 5];
export const sources = (facts) => new Set(facts.map((fact) => fact.source)).size;
export const showIncident = (incident) => showEvidence(incident.summary, incident.reports, { incident: incident.id });
export const useIncidents = (params) =>
  useData(!params.id && "incidents", { ...filtersOf(params), words: params.words, offset: params.offset, limit: PAGE });
export const IncidentPager = ({ page, params }) => html`<${Pager} page=${page} offset=${params.offset} size=${PAGE} />`;

export const When = ({ incident }) =>
  incident.date
    ? html`<time>${day(incident.date)}</time>`
    : html`
        <time class="quiet" title="The text gives no date. This is its document's.">
          ${incident.reports.at(-1).document_date ? `by ${day(incident.reports.at(-1).document_date)}` : "Undated"}
        </time>
      `;

export function Incidents({ params }) {
  const found = useIncidents(params);
  if (params.id) return html`<${Incident} id=${params.id} />`;
  return html`
    <${Filters} params=${params} search="Search the reports" />
    <${Loaded} from=${found}>
      ${(page) =>
        page.total
          ? html`<${Table} page=${page} params=${params} />`
          : html`<${NoMatch} params=${params} what="incidents" />`}
    <//>
  `;
}

function Table({ page, params }) {
  const filled = Map.groupBy(
    page.items.flatMap((incident) => [...new Set(incident.slots.map((line) => line.type))]),
    (role) => role,
  );
  // Where the types of incident have different roles, most columns would be empty.
  const common = [...filled]
    .filter(([, uses]) => filled.size <= MOST_COLUMNS || params.type || uses.length >= page.items.length / 4)
    .toSorted((a, b) => b[1].length - a[1].length);
  const columns = common
    .slice(0, MOST_COLUMNS)
    .map(([role]) => role)
    .toSorted();
  const hasRest = filled.size > columns.length;
  const cell = (incident, role) =>
    incident.slots
      .filter((line) => line.type === role)
      .map(
        (line) => html`<${Value} line=${line} />`,
      );
  const rest = (incident) =>
    [...new Set(incident.slots.map((line) => line.type))].filter((role) => !columns.includes(role));
  return html`
    <div class="card flush">
      <div class="table-frame">
        <table class="incident-table" aria-label=${count(page.total, "incident")}>
          <thead>
            <tr>
              <th>${count(page.total, "incident")}</th>
              <th>When</th>
              ${columns.map(
                (role) => html`<th>${title(role)}</th>`,
              )}${hasRest && html`<th>${columns.length ? "Other details" : "Details"}</th>`}
              <th class="figure">Sources</th>
              <th>Confidence</th>
            </tr>
          </thead>
          <tbody>
            ${page.items.map(
              (incident) => html`
                <tr key=${incident.id} onClick=${(event) => event.target.closest("button") || showIncident(incident)}>
                  <td>
                    <button title=${incident.summary} onClick=${() => showIncident(incident)}>
                      <${Tag} type=${incident.type} />
                    </button> <${Stance} realis=${incident.realis} />
                  </td>
                  <td><${When} incident=${incident} /></td>
                  ${columns.map((role) => html`<td data-label=${title(role)}>${cell(incident, role)}</td>`)}
                  ${hasRest &&
                  html`
                    <td class="rest">
                      ${rest(incident).map(
                        (role) => html`
                          <div>
                            <small>${title(role)}</small>
                            <span>${cell(incident, role)}</span>
                          </div>
                        `,
                      )}
                    </td>
                  `}
                  <td class="figure" data-label="Sources">${number(sources(incident.reports))}</td>
                  <td data-label="Confidence"><${Confidence} value=${incident.confidence} /></td>
                </tr>
              `,
            )}
          </tbody>
        </table>
      </div>
      <${IncidentPager} page=${page} params=${params} />
    </div>
  `;
}

function Incident({ id }) {
  const part = (incident, report) =>
    correct(
      "split",
      { thing: incident.id, documents: [report.document] },
      "That report is now an incident of its own.",
    );
  return html`
    <div><${Button} small kind="ghost" icon="arrow-left" to=${href("explore/incidents")}>All incidents<//></div>
    <${Loaded} from=${useData("incident", { id })}>
      ${(incident) => html`
        <div class="card stack">
          <div class="row">
            <${Tag} type=${incident.type} />
            <${Stance} realis=${incident.realis} />
            <${When} incident=${incident} />
            <span class="quiet">${incident.place?.name}</span>
            <span class="spring" />
            <${Confidence} value=${incident.confidence} />
          </div>
          <h2>${incident.summary}</h2>
          <${Lines} lines=${incident.slots} />
        </div>
        <${Section} title=${count(incident.reports.length, "report")}>
          ${incident.reports.map(
            (report) => html`
              <${FactCard} key=${report.id} fact=${report}>
                ${incident.reports.length > 1 &&
                html`<${Button} small icon="scissors" onClick=${() => part(incident, report)}>A different incident<//>`}
              <//>
            `,
          )}
        <//>
      `}
    <//>
  `;
}
