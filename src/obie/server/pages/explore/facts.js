// Every fact of every kind, as each document states it.
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { adjust } from "../lib/routes.js";
import { showEvidence } from "../lib/store.js";
import { capital, day } from "../lib/words.js";
import { Confidence, Loaded, Pager, Select, Tag } from "../parts/controls.js";
import { Stance, Wording } from "../parts/facts.js";
import { KINDS } from "../review/doubts.js";
import { Filters, NoMatch, filtersOf } from "./filters.js";

const PAGE = 50;

export const FactRows = ({ facts }) => html`
  <ul class="rows fact-rows">
    ${facts.map(
      (fact) => html`
        <li key=${fact.id}>
          <button
            onClick=${() => showEvidence(html`<${Wording} fact=${fact} />`, [fact])}
          >
            <span class="type">
              <${Tag} type=${fact.type}>${fact.action ? capital(fact.action) : fact.type ? null : "Mention"}<//>
            </span>
            <span class="spring">
              <${Wording} fact=${fact} /> <${Stance} realis=${fact.realis} />
            </span>
            <small>${capital(fact.kind)}</small>
            <time class="quiet">${day(fact.date ?? fact.document_date)}</time>
            <${Confidence} value=${fact.confidence} />
          </button>
        </li>
      `,
    )}
  </ul>
`;

export function Facts({ params }) {
  return html`
    <${Filters} params=${params} kinds=${["event", "relation", "class"]}>
      <${Select} label="Kind" options=${KINDS} value=${params.kind} onValue=${(kind) => adjust({ kind })} />
    <//>
    <${Loaded}
      from=${useData("facts", { ...filtersOf(params), kind: params.kind, offset: params.offset, limit: PAGE })}
    >
      ${(page) =>
        page.total
          ? html`
              <div class="card flush">
                <${FactRows} facts=${page.items} />
                <${Pager} page=${page} offset=${params.offset} size=${PAGE} />
              </div>
            `
          : html`<${NoMatch} params=${params} what="facts" />`}
    <//>
  `;
}
