// Places on outlines of the countries, which are shipped, so that no map server learns what she looks at.
import { get } from "../lib/api.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { adjust, href } from "../lib/routes.js";
import { act, store } from "../lib/store.js";
import { count, number } from "../lib/words.js";
import { Button, Empty, Loaded, Select } from "../parts/controls.js";
import { Filters, filtersOf } from "./filters.js";
import { showIncident } from "./incidents.js";

const SUBJECTS = [
  ["incidents", "Incidents"],
  ["names", "All named places"],
];
const COUNTRIES = new Intl.DisplayNames("en", { type: "region" });
const keyOf = ({ place }) => `${place.latitude} ${place.longitude}`;
let outlines;

export function Places({ params }) {
  const ofIncidents = useData("map", { ...filtersOf(params), words: params.words });
  const isBare = ofIncidents.data?.length < 3 && !Object.values(filtersOf(params)).some(Boolean) && !params.words;
  const ofNames = params.kind ? params.kind === "names" : isBare;
  const named = useData(ofNames && "map", { of_names: true });
  const choice = html`
    <${Select}
      label="Show"
      options=${SUBJECTS}
      value=${ofNames ? "names" : "incidents"}
      onValue=${(kind) => adjust({ kind })}
    />
  `;
  return html`
    ${ofNames ? html`<div class="row">${choice}</div>` : html`<${Filters} params=${params}>${choice}<//>`}
    <${Loaded} from=${ofNames ? named : ofIncidents}>
      ${(spots) =>
        spots.length
          ? html`<${Atlas} key=${spots.map(keyOf).join()} spots=${spots} noun=${ofNames ? "document" : "incident"} />`
          : html`<${NoPlaces} />`}
    <//>
  `;
}

function NoPlaces() {
  const { has_places, has_gazetteer } = store.status.overview;
  const text = !has_places
    ? "The ontology has no class of places. Add a class named Place, give your events a role for it, and update the facts."
    : has_gazetteer
      ? "None was found here. Only real towns, regions and countries can be drawn."
      : 'The map needs a list of the world’s places. Whoever installed obie can add it with: pip install ".[places]"';
  return html`
    <${Empty} icon="map-pin" title="No places to show" text=${text}>
      ${!has_places && html`<${Button} to=${href("ontology")}>Edit the ontology<//>`}
    <//>
  `;
}

/** The view that holds the spots, but for a few far ones among many. `scale` is in pixels for a degree of latitude. */
function fitted(spots, [width, height]) {
  const range = (key) => {
    const values = spots
      .flatMap((spot) => Array(Math.min(spot.count, 50)).fill(spot.place[key]))
      .toSorted((a, b) => a - b);
    const spare = values.length > 50 ? Math.floor(values.length / 25) : 0;
    return [values[spare], values.at(-1 - spare)];
  };
  const [[west, east], [south, north]] = [range("longitude"), range("latitude")];
  const squeeze = Math.cos((Math.min(Math.abs(north + south) / 2, 55) * Math.PI) / 180);
  const scale = 0.8 * Math.min(width / squeeze / Math.max(east - west, 12), height / Math.max(north - south, 12));
  return { x: (west + east) / 2, y: -(south + north) / 2, scale, squeeze };
}

function Atlas({ spots, noun }) {
  const frame = useRef(null);
  const [countries, setCountries] = useState([]);
  const [size, setSize] = useState([600, 400]);
  const [moved, setView] = useState(null);
  const [chosen, choose] = useState(null);
  useEffect(() => {
    (outlines ??= fetch("pages/vendor/countries.json").then((response) => response.json())).then(setCountries);
  }, []);
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([{ contentRect: box }]) => setSize([box.width, box.height]));
    sizes.observe(frame.current);
    return () => sizes.disconnect();
  }, []);
  const view = moved ?? fitted(spots, size);
  const [across, down] = [view.scale * view.squeeze, view.scale];
  const [left, top] = [size[0] / 2 - view.x * across, size[1] / 2 - view.y * down];
  const zoom = (factor) => setView({ ...view, scale: Math.min(Math.max(view.scale * factor, 1), 400) });
  const drag = (event) =>
    event.buttons && setView({ ...view, x: view.x - event.movementX / across, y: view.y - event.movementY / down });
  const labelled = [];
  const drawn = spots.map((spot) => {
    const x = left + spot.place.longitude * across;
    const y = top - spot.place.latitude * down;
    const radius = 3 + (spots.length > 60 ? 9 : 15) * Math.sqrt(spot.count / Math.max(spots[0].count, 8));
    const hasRoom = !labelled.some(([a, b]) => Math.abs(a - x) < 95 && Math.abs(b - y) < 30) && labelled.push([x, y]);
    return { spot, x, y, radius, hasLabel: hasRoom || keyOf(spot) === chosen };
  });
  const open = (thing) => act(async () => showIncident(await get("incident", { id: thing.id })));
  const here = spots.find((spot) => keyOf(spot) === chosen);
  return html`
    <div class="canvas-page">
      <div ref=${frame} class="card flush canvas map">
        <svg
          role="img"
          aria-label="A map of the places that are listed beside it"
          onPointerMove=${drag}
          onWheel=${(event) => {
            event.preventDefault();
            zoom(Math.exp(-event.deltaY / 400));
          }}
        >
          <g transform=${`matrix(${across} 0 0 ${down} ${left} ${top})`}>
            ${countries.map(([name, path]) => html`<path d=${path}><title>${name}</title></path>`)}
          </g>
          ${drawn.map(
            ({ spot, x, y, radius }) => html`
              <circle
                class=${spot === here && "chosen"}
                cx=${x}
                cy=${y}
                r=${radius}
                onClick=${() => choose(keyOf(spot))}
              >
                <title>${spot.place.name}: ${count(spot.count, noun)}</title>
              </circle>
            `,
          )}
          ${drawn.map(
            ({ spot, x, y, radius, hasLabel }) =>
              hasLabel &&
              html`<text x=${x} y=${y - radius - 4}>${spot.place.name}</text>`,
          )}
        </svg>
        <div class="row tools">
          <${Button} small icon="plus" name="Zoom in" onClick=${() => zoom(1.6)} />
          <${Button} small icon="minus" name="Zoom out" onClick=${() => zoom(1 / 1.6)} />
          <${Button} small onClick=${() => setView(null)}>Fit<//>
        </div>
      </div>
      <aside class="card inspector" aria-label="Places">
        ${here
          ? html`
              <header class="row">
                <div class="spring">
                  <h2>${here.place.name}</h2>
                  <small>
                    ${count(here.count, noun)}${here.count > here.things.length &&
                    noun === "incident" &&
                    `; the latest ${here.things.length}`}
                  </small>
                </div>
                <${Button} small kind="ghost" icon="x" name="Back to all places" onClick=${() => choose(null)} />
              </header>
              <div class="outline">
                ${here.things.map((thing) =>
                  noun === "incident"
                    ? html`<button onClick=${() => open(thing)}><span>${thing.name}</span></button>`
                    : html`<a href=${href("explore/profiles", { id: thing.id })}>Open the profile of ${thing.name}</a>`,
                )}
              </div>
            `
          : html`
              <div class="outline">
                <h3>${count(spots.length, "place")}, by ${noun}s</h3>
                ${spots.map(
                  (spot) => html`
                    <button onClick=${() => choose(keyOf(spot))}>
                      <span>
                        ${spot.place.name} <small>
                          ${spot.place.kind !== "country" && spot.place.country && COUNTRIES.of(spot.place.country)}
                        </small>
                      </span>
                      <small>${number(spot.count)}</small>
                    </button>
                  `,
                )}
              </div>
            `}
      </aside>
    </div>
  `;
}
