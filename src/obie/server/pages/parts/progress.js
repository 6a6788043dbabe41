// How far a job is, and the bar at the top of every page.
import { cancel } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { act, store, update } from "../lib/store.js";
import { count, number } from "../lib/words.js";
import { Button, Icon } from "./controls.js";

const IN_THE_BACKGROUND = {
  update: "Finding facts",
  add: "Adding documents",
  remove: "Removing a document",
  import: "Reading the ontology",
  train: "Learning from the labels",
  example: "Loading the example",
  index: "Gathering profiles and incidents",
  correct: "Applying your correction",
  clear: "Clearing the example",
  export: "Writing the export",
  audit: "Drawing the sample",
};

export function Progress({ job, title }) {
  const [stopping, setStopping] = useState(null);
  const steps = job?.done ? ` ${number(job.done)}${job.total ? ` of ${number(job.total)}` : ""}` : "";
  const detail =
    job?.state === "queued" ? "Waiting for other work" : job?.task ? `${job.task}${steps}` : "Getting ready";
  const stop = () => {
    setStopping(job.id);
    act(() => cancel(job.id));
  };
  return html`
    <div class="progress" role="status">
      <span>
        <strong>${title}</strong> <span class="quiet">· ${job && stopping === job.id ? "Stopping" : detail}…</span>
      </span>
      ${job?.done > 0 && job.done < job.total
        ? html`<progress key="known" aria-label=${title} max=${job.total} value=${job.done} />`
        : html`<progress key="unknown" aria-label=${title} />`}
      ${job && html`<${Button} small disabled=${stopping === job.id} onClick=${stop}>Cancel<//>`}
    </div>
  `;
}

export function StatusBar({ showsFacts }) {
  const { jobs, overview } = store.status;
  const shown = jobs.filter((job) => job.kind in IN_THE_BACKGROUND);
  if (store.trouble) {
    return html`
      <div class="statusbar error" role="alert">
        <${Icon} name="circle-alert" />
        ${store.trouble.message}
      </div>
    `;
  }
  if (shown.length) {
    return html`
      <div class="statusbar busy">
        ${shown.map((job) => html`<${Progress} key=${job.id} job=${job} title=${IN_THE_BACKGROUND[job.kind]} />`)}
      </div>
    `;
  }
  if (!showsFacts || !overview.outdated || overview.unread === overview.documents) return null;
  const isOnlyNew = overview.unread === overview.outdated;
  return html`
    <div class="statusbar" role="status">
      <${Icon} name="refresh-cw" />
      <span>
        ${isOnlyNew
          ? `${count(overview.unread, "new document has", "new documents have")} not been read yet.`
          : `The facts of ${count(overview.outdated, "document")} are out of date.`}
      </span>
      <${Button} small onClick=${update}>Update facts<//>
    </div>
  `;
}
