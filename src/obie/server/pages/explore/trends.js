// Counts over time, a small chart for each, so that no colour has to be matched to a legend.
import { call, post } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { adjust, href } from "../lib/routes.js";
import { act } from "../lib/store.js";
import { capital, count, day, number, tint, title } from "../lib/words.js";
import { ChipsField } from "../parts/chips.js";
import { Button, Empty, Field, Loaded, Select } from "../parts/controls.js";
import { Dialog, Opener } from "../parts/dialog.js";
import { Filters, filtersOf } from "./filters.js";

const SUBJECTS = [
  ["events", "Events"],
  ["mentions", "Names"],
  ["descriptors", "Descriptions"],
  ["themes", "Your themes"],
];
const PERIODS = [
  ["", "Automatic"],
  ["day", "Day"],
  ["week", "Week"],
  ["month", "Month"],
  ["year", "Year"],
];

export function Trends({ params }) {
  const of = params.kind ?? "events";
  const adding = html`
    <${Opener}
      icon="plus"
      dialog=${(close) => html`<${NewTheme} onClose=${close} />`}
    >
      New theme
    <//>
  `;
  const nothing =
    of === "themes"
      ? "A theme is a subject that you define by a few words, such as layoffs, job cuts and redundancies."
      : "A trend needs facts of this kind, from documents that have dates.";
  return html`
    <${Filters} params=${params} kinds=${["event", "class"]}>
      <${Select} label="Count" options=${SUBJECTS} value=${of} onValue=${(kind) => adjust({ kind })} />
      <${Select} label="By" options=${PERIODS} value=${params.by} onValue=${(by) => adjust({ by })} />
    <//>
    <${Loaded} from=${useData("trend", { ...filtersOf(params), of, by: params.by })}>
      ${(trend) =>
        trend.series.length && (trend.periods.length || trend.of === "themes")
          ? html`
              <div class="grid trends">
                ${trend.series.map((series) => html`<${Series} ...${{ trend, series }} />`)}
              </div>
              ${of === "themes" && html`<div>${adding}</div>`}
            `
          : html`
              <${Empty} icon="trending-up" title="Nothing to chart" text=${nothing}>${of === "themes" && adding}<//>
            `}
    <//>
  `;
}

function Series({ trend, series }) {
  const [unit, peak] = [trend.unit.slice(0, -1), Math.max(...series.counts, 1)];
  const name = trend.of === "events" && !series.words ? title(series.name) : capital(series.name);
  const behind = (period) => {
    const last =
      trend.by === "week" && period ? new Date(Date.parse(period) + 6 * 86_400_000).toISOString().slice(0, 10) : period;
    const entity_name = series.where.entity && trend.of === "mentions" ? series.name : null;
    return href("explore/search", {
      ...filtersOf(series.where),
      entity_name,
      words: series.words,
      ...(period && { since: period, until: last }),
    });
  };
  const remove = () => act(() => call("DELETE", "themes", { name: series.name }));
  return html`
    <article class="card stack tight" style=${tint(series.name)}>
      <div class="row">
        <a class="spring" href=${behind()}><strong>${name}</strong></a>
        <small>${count(series.total, unit)}</small>
        ${trend.of === "themes" &&
        html`<${Button} small kind="ghost" icon="trash-2" name=${`Delete the theme ${name}`} onClick=${remove} />`}
      </div>
      <div class="spark">
        ${series.counts.map((value, at) => {
          const wording = `${day(trend.periods[at])}: ${count(value, unit)}`;
          return value
            ? html`
                <a href=${behind(trend.periods[at])} title=${wording} aria-label=${wording}>
                  <i style=${{ height: `${(100 * value) / peak}%` }} />
                </a>
              `
            : html`<span />`;
        })}
      </div>
      <small class="axis">
        <span>${day(trend.periods[0])}</span>
        <span>${series.counts.some(Boolean) ? `Peak: ${number(peak)} a ${trend.by}` : "None in these dates"}</span>
        <span>${day(trend.periods.at(-1))}</span>
      </small>
    </article>
  `;
}

function NewTheme({ onClose }) {
  const [name, setName] = useState("");
  const [words, setWords] = useState([]);
  return html`
    <${Dialog}
      title="New theme"
      submit="Add theme"
      disabled=${!name.trim()}
      onSubmit=${() => post("themes", { name, words })}
      onClose=${onClose}
    >
      <${Field} label="Name" value=${name} onValue=${setName} />
      <${ChipsField}
        label="Words and phrases"
        placeholder="Type one, then Enter"
        hint="A document has the theme if it has any of them."
        values=${words}
        onValue=${setWords}
      />
    <//>
  `;
}
