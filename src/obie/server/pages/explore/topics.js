// The documents, grouped by what they are about.
import { classes, html } from "../lib/html.js";
import { useData, useJob } from "../lib/hooks.js";
import { href } from "../lib/routes.js";
import { store } from "../lib/store.js";
import { capital, count, day } from "../lib/words.js";
import { Button, Loaded, Pager } from "../parts/controls.js";
import { Progress } from "../parts/progress.js";
import { Hits } from "./search.js";

const PAGE = 20;
const named = (topic) => capital(topic.words.join(", ")) || "Everything else";
const dates = ({ since, until }) =>
  since && [...new Set([since, until].map((date) => day(date.slice(0, 7))))].join(" to ");

export function Topics({ params }) {
  const topics = useJob("topics", {}, { again: store.status.overview.documents });
  const chosen = topics.data?.find((topic) => topic.id === params.id) ?? topics.data?.[0];
  const hits = useData(chosen && "topic", { id: chosen?.id, offset: params.offset, limit: PAGE });
  return html`
    <${Loaded}
      from=${topics}
      waiting=${html`<div class="card"><${Progress} title="Grouping the documents" job=${topics.progress} /></div>`}
    >
      ${(all) => html`
        <div class=${classes("split", params.id && "has-choice")}>
          <div class="card index">
            <div class="body">
              ${all.map(
                (topic) => html`
                  <a class="entry" href=${href("explore/topics", { id: topic.id })} aria-current=${topic === chosen}>
                    <strong>${named(topic)}</strong>
                    <small>${[count(topic.documents, "document"), dates(topic)].filter(Boolean).join(" · ")}</small>
                  </a>
                `,
              )}
            </div>
          </div>
          <div class="card flush">
            <div class="list-head row">
              <span class="narrow-only">
                <${Button} small kind="ghost" icon="arrow-left" name="All topics" to=${href("explore/topics")} />
              </span>
              <h3 class="spring">${chosen && named(chosen)}</h3>
              <small>The most typical first</small>
            </div>
            <${Loaded} from=${hits}>
              ${(page) => html`
                <${Hits} hits=${page.items} />
                <${Pager} page=${page} offset=${params.offset} size=${PAGE} />
              `}
            <//>
          </div>
        </div>
      `}
    <//>
  `;
}
