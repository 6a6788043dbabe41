// Documents, by their words and their facts.
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { documentAt } from "../lib/routes.js";
import { count } from "../lib/words.js";
import { Loaded, Pager } from "../parts/controls.js";
import { Source } from "../parts/facts.js";
import { Marked } from "../parts/marked.js";
import { foundMarks } from "../read/read.js";
import { Filters, NoMatch, filtersOf } from "./filters.js";

const PAGE = 20;

export const Hits = ({ hits }) => html`
  <ul class="rows">
    ${hits.map(
      (hit) => html`
        <li class="stack tight">
          <a href=${documentAt(hit.document, hit.marks[0])}><strong>${hit.title}</strong></a>
          <${Marked} class="prose passage" span=${hit.passage} marks=${foundMarks(hit)} />
          <${Source} document=${hit.document} date=${hit.date} span=${hit.marks[0]} />
        </li>
      `,
    )}
  </ul>
`;

export function Search({ params }) {
  return html`
    <${Filters} params=${params} search="Words or “a phrase”" kinds=${["event", "relation", "class"]} />
    <${Loaded}
      from=${useData("search", { ...filtersOf(params), words: params.words, offset: params.offset, limit: PAGE })}
    >
      ${(page) =>
        page.total
          ? html`
              <div class="card flush">
                <h3 class="list-head">${count(page.total, "document")}</h3>
                <${Hits} hits=${page.items} />
                <${Pager} page=${page} offset=${params.offset} size=${PAGE} />
              </div>
            `
          : html`<${NoMatch} params=${params} what="documents" />`}
    <//>
  `;
}
