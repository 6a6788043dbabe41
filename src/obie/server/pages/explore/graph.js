// Who is linked to whom, grown one node at a time. The list beside it does all that the drawing does.
import { html, useEffect, useRef, useState } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { adjust, href } from "../lib/routes.js";
import { showEvidence } from "../lib/store.js";
import { count, label, title } from "../lib/words.js";
import { Button, Empty, Loaded, Tag } from "../parts/controls.js";
import { Picker, profiles } from "../parts/picker.js";
import { drawing } from "./drawing.js";
import { Paths } from "./paths.js";

const AT_ONCE = 12;

export function Graph({ params }) {
  const first = useData(!params.id && "hub");
  const given = useData(params.id && "profile", { id: params.id });
  return html`
    <div class="row graph-head">
      <${Picker}
        bare
        label="Start from"
        placeholder="Start from another name"
        source=${profiles()}
        onPick=${({ value }) => adjust({ id: value })}
      />
      <${Picker}
        bare
        label="Find links to"
        placeholder="Find its links to…"
        shown=${params.other_name}
        source=${profiles()}
        onPick=${({ value, label }) => adjust({ other: value, other_name: label })}
        onClear=${() => adjust({ other: null, other_name: null })}
      />
      <span class="quiet">
        ${params.other
          ? "Click a step to see its evidence."
          : "Click a name to add its links, or a line for its evidence."}
      </span>
    </div>
    <${Loaded} from=${params.id ? given : first}>
      ${(start) => {
        if (start && params.other) return html`<${Paths} one=${start.id} other=${params.other} />`;
        return start
          ? html`<${Network} key=${start.id} start=${start} />`
          : html`
              <${Empty}
                icon="waypoints"
                title="Nothing to draw"
                text="The graph links named people, organisations and places, and none was found."
              />
            `;
      }}
    <//>
  `;
}

function Network({ start }) {
  const frame = useRef(null);
  const [graph, setGraph] = useState(null);
  const [chosen, choose] = useState(start);
  const [limit, setLimit] = useState(AT_ONCE);
  const links = useData("neighbours", { id: chosen.id, limit });
  const pick = (thing) => {
    choose(thing);
    setLimit(AT_ONCE);
  };
  const show = (from, link) =>
    showEvidence(`${from.name} and ${link.thing.name}`, link.facts, { lead: title(link.type) });
  useEffect(() => {
    const made = drawing(frame.current, start, { onNode: pick, onEdge: show });
    made.then(setGraph);
    return () => made.then((own) => own.destroy());
  }, []);
  useEffect(() => {
    if (graph && links.data && !links.isStale) graph.expand(chosen, links.data.items);
  }, [graph, links.data]);
  useEffect(() => graph?.recolour(), [document.documentElement.dataset.theme]);
  return html`
    <div class="canvas-page">
      <div class="card flush canvas">
        <div ref=${frame} class="network" role="img" aria-label="A drawing of the links that are listed beside it" />
        <div class="row tools"><${Button} small onClick=${() => graph?.fit()}>Fit<//></div>
      </div>
      <aside class="card inspector" aria-label="Links">
        <div class="stack tight">
          <h2>${chosen.name}</h2>
          <div class="row">
            ${chosen.type && html`<${Tag} type=${chosen.type} />`}
            <a href=${href("explore/profiles", { id: chosen.id })}>Open the profile</a>
          </div>
        </div>
        <${Loaded} from=${links}>
          ${(page) => html`
            <ul class="parts">
              ${page.items.map(
                (link) => html`
                  <li>
                    <button class="spring" onClick=${() => pick(link.thing)}>
                      ${link.thing.name}
                      <small>
                        ${title(link.type)}${!["subject", "object"].includes(link.role) && `, as ${label(link.role)}`}
                      </small>
                    </button>
                    <${Button}
                      small
                      kind="ghost"
                      icon="quote"
                      aria-label=${`Evidence for ${link.thing.name}`}
                      title=${count(link.facts.length, "fact")}
                      onClick=${() => show(chosen, link)}
                    >
                      ${link.facts.length}
                    <//>
                  </li>
                `,
              )}
            </ul>
            ${!page.total && html`<p class="quiet">No fact links it to anything else.</p>`}
            ${page.total > limit &&
            html`
              <${Button} onClick=${() => setLimit(Math.min(limit + AT_ONCE, 500))}>
                Add more of its ${page.total} links
              <//>
            `}
          `}
        <//>
      </aside>
    </div>
  `;
}
