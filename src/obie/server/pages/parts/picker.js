// Choosing one of very many things by typing part of its name.
import { get } from "../lib/api.js";
import { classes, html, useEffect, useId, useRef, useState } from "../lib/html.js";
import { capital, count, title } from "../lib/words.js";
import { Icon } from "./controls.js";

const SHOWN = 30;
const DATATYPES = {
  date: "A date",
  money: "An amount of money",
  integer: "A count",
  number: "A number",
  text: "Any words",
};

/** `source` gives the options for some words. With `isList` they always show; otherwise they drop down. */
export function Picker({ label, shown = "", source, onPick, onClear, isList, placeholder = "Type to search", bare }) {
  const id = useId();
  const list = useRef(null);
  const [words, setWords] = useState(isList ? "" : null);
  const [{ options, wordsOfOptions }, setFound] = useState({ options: [] });
  const [at, setAt] = useState(0);
  const isOpen = words !== null;
  useEffect(() => {
    let isWanted = isOpen;
    const show = (found) => {
      if (isWanted) {
        setFound({ options: found, wordsOfOptions: words });
        setAt(0);
      }
    };
    if (isOpen) Promise.resolve(source(words)).then(show, () => show([]));
    return () => (isWanted = false);
  }, [words]);
  useEffect(() => {
    list.current?.children[at]?.scrollIntoView({ block: "nearest" });
  }, [at]);
  const pick = (option) => {
    if (option) {
      if (!isList) setWords(null);
      onPick(option);
    }
  };
  const onKeyDown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step || (isOpen && event.key === "Enter") || (isOpen && !isList && event.key === "Escape")) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (step) isOpen ? setAt(Math.min(Math.max(at + step, 0), options.length - 1)) : setWords("");
    // She may press Enter before the options for her last letter have come.
    if (event.key === "Enter" && isOpen) pick(wordsOfOptions === words ? options[at] : (await source(words))[0]);
    if (event.key === "Escape" && !isList) setWords(null);
  };
  return html`
    <div class=${classes("field picker", isList && "open-list")}>
      <label for=${id} class=${bare && "unseen"}>${label}</label>
      <div class="picker-box">
        <input
          id=${id}
          role="combobox"
          autocomplete="off"
          aria-expanded=${isOpen}
          aria-controls=${`${id}-list`}
          aria-activedescendant=${isOpen && options[at] ? `${id}-${at}` : null}
          placeholder=${shown || placeholder}
          value=${words ?? shown}
          onKeyDown=${onKeyDown}
          onFocus=${(event) => event.target.select()}
          onClick=${() => isOpen || setWords("")}
          onInput=${(event) => setWords(event.target.value)}
          onBlur=${() => isList || setWords(null)}
        />
        ${shown && onClear
          ? html`<button type="button" aria-label=${`Clear ${label}`} onClick=${onClear}><${Icon} name="x" /></button>`
          : html`<${Icon} name=${isList ? "search" : "chevron-down"} />`}
      </div>
      ${isOpen &&
      html`
        <ul
          ref=${list}
          id=${`${id}-list`}
          role="listbox"
          aria-label=${`Options for ${label}`}
          onMouseDown=${(event) => event.preventDefault()}
        >
          ${options.map(
            (option, n) => html`
              <li id=${`${id}-${n}`} role="option" aria-selected=${n === at} onClick=${() => pick(option)}>
                <span>${option.label}</span>
                <small>${option.hint}</small>
              </li>
            `,
          )}
          ${!options.length && wordsOfOptions === words && html`<li class="quiet">Nothing has that name.</li>`}
        </ul>
      `}
    </div>
  `;
}

export const among = (options) => (words) =>
  options.filter((option) => option.label.toLowerCase().includes(words.trim().toLowerCase()));

/** The ontology's terms of some kinds. The kind "datatype" adds dates, amounts and the like. */
export const terms =
  (...kinds) =>
  async (words) => {
    const { items } = await get("terms", { words, kind: kinds.filter((kind) => kind !== "datatype"), limit: SHOWN });
    const values = Object.entries(kinds.includes("datatype") ? DATATYPES : {}).map(([value, label]) => ({
      value,
      label,
    }));
    const hint = (node) => (node.parent ? title(node.parent) : kinds.length > 1 ? capital(node.kind) : "");
    const found = items.map((node) => ({
      value: node.name,
      label: capital(node.label),
      hint: hint(node),
      kind: node.kind,
    }));
    return [...found, ...among(values)(words)];
  };

export const rangeTitle = (name) => DATATYPES[name] ?? title(name);

export const profiles =
  (isWanted = () => true) =>
  async (name) =>
    (await get("profiles", { name, limit: 5 * SHOWN })).items
      .filter(isWanted)
      .slice(0, SHOWN)
      .map((thing) => ({
        value: thing.id,
        label: thing.name,
        hint: [title(thing.type), count(thing.documents, "document")].filter(Boolean).join(" · "),
      }));

/** The roles of an event, as options. */
export const roles = (event) => async (words) => {
  const { links } = await get("term", { name: event });
  return among(links.map((link) => ({ value: link.name, label: capital(link.label) })))(words);
};
