// What an empty page says to do next.
import { html } from "../lib/html.js";
import { href } from "../lib/routes.js";
import { store, update } from "../lib/store.js";
import { count } from "../lib/words.js";
import { Button, Empty } from "./controls.js";

export const isUpdating = () => store.status.jobs.some((job) => job.kind === "update");

export function NeedsDocuments({ purpose, children }) {
  if (store.status.overview.documents) return children;
  return html`
    <${Empty} icon="file-up" title="No documents yet" text=${`Add some documents, and then come back to ${purpose}.`}>
      <${Button} kind="primary" to=${href("start")}>Add documents<//>
    <//>
  `;
}

export function NeedsFacts({ purpose, children }) {
  const { documents, unread } = store.status.overview;
  if (!documents || unread < documents) return html`<${NeedsDocuments} purpose=${purpose}>${children}<//>`;
  return html`
    <${Empty}
      icon="sparkles"
      title="No facts yet"
      text=${`obie has not read your ${count(documents, "document")} yet.`}
    >
      <${Button} kind="primary" disabled=${isUpdating()} onClick=${update}>Find facts<//>
    <//>
  `;
}
