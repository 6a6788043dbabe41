// Choosing, importing or sketching the ontology.
import { form, post } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { href } from "../lib/routes.js";
import { act, background, store, toast } from "../lib/store.js";
import { count } from "../lib/words.js";
import { Button, Faults, Icon } from "../parts/controls.js";
import { Dialog } from "../parts/dialog.js";
import { FileChoice } from "./documents.js";
import { Sketching } from "./sketching.js";

const STARTERS = {
  general: [
    "General news",
    "People, organisations, places, products, money, and who did what to whom. It needs no teaching.",
  ],
  "company-news": [
    "Company news",
    "Fires, strikes, product recalls and takeovers, with the companies and sites in them.",
  ],
};

export const isTaught = () => !store.status.overview.is_replaceable;

const Choice = ({ icon, title, text, ...rest }) => html`
  <button type="button" class="choice" ...${rest}>
    <strong>
      ${icon && html`<${Icon} name=${icon} />`}${title}
    </strong>
    <small>${text}</small>
  </button>
`;

export function ChooseOntology() {
  const [open, setOpen] = useState(null);
  const [isReplacing, setReplacing] = useState(false);
  const [outcome, setOutcome] = useState({});
  const close = () => setOpen(null);
  const chosen = (said) => {
    setReplacing(false);
    setOutcome({});
    toast(said);
  };
  const send = (files) =>
    act(async () => {
      try {
        const { result } = await background("ontology/files", form(files), { params: { include: isTaught() } });
        chosen(
          `${count(result.classes, "class", "classes")} and ${count(result.properties, "property", "properties")} imported.`,
        );
        setOutcome({ faults: result.remarks, lead: "The ontology was imported, but check these:", isMild: true });
      } catch (error) {
        setOutcome({ faults: error.faults, lead: "The ontology could not be imported:" });
      }
    });
  const isSettled = isTaught() || (store.status.overview.has_own_ontology && !isReplacing);
  return html`
    <${FileChoice} label="Ontology files" onFiles=${send}>
      ${(choose) =>
        isSettled
          ? html`
              <div class="row">
                <${Button} icon="list-tree" to=${href("ontology")}>See and edit the ontology<//>
                ${isTaught()
                  ? html`<${Button} kind="ghost" icon="upload" onClick=${choose}>Add another from a file<//>`
                  : html`<${Button} kind="ghost" onClick=${() => setReplacing(true)}>Replace it<//>`}
              </div>
            `
          : html`
              <div class="choices">
                <${Choice}
                  icon="pencil"
                  title="Sketch your own"
                  text="Type the things and events that you care about."
                  onClick=${() => setOpen("sketch")}
                />
                <${Choice}
                  icon="box"
                  title="Use a ready one"
                  text="General news is in use until you choose another."
                  onClick=${() => setOpen("ready")}
                />
                <${Choice}
                  icon="upload"
                  title="Import a file"
                  text="OWL, SKOS, OBO, LinkML, YAML or a spreadsheet."
                  onClick=${choose}
                />
              </div>
            `}
    <//>
    <${Faults} ...${outcome} />
    ${open === "sketch" && html`<${Sketching} onClose=${close} onDone=${chosen} />`}
    ${open === "ready" && html`<${Ready} onClose=${close} onDone=${chosen} />`}
  `;
}

function Ready({ onClose, onDone }) {
  const [name, setName] = useState("general");
  const choose = async () => {
    await post("ontology/starter", { name });
    onDone(`The ontology is now ${STARTERS[name][0]}.`);
  };
  return html`
    <${Dialog}
      title="Use a ready ontology"
      lead="You can edit it afterwards."
      submit="Use this one"
      onSubmit=${choose}
      onClose=${onClose}
    >
      ${Object.entries(STARTERS).map(
        ([own, [title, text]]) => html`
          <${Choice}
            icon=${own === name && "check"}
            ...${{ title, text }}
            aria-pressed=${own === name}
            onClick=${() => setName(own)}
          />
        `,
      )}
    <//>
  `;
}
