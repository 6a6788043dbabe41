// Incidents over time: a bar for each month or year, over the incidents themselves.
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { adjust } from "../lib/routes.js";
import { count, day, number, tint, title } from "../lib/words.js";
import { Button, Loaded, Tag } from "../parts/controls.js";
import { Filters, NoMatch, filtersOf } from "./filters.js";
import { IncidentPager, When, showIncident, sources, useIncidents } from "./incidents.js";

const MOST_BARS = 48;
const sum = (periods) => periods.reduce((total, period) => total + period.incidents, 0);

/** Months where few enough hold nearly all the incidents, and otherwise years. A stray date is left out. */
function scale(periods) {
  const dated = periods.filter((period) => period.month).toSorted((a, b) => a.month.localeCompare(b.month));
  const at = (share) => dated.find((_, n) => sum(dated.slice(0, n + 1)) >= share * sum(dated)).month;
  const index = (month) => 12 * month.slice(0, 4) + Number(month.slice(5) || 1) - 1;
  if (!dated.length) return [];
  const isMonthly = index(at(0.98)) - index(at(0.02)) < MOST_BARS;
  const step = isMonthly ? index : (month) => Number(month.slice(0, 4));
  const last = Math.min(step(dated.at(-1).month), step(at(0.98)) + 3);
  const first = Math.max(step(dated[0].month), step(at(0.02)) - 3, last - 2 * MOST_BARS);
  const name = (n) => (isMonthly ? `${Math.floor(n / 12)}-${String((n % 12) + 1).padStart(2, "0")}` : String(n));
  const names = Array.from({ length: last - first + 1 }, (_, n) => name(first + n));
  const isUsed = (own) => dated.some((period) => period.month.startsWith(own));
  return names.slice(names.findIndex(isUsed), names.findLastIndex(isUsed) + 1);
}

function Chart({ periods, params }) {
  const bars = scale(periods).map((name) => ({ name, own: periods.filter((period) => period.month.startsWith(name)) }));
  const [tallest, every] = [Math.max(...bars.map((bar) => sum(bar.own))), Math.ceil(bars.length / 6)];
  const types = [...Map.groupBy(periods, (period) => period.type)].toSorted((a, b) => sum(b[1]) - sum(a[1]));
  const outside = sum(periods) - sum(bars.flatMap((bar) => bar.own));
  const isChosen = (bar) => params.since === bar.name && params.until === bar.name;
  const choose = (bar) => adjust(isChosen(bar) ? { since: null, until: null } : { since: bar.name, until: bar.name });
  return html`
    <div class="card stack">
      <div class="row">
        ${types.map(
          ([type, own]) => html`
            <${Button}
              small
              kind="ghost"
              aria-pressed=${params.type === type}
              onClick=${() => adjust({ type: params.type === type ? null : type })}
            >
              <i class="dot" style=${tint(type)} />
              ${title(type)} ${number(sum(own))}
            <//>
          `,
        )}
        <span class="spring" />
        ${outside > 0 && html`<small>${number(outside)} with no date in this range</small>`}
      </div>
      ${bars.length > 0 &&
      html`
        <div class="bars">
          ${bars.map((bar, at) => {
            const stack = types
              .map(([type]) => [type, sum(bar.own.filter((period) => period.type === type))])
              .filter(([, n]) => n);
            const wording = `${day(bar.name)}: ${stack.map(([type, n]) => `${n} ${title(type)}`).join(", ") || "none"}`;
            return html`
              <button
                title=${wording}
                aria-label=${wording}
                aria-pressed=${isChosen(bar)}
                data-tick=${at % every ? null : day(bar.name)}
                onClick=${() => choose(bar)}
              >
                ${stack.map(([type, n]) => html`<i style=${{ ...tint(type), height: `${(86 * n) / tallest}%` }} />`)}
                <small>${sum(bar.own) || ""}</small>
              </button>
            `;
          })}
        </div>
      `}
    </div>
  `;
}

export function Timeline({ params }) {
  const periods = useData("timeline", { ...filtersOf(params), words: params.words, since: null, until: null });
  return html`
    <${Filters} params=${params} search="Search the reports" />
    ${periods.data?.length > 0 && html`<${Chart} periods=${periods.data} params=${params} />`}
    <${Loaded} from=${useIncidents(params)}>
      ${(page) =>
        page.total
          ? html`
              <div class="card">
                <ol class="timeline">
                  ${page.items.map(
                    (incident) => html`
                      <li key=${incident.id} style=${tint(incident.type)}>
                        <${When} incident=${incident} />
                        <div>
                          <button class="link" onClick=${() => showIncident(incident)}>${incident.summary}</button>
                          <div class="row">
                            <${Tag} type=${incident.type} />
                            <small>${count(sources(incident.reports), "source")}</small>
                          </div>
                        </div>
                      </li>
                    `,
                  )}
                </ol>
                <${IncidentPager} page=${page} params=${params} />
              </div>
            `
          : html`<${NoMatch} params=${params} what="incidents" />`}
    <//>
  `;
}
