// The small parts that every page is made of.
import { worded } from "../lib/api.js";
import { classes, html, useEffect, useId, useState } from "../lib/html.js";
import { useDebounced } from "../lib/hooks.js";
import { adjust, href } from "../lib/routes.js";
import { number, percent, tint, title } from "../lib/words.js";

export const Icon = ({ name }) => html`
  <svg class="icon" aria-hidden="true"><use href=${`pages/vendor/icons.svg#${name}`} /></svg>
`;

/** With `to` it is a link. With a `name` it shows only its icon. It is disabled while its action goes on. */
export function Button({ icon, kind, small, name, to, keys, onClick, disabled, children, ...rest }) {
  const [isBusy, setBusy] = useState(false);
  const press = async (event) => {
    const work = onClick?.(event);
    if (work instanceof Promise) {
      setBusy(true);
      await work.finally(() => setBusy(false));
    }
  };
  const own = { class: classes("button", kind, small && "small", name && "square"), "aria-label": name, title: name };
  const inside = html`
    ${icon && html`<${Icon} name=${icon} />`}${children}${keys && html`<kbd aria-hidden="true">${keys}</kbd>`}
  `;
  if (to) return html`<a href=${to} ...${own} ...${rest}>${inside}</a>`;
  return html`
    <button type="button" disabled=${disabled || isBusy} onClick=${press} ...${own} ...${rest}>${inside}</button>
  `;
}

export function Field({ label, hint, multiline, onValue, ...rest }) {
  const id = useId();
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <${multiline ? "textarea" : "input"}
        id=${id}
        autocomplete="off"
        onInput=${(e) => onValue?.(e.target.value)}
        ...${rest}
      />
      ${hint && html`<small>${hint}</small>`}
    </div>
  `;
}

/** `options` are pairs of a value and its wording. */
export function Select({ label, options, value, onValue, bare }) {
  const id = useId();
  return html`
    <div class="field">
      <label for=${id} class=${bare && "unseen"}>${label}</label>
      <select id=${id} value=${value ?? ""} onChange=${(event) => onValue(event.target.value)}>
        ${options.map(([own, text]) => html`<option value=${own}>${text}</option>`)}
      </select>
    </div>
  `;
}

export const Check = ({ checked, onValue, children }) => html`
  <label class="check">
    <input type="checkbox" checked=${checked} onChange=${(event) => onValue(event.target.checked)} />
    ${children}
  </label>
`;

/** It reports its words once she pauses. */
export function SearchBox({ label, value = "", onValue, ...rest }) {
  const [typed, setTyped] = useState(value);
  const settled = useDebounced(typed);
  useEffect(() => {
    if (settled !== value) onValue(settled);
  }, [settled]);
  useEffect(() => {
    if (settled !== value) setTyped(value);
  }, [value]);
  return html`
    <div class="searchbox">
      <${Icon} name="search" />
      <input
        type="search"
        aria-label=${label}
        placeholder=${label}
        value=${typed}
        onInput=${(e) => setTyped(e.target.value)}
        ...${rest}
      />
    </div>
  `;
}

export const Tag = ({ type, children }) => html`
  <span class="tag" style=${tint(type)}>${children ?? title(type)}</span>
`;

export const Confidence = ({ value }) => html`
  <span class="confidence" title="Confidence">
    <span class="meter" aria-hidden="true"><i style=${{ width: percent(value) }} /></span>
    ${percent(value)}
  </span>
`;

export const Heading = ({ title, lead, children }) => html`
  <header class="heading">
    <div>
      <h1>${title}</h1>
      ${lead && html`<p>${lead}</p>`}
    </div>
    <div class="row">${children}</div>
  </header>
`;

export const Empty = ({ icon, title, text, children }) => html`
  <div class="empty">
    <span class="emblem"><${Icon} name=${icon} /></span>
    <h2>${title}</h2>
    <p>${text}</p>
    <div class="row">${children}</div>
  </div>
`;

export const Faults = ({ faults, lead, isMild }) =>
  faults?.length > 0 &&
  html`
    <div class=${classes("notice", isMild ? "warning" : "error")} role="alert">
      <${Icon} name="circle-alert" />
      <div>
        ${lead && html`<strong>${lead}</strong>`}${faults.map((fault) => html`<p>${worded(fault)}</p>`)}
      </div>
    </div>
  `;

/** Shows the data of `useData` or `useJob`, or its error, or that it is on its way. */
export function Loaded({ from, waiting, children }) {
  if (from.error && !from.isStale) return html`<${Faults} faults=${from.error.faults} />`;
  if (from.data === undefined)
    return (
      waiting ??
      html`
        <div class="skeleton" aria-busy="true" aria-label="Loading" role="status">
          <i />
          <i />
          <i />
        </div>
      `
    );
  return html`
    <div class=${classes("loaded", from.isStale && "stale")} aria-busy=${from.isStale}>${children(from.data)}</div>
  `;
}

export function Pager({ page, offset = 0, size, onOffset = (to) => adjust({ offset: to || null }) }) {
  const [first, last] = [Number(offset), Number(offset) + page.items.length];
  if (!first && page.total <= size) return null;
  return html`
    <nav class="pager" aria-label="Pages">
      <span>${number(first + 1)}–${number(last)} of ${page.is_capped && "over "}${number(page.total)}</span>
      <${Button}
        small
        icon="chevron-left"
        name="Previous page"
        disabled=${!first}
        onClick=${() => onOffset(Math.max(first - size, 0))}
      />
      <${Button}
        small
        icon="chevron-right"
        name="Next page"
        disabled=${first + size >= page.total}
        onClick=${() => onOffset(first + size)}
      />
    </nav>
  `;
}

/** `tabs` holds each one's title and icon, by its part of the address. */
export const Tabs = ({ page, tabs, current, params }) => html`
  <nav class="tabs" aria-label="Views">
    ${Object.entries(tabs).map(
      ([tab, own]) => html`
        <a href=${href(`${page}/${tab}`, params)} aria-current=${tab === current && "page"}>
          <${Icon} name=${own.icon} />
          ${own.title}
        </a>
      `,
    )}
  </nav>
`;

export const Section = ({ title, note, action, children }) => html`
  <section class="section">
    <header>
      <div>
        <h3>${title}</h3>
        ${note && html`<p>${note}</p>`}
      </div>
      ${action}
    </header>
    ${children}
  </section>
`;
