// A list of words that she adds to by typing.
import { post } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { act } from "../lib/store.js";
import { Icon } from "./controls.js";

export const Chip = ({ children, onRemove, verb = "Remove" }) => html`
  <span class="chip">
    ${children}
    ${onRemove &&
    html`
      <button type="button" aria-label=${`${verb} ${children}`} title=${verb} onClick=${onRemove}>
        <${Icon} name="x" />
      </button>
    `}
  </span>
`;

/** Enter adds what was typed, and so does leaving the box. Commas part several. */
export function Chips({ label, values, placeholder, onAdd, onRemove }) {
  const [typed, setTyped] = useState("");
  const add = (event) => {
    // A comma before a company's suffix is part of its name.
    const added = event.target.value.split(/[;\n]|,(?!\d|\s*(?:Inc|Ltd|LLC|Jr)\b)/).map((word) => word.trim());
    event.target.value = "";
    setTyped("");
    if (added.some(Boolean)) onAdd([...new Set(added)].filter((word) => word && !values.includes(word)));
  };
  const onKeyDown = (event) => {
    if (event.key === "Enter") {
      event.preventDefault();
      add(event);
    }
  };
  return html`
    <div class="chips" onClick=${(event) => event.currentTarget.querySelector("input").focus()}>
      ${values.map((value) => html`<${Chip} key=${value} onRemove=${() => onRemove(value)}>${value}<//>`)}
      <input
        key=""
        aria-label=${label}
        placeholder=${values.length ? "Add…" : placeholder}
        value=${typed}
        onInput=${(event) => setTyped(event.target.value)}
        onKeyDown=${onKeyDown}
        onBlur=${add}
      />
    </div>
  `;
}

/** Chips whose list is held by a form. */
export const ChipsField = ({ label, hint, values, onValue, placeholder }) => html`
  <div class="field">
    <span class="label">${label}</span>
    <${Chips}
      ...${{ label, values, placeholder }}
      onAdd=${(added) => onValue([...values, ...added])}
      onRemove=${(gone) => onValue(values.filter((value) => value !== gone))}
    />
    ${hint && html`<small>${hint}</small>`}
  </div>
`;

export const Seeds = ({ term, seeds }) => html`
  <${Chips}
    label=${`Example words for ${term.label}`}
    values=${seeds}
    placeholder=${term.kind === "class" ? "Names or nouns, then Enter" : "Words that report it, then Enter"}
    onAdd=${(terms) => act(() => post("seeds", { name: term.name, terms }))}
    onRemove=${(seed) => act(() => post("seeds", { name: term.name, terms: [seed], withdraw: true }))}
  />
`;
