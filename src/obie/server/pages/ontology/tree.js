// The hierarchy. Only the branches that are open are fetched, a page at a time.
import { html, useEffect, useRef, useState } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { href, route } from "../lib/routes.js";
import { capital, number, tint, title } from "../lib/words.js";
import { Icon, Loaded, Pager } from "../parts/controls.js";

const PAGE = 100;
const GROUPS = { class: "Classes", event: "Events", relation: "Relations" };
export const isProperty = (term) => term.kind === "relation" || term.kind === "role";
export const termAt = (name, property) => href("ontology", { name, property });

function Link({ node, children }) {
  const { params } = route();
  const isChosen = params.name === node.name && Boolean(params.property) === isProperty(node);
  const link = useRef(null);
  useEffect(() => {
    if (isChosen) link.current.scrollIntoView({ block: "nearest" });
  }, [isChosen]);
  return html`
    <a ref=${link} class="node" href=${termAt(node.name, isProperty(node))} aria-current=${isChosen}>
      <i class="dot" style=${tint(node.name)} />
      <span>${capital(node.label)}</span>
      ${children}
    </a>
  `;
}

export const Tree = ({ path }) =>
  Object.entries(GROUPS).map(
    ([kind, name]) => html`
      <section class="tree">
        <h3>${name}</h3>
        <${Branch} kind=${kind} path=${path} />
      </section>
    `,
  );

function Branch({ kind, parent, path, known }) {
  const [offset, setOffset] = useState(0);
  const fetched = useData(!known?.length && "tree", { kind, parent, offset, limit: PAGE });
  const data = known?.length ? { items: known, total: known.length } : fetched.data;
  if (!data) return null;
  if (!data.total) return html`<p class="quiet none">None yet</p>`;
  return html`
    <ul>
      ${data.items.map((node) => html`<${Twig} key=${node.name} ...${{ node, kind, path }} />`)}
    </ul>
    <${Pager} page=${data} offset=${offset} size=${PAGE} onOffset=${setOffset} />
  `;
}

function Twig({ node, kind, path }) {
  const [isOpen, setOpen] = useState(node.below.length > 0);
  const isOnPath = path.includes(node.name);
  useEffect(() => {
    if (isOnPath) setOpen(true);
  }, [isOnPath]);
  return html`
    <li>
      <div class="twig">
        ${node.children
          ? html`
              <button
                aria-label=${`Classes under ${node.label}`}
                aria-expanded=${isOpen}
                onClick=${() => setOpen(!isOpen)}
              >
                <${Icon} name=${isOpen ? "chevron-down" : "chevron-right"} />
              </button>
            `
          : html`<span />`}
        <${Link} node=${node}>
          ${node.children > 0 && html`<small>${number(node.children)}</small>`}
        <//>
      </div>
      ${isOpen && node.children > 0 && html`<${Branch} kind=${kind} parent=${node.name} known=${node.below} path=${path} />`}
    </li>
  `;
}

export function Found({ words }) {
  const [offset, setOffset] = useState(0);
  useEffect(() => setOffset(0), [words]);
  return html`
    <${Loaded} from=${useData("terms", { words, offset, limit: PAGE })}>
      ${(page) => html`
        <ul class="tree">
          ${page.items.map(
            (node) => html`
              <li>
                <${Link} node=${node}><small>${node.parent ? title(node.parent) : capital(node.kind)}</small><//>
              </li>
            `,
          )}
          ${!page.total && html`<li class="quiet none">No term has those words.</li>`}
        </ul>
        <${Pager} page=${page} offset=${offset} size=${PAGE} onOffset=${setOffset} />
      `}
    <//>
  `;
}
