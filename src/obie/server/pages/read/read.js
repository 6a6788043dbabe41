// The documents, and one of them with all that was found in it.
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { adjust, href } from "../lib/routes.js";
import { store } from "../lib/store.js";
import { count, day } from "../lib/words.js";
import { Button, Empty, Heading, Loaded, Pager, SearchBox } from "../parts/controls.js";
import { Marked } from "../parts/marked.js";
import { NeedsDocuments } from "../parts/needs.js";
import { Reading } from "./reading.js";

const PAGE = 25;
export const foundMarks = (hit) => hit.marks.map((mark) => ({ ...mark, style: "found" }));

export function Read({ params }) {
  const stretch = useData(params.id && "document", { id: params.id, at: params.at });
  if (params.id) {
    return html`
      <${Loaded} from=${stretch}>
        ${(own) => html`
          <${Reading}
            key=${`${own.document.id} ${own.span.start} ${params.at} ${params.fact}`}
            stretch=${own}
            params=${params}
          />
        `}
      <//>
    `;
  }
  return html`
    <${Heading}
      title="Read"
      lead=${`${count(store.status.overview.documents, "document")}. Open one to see and correct what was found in it.`}
    >
      <${Button} icon="plus" to=${href("start")}>Add documents<//>
    <//>
    <${NeedsDocuments} purpose="read them here">
      <${SearchBox} label="Search the documents" value=${params.words} onValue=${(words) => adjust({ words })} />
      <${Documents} key=${Boolean(params.words?.trim())} words=${params.words?.trim()} offset=${params.offset} />
    <//>
  `;
}

function Documents({ words, offset }) {
  const found = useData(words ? "search" : "documents", { words, offset, limit: PAGE });
  return html`
    <${Loaded} from=${found}>
      ${(page) =>
        page.total
          ? html`
              <div class="card flush">
                <ul class="rows documents">
                  ${page.items.map((one) => html`<${Line} id=${one.document} ...${one} />`)}
                </ul>
                <${Pager} page=${page} offset=${offset} size=${PAGE} />
              </div>
            `
          : html`
              <${Empty}
                icon="search"
                title="No document has those words"
                text="Try fewer words, or another spelling."
              />
            `}
    <//>
  `;
}

const Line = (one) => html`
  <li>
    <a href=${href("read", { id: one.id, at: one.marks?.[0]?.start, to: one.marks?.[0]?.end })}>
      <span class="spring">
        <strong>${one.title || one.id}</strong>
        ${one.passage && html`<${Marked} class="prose" span=${one.passage} marks=${foundMarks(one)} />`}
        <small>${one.id}</small>
      </span>
      ${one.is_read === false && html`<span class="badge">Not read yet</span>`}
      <time class="quiet">${day(one.date)}</time>
    </a>
  </li>
`;
