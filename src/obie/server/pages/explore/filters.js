// The filters that several views share. They are kept in the address.
import { classes, html, useState } from "../lib/html.js";
import { adjust, href, route } from "../lib/routes.js";
import { title } from "../lib/words.js";
import { Button, Empty, Field, SearchBox, Select } from "../parts/controls.js";
import { Picker, profiles, terms } from "../parts/picker.js";

const KEYS = ["type", "entity", "place", "since", "until", "least_confidence"];
const CONFIDENCES = [
  ["", "Any"],
  ["0.5", "50% or more"],
  ["0.7", "70% or more"],
  ["0.9", "90% or more"],
  ["1", "Confirmed"],
];

export const filtersOf = (params) => Object.fromEntries(KEYS.map((key) => [key, params[key]]));
const isFiltered = (params) => [...KEYS, "words"].some((key) => params[key]);

export function Filters({ params, search, kinds = ["event"], children }) {
  const [isOpen, setOpen] = useState(false);
  const named = (key, label, source, placeholder) => html`
    <${Picker}
      ...${{ label, source, placeholder }}
      shown=${params[`${key}_name`] ?? params[key]}
      onPick=${(option) => adjust({ [key]: option.value, [`${key}_name`]: option.label })}
      onClear=${() => adjust({ [key]: null, [`${key}_name`]: null })}
    />
  `;
  const date = (key, label) => html`
    <${Field}
      key=${params[key]}
      label=${label}
      placeholder="YYYY-MM"
      title="A year, a month or a day, as 2025-03-14"
      defaultValue=${params[key] ?? ""}
      onChange=${(event) => adjust({ [key]: event.target.value.trim() })}
    />
  `;
  const count = KEYS.filter((key) => params[key]).length;
  return html`
    <div class=${classes("filters", isOpen && "open")}>
      ${search && html`<${SearchBox} label=${search} value=${params.words} onValue=${(words) => adjust({ words })} />`}
      ${children}
      <span class="narrow-only">
        <${Button} aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>Filters${count > 0 && ` (${count})`}<//>
      </span>
      <${Picker}
        label="Type"
        placeholder="Any"
        shown=${title(params.type)}
        source=${terms(...kinds)}
        onPick=${({ value }) => adjust({ type: value })}
        onClear=${() => adjust({ type: null })}
      />
      ${named("entity", "Involving", profiles(), "Anyone")} ${named(
        "place",
        "Place",
        profiles((thing) => thing.place || /place|town|city|countr|region|location/i.test(thing.type)),
        "Anywhere",
      )}
      ${date("since", "From")} ${date("until", "To")}
      <${Select}
        label="Confidence"
        options=${CONFIDENCES}
        value=${params.least_confidence}
        onValue=${(value) => adjust({ least_confidence: value })}
      />
    </div>
  `;
}

export const NoMatch = ({ params, what }) =>
  isFiltered(params)
    ? html`
        <${Empty} icon="search" title=${`No ${what} match`} text="Try fewer words or wider filters.">
          <${Button} to=${href(route().path)}>Clear the filters<//>
        <//>
      `
    : html`
        <${Empty}
          icon="sparkles"
          title=${`No ${what} were found`}
          text="Give each event a few example words, or answer some questions, and then update the facts."
        >
          <${Button} kind="primary" to=${href("start")}>Give example words<//>
          <${Button} to=${href("teach")}>Answer questions<//>
        <//>
      `;
