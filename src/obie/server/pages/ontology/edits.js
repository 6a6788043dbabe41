// The dialogs that change the ontology.
import { call, post } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { href } from "../lib/routes.js";
import { toast } from "../lib/store.js";
import { capital, title } from "../lib/words.js";
import { ChipsField } from "../parts/chips.js";
import { Field, Select } from "../parts/controls.js";
import { Dialog } from "../parts/dialog.js";
import { Picker, rangeTitle, terms } from "../parts/picker.js";
import { isProperty, termAt } from "./tree.js";

const KINDS = [
  ["class", "Class: a kind of thing"],
  ["event", "Event: something that happens"],
  ["relation", "Relation: a link between two things"],
  ["role", "Role: a detail of an event"],
];
const about = (term) => ({ name: term.name, property: isProperty(term) });

function edited(edit, said, name = edit.heir || edit.term) {
  toast([said, ...edit.remarks].join("\n"));
  location.hash = name ? termAt(name, edit.kind === "property") : href("ontology");
}

/** A picker whose value is a list of at most one name. */
const One = ({ label, names, kinds, onValue, placeholder }) => html`
  <${Picker}
    ...${{ label, placeholder }}
    shown=${names.map(rangeTitle).join(" or ")}
    source=${terms(...kinds)}
    onPick=${({ value }) => onValue([value])}
    onClear=${() => onValue([])}
  />
`;

/** `term` is the class that the new one goes under, or that has the new role or relation. */
export function Adding({ term, kind: given, onClose }) {
  const [kind, setKind] = useState(given ?? "class");
  const [name, setName] = useState("");
  const [definition, setDefinition] = useState("");
  const [owners, setOwners] = useState(term ? [term.name] : []);
  const [range, setRange] = useState([]);
  const isLink = isProperty({ kind });
  const add = async () => {
    const own = isLink ? { domain: owners, range } : { parents: owners, event: kind === "event" };
    const edit = await post("terms", { name, definition, ...own });
    edited(edit, `${capital(name)} was added.`);
  };
  const owner = { class: "A kind of", event: "A kind of", relation: "From", role: "Of the event" }[kind];
  return html`
    <${Dialog}
      title=${given ? `New ${kind}` : "New term"}
      submit="Add"
      disabled=${!name.trim() || (isLink && !owners.length)}
      onSubmit=${add}
      onClose=${onClose}
    >
      <${Field} label="Name" value=${name} onValue=${setName} />
      ${!given &&
      html`
        <${Select}
          label="What it is"
          options=${KINDS}
          value=${kind}
          onValue=${(own) => {
            setKind(own);
            setOwners([]);
          }}
        />
      `}
      <${One}
        label=${owner}
        placeholder=${isLink ? "Choose one" : "Nothing: put it at the top"}
        names=${owners}
        kinds=${[["event", "role"].includes(kind) ? "event" : "class"]}
        onValue=${setOwners}
      />
      ${isLink &&
      html`
        <${One}
          label=${kind === "role" ? "Filled by" : "To"}
          placeholder="Anything"
          names=${range}
          kinds=${["class", "datatype"]}
          onValue=${setRange}
        />
      `}
      <${Field}
        multiline
        rows="2"
        label="Definition (optional)"
        hint="A sentence helps obie to find it, and is shown with each question."
        value=${definition}
        onValue=${setDefinition}
      />
    <//>
  `;
}

export function Describing({ term, onClose }) {
  const [own, setOwn] = useState({
    name: term.name,
    label: term.label,
    definition: term.definition,
    synonyms: term.synonyms,
    range: term.range,
  });
  const field = (key) => ({ value: own[key], onValue: (value) => setOwn((last) => ({ ...last, [key]: value })) });
  const save = async () => {
    const { name, ...wording } = own;
    const changes = Object.entries(wording).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(term[key]),
    );
    let edit = changes.length && (await call("PATCH", "term", about(term), Object.fromEntries(changes)));
    if (name !== term.name) edit = await post("term/rename", { name }, about(term));
    if (edit) edited(edit, "Saved.");
  };
  return html`
    <${Dialog} title=${`Edit ${term.label}`} submit="Save" onSubmit=${save} onClose=${onClose}>
      <${Field}
        label="Name"
        hint="As exports and rules have it. What you taught follows a new name."
        ...${field("name")}
      />
      <${Field} label="Label" hint="How it is shown, and a word that stands for it in text." ...${field("label")} />
      <${Field} multiline rows="2" label="Definition" ...${field("definition")} />
      <${ChipsField}
        label="Synonyms"
        placeholder="Type one, then Enter"
        values=${own.synonyms}
        onValue=${field("synonyms").onValue}
      />
      ${isProperty(term) &&
      html`
        <${One}
          label="Filled by"
          placeholder="Anything"
          names=${own.range}
          kinds=${["class", "datatype"]}
          onValue=${field("range").onValue}
        />
      `}
    <//>
  `;
}

export function Moving({ term, onClose }) {
  const [parents, setParents] = useState(term.parents);
  const move = async () => edited(await post("term/move", { parents }, about(term)), "Moved.");
  return html`
    <${Dialog}
      title=${`Move ${term.label}`}
      lead="All that is under it goes along."
      submit="Move"
      onSubmit=${move}
      onClose=${onClose}
    >
      <${One}
        label="A kind of"
        placeholder="Nothing: put it at the top"
        names=${parents}
        kinds=${[term.kind]}
        onValue=${setParents}
      />
    <//>
  `;
}

export function Merging({ term, onClose }) {
  const [into, setInto] = useState([]);
  const merge = async () =>
    edited(await post("term/merge", { name: into[0] }, about(term)), `Merged into ${title(into[0])}.`);
  return html`
    <${Dialog}
      title=${`Merge ${term.label} into another`}
      lead="Its words, seeds, answers and rules go to the one that stays."
      submit="Merge"
      disabled=${!into.length}
      onSubmit=${merge}
      onClose=${onClose}
    >
      <${One} label="The one that stays" names=${into} kinds=${[term.kind]} onValue=${setInto} />
    <//>
  `;
}

export function Deleting({ term, onClose }) {
  const heir =
    term.parents.length === 1 &&
    `What you taught about it, and all that is under it, goes to ${title(term.parents[0])}.`;
  const remove = async () => {
    const edit = await call("DELETE", "term", about(term));
    edited(edit, `${capital(term.label)} was deleted.`, edit.heir);
  };
  return html`
    <${Dialog}
      isDangerous
      title=${`Delete ${term.label}?`}
      lead=${heir || "What you taught about it is kept, and counts again if you add it back."}
      submit="Delete"
      onSubmit=${remove}
      onClose=${onClose}
    />
  `;
}
