// Watch lists, each with the facts that have become known since she last looked.
import { call, post } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { act } from "../lib/store.js";
import { count, title } from "../lib/words.js";
import { Chip, ChipsField } from "../parts/chips.js";
import { Button, Empty, Field, Loaded, Tag } from "../parts/controls.js";
import { Dialog, Opener } from "../parts/dialog.js";
import { Picker, terms } from "../parts/picker.js";
import { FactRows } from "./facts.js";

export function Watching() {
  const news = useData("watchlists/news").data ?? [];
  const adding = html`
    <${Opener}
      kind="primary"
      icon="plus"
      dialog=${(close) => html`<${NewList} onClose=${close} />`}
    >
      New watch list
    <//>
  `;
  return html`
    <${Loaded} from=${useData("watchlists")}>
      ${(lists) =>
        lists.length
          ? html`
              ${lists.map(
                (list) => html`
                  <${List} key=${list.name} list=${list} news=${news.find((one) => one.watchlist === list.name)} />
                `,
              )}
              <div>${adding}</div>
            `
          : html`
              <${Empty}
                icon="bell"
                title="No watch lists yet"
                text="Name the people, companies or kinds of event that you follow. When new documents bring facts about them, they show here."
              >
                ${adding}
              <//>
            `}
    <//>
  `;
}

function List({ list, news }) {
  const facts = news?.facts ?? [];
  const seen = () => act(() => post("watchlists/seen", { name: list.name, until: news.until }));
  const deleting = (close) => html`
    <${Dialog}
      isDangerous
      title=${`Delete the watch list ${list.name}?`}
      submit="Delete"
      onSubmit=${() => call("DELETE", "watchlists", { name: list.name })}
      onClose=${close}
    />
  `;
  return html`
    <section class="card flush">
      <header class="list-head row">
        <h2>${list.name}</h2>
        ${list.entities.map(
          (name) => html`<${Chip}>${name}<//>`,
        )}${list.types.map((type) => html`<${Tag} type=${type} />`)}
        <span class="spring" />
        ${facts.length > 0 &&
        html`
          <span class="badge good">${news.has_more && "Over "}${count(facts.length, "new fact")}</span>
          <${Button} small icon="check" onClick=${seen}>Mark as seen<//>
        `}
        <${Opener} small kind="ghost" icon="trash-2" name=${`Delete the watch list ${list.name}`} dialog=${deleting} />
      </header>
      ${facts.length
        ? html`<${FactRows} facts=${facts} />`
        : html`
            <p class="quiet none">
              Nothing new. Facts from the documents that you add from now on will show
              here.${list.unmatched.length > 0 && ` No document speaks of ${list.unmatched.join(" or ")} yet.`}
            </p>
          `}
    </section>
  `;
}

function NewList({ onClose }) {
  const [name, setName] = useState("");
  const [entities, setEntities] = useState([]);
  const [types, setTypes] = useState([]);
  return html`
    <${Dialog}
      title="New watch list"
      lead="Give names, kinds of fact, or both."
      submit="Start watching"
      disabled=${!name.trim()}
      onSubmit=${() => post("watchlists", { name, entities, types })}
      onClose=${onClose}
    >
      <${Field} label="Name of the list" value=${name} onValue=${setName} />
      <${ChipsField}
        label="Names to watch"
        placeholder="Type one, then Enter"
        values=${entities}
        onValue=${setEntities}
      />
      <${Picker}
        label="Kinds of fact"
        placeholder="Any kind"
        source=${terms("event", "relation", "class")}
        onPick=${({ value }) => setTypes([...new Set([...types, value])])}
      />
      <div class="row">
        ${types.map(
          (type) => html`
            <${Chip} onRemove=${() => setTypes(types.filter((other) => other !== type))}>${title(type)}<//>
          `,
        )}
      </div>
    <//>
  `;
}
