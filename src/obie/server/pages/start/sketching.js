// A first ontology, typed into a form.
import { post } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { ChipsField } from "../parts/chips.js";
import { Button, Field, Select } from "../parts/controls.js";
import { Dialog } from "../parts/dialog.js";

const VALUES = [
  ["date", "A date"],
  ["money", "An amount of money"],
  ["integer", "A count"],
];
const newEvent = () => ({ name: "", roles: [{ name: "", range: "" }] });
const replaced = (list, at, changes) => list.with(at, { ...list[at], ...changes });

export function Sketching({ onClose, onDone }) {
  const [things, setThings] = useState(["Person", "Organization", "Place"]);
  const [events, setEvents] = useState([newEvent()]);
  const save = async () => {
    const named = (list) => list.filter((item) => item.name.trim());
    if (events.some((event) => !event.name.trim() && named(event.roles).length)) {
      throw { faults: [{ message: "An event has details but no name. Name it, or remove it." }] };
    }
    const roles = (event) => Object.fromEntries(named(event.roles).map((role) => [role.name, role.range]));
    await post("ontology/sketch", {
      classes: things,
      events: named(events).map((event) => ({ name: event.name, roles: roles(event) })),
    });
    onDone("Your ontology is ready.");
  };
  return html`
    <${Dialog}
      isWide
      title="Sketch an ontology"
      lead="Start small. You can add to it at any time."
      submit="Create ontology"
      onSubmit=${save}
      onClose=${onClose}
    >
      <${ChipsField}
        label="Kinds of things"
        values=${things}
        onValue=${setThings}
        hint="Such as Ship, Drug or Building. Press Enter after each. People, organisations and places are found with no teaching."
      />
      ${events.map(
        (event, at) => html`
          <${EventForm}
            ...${{ event, things }}
            onChange=${(changes) => setEvents(replaced(events, at, changes))}
            onRemove=${() => setEvents(events.toSpliced(at, 1))}
          />
        `,
      )}
      <div><${Button} small icon="plus" onClick=${() => setEvents([...events, newEvent()])}>Add an event<//></div>
    <//>
  `;
}

function EventForm({ event, things, onChange, onRemove }) {
  const ranges = [["", "Anything"], ...things.map((thing) => [thing, thing]), ...VALUES];
  const setRole = (at, changes) => onChange({ roles: replaced(event.roles, at, changes) });
  return html`
    <fieldset class="event-form">
      <legend class="unseen">An event</legend>
      <div class="event-name">
        <${Field}
          label="Event"
          placeholder="Such as Fire, Recall or Collision"
          value=${event.name}
          onValue=${(name) => onChange({ name })}
        />
        <${Button} kind="ghost" icon="trash-2" name="Remove this event" onClick=${onRemove} />
      </div>
      <small>What do you want to know about each one? These become the columns of your table.</small>
      ${event.roles.map(
        (role, at) => html`
          <div class="event-role">
            <input
              aria-label="Detail"
              placeholder="Such as victim, site or cost"
              value=${role.name}
              onInput=${(e) => setRole(at, { name: e.target.value })}
            />
            <span class="quiet">is</span>
            <${Select}
              bare
              label="Its kind"
              options=${ranges}
              value=${role.range}
              onValue=${(range) => setRole(at, { range })}
            />
          </div>
        `,
      )}
      <div>
        <${Button}
          small
          kind="ghost"
          icon="plus"
          onClick=${() => onChange({ roles: [...event.roles, ...newEvent().roles] })}
        >
          Add a detail
        <//>
      </div>
    </fieldset>
  `;
}
