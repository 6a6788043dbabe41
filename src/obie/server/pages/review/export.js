// The facts as a file.
import { download } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { act, background, store, toast } from "../lib/store.js";
import { Icon, Loaded, Section } from "../parts/controls.js";

const FOR_PEOPLE = ["xlsx", "incidents", "csv", "tables", "html"];

export const save = (route, body) =>
  act(async () => {
    const done = await background(route, body);
    await download(done);
    toast(`${done.result.name} was downloaded.`);
  });

function Format({ name, label, suffix, route = "export" }) {
  const [title, ...rest] = label.split(", ");
  const isBusy = store.status.jobs.some((job) => job.kind === "export");
  return html`
    <button class="choice" disabled=${isBusy} onClick=${() => save(route, { format: name })}>
      <strong>
        <${Icon} name="download" />
        <span class="spring">${title}</span>
        <span class="badge">${suffix}</span>
      </strong>
      ${rest.length > 0 && html`<small>${rest.join(", ")}</small>`}
    </button>
  `;
}

export function Export() {
  const grid = (formats) => html`
    <div class="grid">
      ${formats.map((format) => html`<${Format} ...${format} />`)}
    </div>
  `;
  const rank = (format) => FOR_PEOPLE.indexOf(format.name);
  return html`
    <${Loaded} from=${useData("formats")}>
      ${(formats) => html`
        <${Section}
          title="Tables and reports"
          note=${`Each fact comes with its sentence, and your corrections are included.${store.status.overview.outdated ? " The facts are brought up to date first." : ""}`}
        >
          ${grid(formats.filter((format) => rank(format) >= 0).toSorted((a, b) => rank(a) - rank(b)))}
        <//>
        <${Section} title="For other programs" note="Graph tools, triple stores and your own scripts.">
          ${grid(formats.filter((format) => rank(format) < 0))}
        <//>
        <${Section} title="The ontology" note="With the words that were taught and learned.">
          ${grid([{ label: "OWL as Turtle", suffix: ".ttl", route: "export/ontology" }])}
        <//>
        <${Section} title="The whole project" note="With the documents and all that you taught. Unpack it to restore it.">
          ${grid([{ label: "Backup", suffix: ".zip", route: "export/project" }])}
        <//>
      `}
    <//>
  `;
}
