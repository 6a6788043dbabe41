// People, organisations, places and other named things, each with all that is said of it.
import { classes, html, useState } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { go, href } from "../lib/routes.js";
import { correct } from "../lib/store.js";
import { count, day, label, title } from "../lib/words.js";
import { Chip } from "../parts/chips.js";
import { Button, Empty, Loaded, Pager, SearchBox, Section, Tag } from "../parts/controls.js";
import { Opener } from "../parts/dialog.js";
import { Choosing, Wording } from "../parts/facts.js";
import { Picker, profiles, terms } from "../parts/picker.js";
import { Lines, Some, Value } from "./lines.js";

const PAGE = 50;

export function Profiles({ params }) {
  const [query, setQuery] = useState({});
  const narrow = (changes) => setQuery({ ...query, offset: 0, ...changes });
  const list = useData("profiles", { ...query, limit: PAGE });
  const hub = useData(!params.id && "hub");
  const id = params.id ?? hub.data?.id;
  const profile = useData(id && "profile", { id });
  return html`
    <div class=${classes("split", params.id && "has-choice")}>
      <div class="card index">
        <header class="stack tight">
          <${SearchBox} label="Find a name" value=${query.name} onValue=${(name) => narrow({ name })} />
          <${Picker}
            bare
            label="Class"
            placeholder="Any class"
            shown=${title(query.type)}
            source=${terms("class")}
            onPick=${({ value }) => narrow({ type: value })}
            onClear=${() => narrow({ type: null })}
          />
        </header>
        <div class="body">
          <${Loaded} from=${list}>
            ${(page) => html`
              ${page.items.map(
                (thing) => html`
                  <a class="entry" href=${href("explore/profiles", { id: thing.id })} aria-current=${thing.id === id}>
                    <strong>${thing.name}</strong>
                    <small>
                      ${[title(thing.type), count(thing.documents, "document")].filter(Boolean).join(" · ")}
                    </small>
                  </a>
                `,
              )}
              <${Pager} page=${page} offset=${query.offset} size=${PAGE} onOffset=${(offset) => narrow({ offset })} />
            `}
          <//>
        </div>
      </div>
      <div class="card dossier">
        <div class="narrow-only">
          <${Button} small kind="ghost" icon="arrow-left" to=${href("explore/profiles")}>All profiles<//>
        </div>
        ${id
          ? html`
              <${Loaded} from=${profile}>
                ${(own) => html`<${Profile} key=${own.id} profile=${own} />`}
              <//>
            `
          : hub.data === null &&
            html`
              <${Empty}
                icon="users"
                title="No profile here"
                text="Each named person, organisation, place or thing that obie finds gets a profile."
              />
            `}
      </div>
    </div>
  `;
}

function Profile({ profile }) {
  const { id, name, place } = profile;
  const others = profiles((thing) => thing.id !== id);
  const merge = async (other) =>
    (await correct("merge", { one: id, other: other.value }, `Merged with ${other.label}.`)) &&
    go("explore/profiles", { id });
  const merging = (close) => html`
    <${Choosing}
      title=${`What else is ${name}?`}
      lead="The two become one profile."
      label="The other profile"
      source=${others}
      onPick=${merge}
      onClose=${close}
    />
  `;
  const split = (other) => correct("split", { thing: id, names: [other] }, `${other} is now a profile of its own.`);
  const events = [...profile.timeline.toReversed(), ...profile.events.filter((line) => !line.date)];
  const values = (lines, each) => html`<p><${Some} items=${lines} first=${12} each=${each} /></p>`;
  return html`
    <header class="stack tight">
      <div class="row">
        <h1>${name}</h1>
        ${profile.type && html`<${Tag} type=${profile.type} />`}
      </div>
      <p class="quiet">
        ${[
          place && [place.region, place.country].filter(Boolean).join(", "),
          `In ${count(profile.documents, "document")}`,
        ]
          .filter(Boolean)
          .join(" · ")}
      </p>
      <div class="row actions">
        <${Button} small icon="waypoints" to=${href("explore/graph", { id })}>Graph<//>
        <${Button} small icon="quote" to=${href("explore/facts", { entity: id, entity_name: name })}>All its facts<//>
        <${Button} small icon="file-text" to=${href("explore/search", { entity: id, entity_name: name })}>Documents<//>
        <${Opener} small icon="git-merge" dialog=${merging}>Merge<//>
      </div>
    </header>
    ${profile.names.length > 0 &&
    html`
      <${Section} title="Also called">
        <div class="row">
          <${Some}
            items=${profile.names}
            first=${10}
            each=${(other) => html`<${Chip} verb="Split off" onRemove=${() => split(other)}>${other}<//>`}
          />
        </div>
      <//>
    `}
    ${profile.descriptors.length > 0 &&
    html`
      <${Section} title="Described as">
        ${values(profile.descriptors, (line) => html`<${Value} line=${line} />`)}
      <//>
    `}
    ${profile.attributes.length + profile.relations.length > 0 &&
    html`
      <${Section} title="Details and relations"><${Lines} lines=${[...profile.attributes, ...profile.relations]} /><//>
    `}
    ${events.length > 0 &&
    html`
      <${Section} title="Events" note=${!profile.is_whole && "These are the latest. “All its facts” has the rest."}>
        <div class="happenings">
          <${Some}
            items=${events}
            first=${10}
            each=${(line) => html`
              <div>
                <time class="quiet">${day(line.date) || "Undated"}</time>
                <span>
                  <${Value} line=${line}><${Wording} fact=${line.facts[0]} /><//> <small>as ${label(line.role)}</small>
                </span>
              </div>
            `}
          />
        </div>
      <//>
    `}
    ${profile.mentions.length > 0 &&
    html`
      <${Section} title="Mentions">
        ${values(profile.mentions, (line) => html`<${Value} line=${line}>${line.text} (${line.facts.length})<//>`)}
      <//>
    `}
  `;
}
