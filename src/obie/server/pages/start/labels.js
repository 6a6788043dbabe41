// Training on documents that were labelled elsewhere.
import { form } from "../lib/api.js";
import { html, useState } from "../lib/html.js";
import { act, background, toast } from "../lib/store.js";
import { count } from "../lib/words.js";
import { Button, Faults } from "../parts/controls.js";
import { FileChoice } from "./documents.js";

export function AddLabels() {
  const [faults, setFaults] = useState([]);
  const send = (files) =>
    act(async () => {
      const done = await background("labels", form(files));
      setFaults(done.faults);
      if (done.result) toast(`Learned from ${count(done.result, "labelled document")}.`);
    });
  return html`
    <${FileChoice} label="Labelled files" onFiles=${send}>
      ${(choose) => html`
        <div class="row">
          <${Button} kind="ghost" icon="upload" onClick=${choose}>Train on labelled files<//>
          <small>JSON Lines, brat, CoNLL, spaCy, Label Studio, Prodigy or XML</small>
        </div>
      `}
    <//>
    <${Faults} isMild lead="These could not be learned from:" faults=${faults} />
  `;
}
