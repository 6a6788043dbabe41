// What most needs a person's eye, what people said, and getting the facts out.
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { store, undo, update } from "../lib/store.js";
import { capital, count } from "../lib/words.js";
import { Changes } from "../parts/changes.js";
import { Button, Empty, Heading, Loaded, Pager, Section, Tabs } from "../parts/controls.js";
import { Source } from "../parts/facts.js";
import { NeedsFacts, isUpdating } from "../parts/needs.js";
import { DoubtfulFacts, DoubtfulMerges } from "./doubts.js";
import { Export } from "./export.js";
import { Query } from "./query.js";

const PAGE = 30;
const TABS = {
  facts: { title: "Doubtful facts", icon: "circle-help", view: DoubtfulFacts },
  merges: { title: "Doubtful merges", icon: "git-merge", view: DoubtfulMerges },
  changes: { title: "Latest changes", icon: "refresh-cw", view: LatestChanges },
  history: { title: "History", icon: "history", view: History },
  export: { title: "Export", icon: "download", view: Export },
  query: { title: "SPARQL", icon: "braces", view: Query },
};

export function Review({ tab, params }) {
  const current = Object.hasOwn(TABS, tab) ? tab : "facts";
  const { corrections } = store.status.overview;
  const view = html`<${TABS[current].view} params=${params} />`;
  return html`
    <${Heading} title="Review" lead="Check what obie is least sure of, then take the facts away.">
      ${corrections > 0 &&
      html`
        <${Button}
          icon="sparkles"
          disabled=${isUpdating()}
          title="They hold already. This reads all documents again with what they teach."
          onClick=${update}
        >
          Learn from ${count(corrections, "correction")}
        <//>
      `}
    <//>
    <${Tabs} page="review" tabs=${TABS} current=${current} />
    ${current === "history" ? view : html`<${NeedsFacts} purpose="review their facts">${view}<//>`}
  `;
}

function LatestChanges({ params }) {
  return html`
    <${Loaded} from=${useData("changes", { offset: params.offset, limit: PAGE })}>
      ${(page) =>
        page.total
          ? html`
              <div class="card flush">
                <${Changes} items=${page.items} />
                <${Pager} page=${page} offset=${params.offset} size=${PAGE} />
              </div>
            `
          : html`
              <${Empty}
                icon="refresh-cw"
                title="No changes to show"
                text="After you teach, add a rule or edit the ontology and then update the facts, this shows what that changed."
              />
            `}
    <//>
  `;
}

const Entries = ({ entries }) => html`
  <ul class="rows history">
    ${entries.map(
      (entry) => html`
        <li key=${entry.number}>
          <span class="kind"><span class="badge">${capital(entry.kind)}</span></span>
          <span class="spring">
            <${entry.is_undone ? "del" : "span"}>${capital(entry.text)}<//>
            <span class="row">
              <small>
                ${entry.author} · ${new Date(entry.time).toLocaleString("en-GB", {
                  dateStyle: "medium",
                  timeStyle: "short",
                })}
              </small>
              ${entry.document && html`<${Source} document=${entry.document} />`}
            </span>
          </span>
          ${entry.is_undone
            ? html`<span class="badge">Undone</span>`
            : entry.can_be_undone &&
              html`<${Button} small icon="undo-2" onClick=${() => undo(entry)}>Undo<//>`}
        </li>
      `,
    )}
  </ul>
`;

function History({ params }) {
  const disputes = useData("disagreements").data ?? [];
  return html`
    ${disputes.map(
      (one) => html`
        <div class="card">
          <${Section} title=${`People disagree about ${one.about}`} note="The last answer is in force.">
            <${Entries} entries=${one.entries} />
          <//>
        </div>
      `,
    )}
    <${Loaded} from=${useData("history", { offset: params.offset, limit: PAGE })}>
      ${(page) =>
        page.total
          ? html`
              <div class="card flush">
                <${Entries} entries=${page.items} />
                <${Pager} page=${page} offset=${params.offset} size=${PAGE} />
              </div>
            `
          : html`
              <${Empty}
                icon="history"
                title="Nothing has been said yet"
                text="Every seed, answer and correction is listed here. An answer or a correction can be taken back."
              />
            `}
    <//>
  `;
}
