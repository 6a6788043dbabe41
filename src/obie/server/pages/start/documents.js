// Dropping, choosing or pasting documents.
import { form } from "../lib/api.js";
import { classes, html, useRef, useState } from "../lib/html.js";
import { act, background, toast } from "../lib/store.js";
import { count, number } from "../lib/words.js";
import { Button, Faults, Field, Icon } from "../parts/controls.js";
import { Dialog, Opener } from "../parts/dialog.js";

const [MOST_FILES, MOST_BYTES] = [200, 32 << 20]; // in one request

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile)
    return [
      Object.assign(await new Promise((done, fail) => entry.file(done, fail)), { path: entry.fullPath.slice(1) }),
    ];
  const [reader, files] = [entry.createReader(), []];
  for (let entries; (entries = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const inner of entries) files.push(...(await filesIn(inner)));
  }
  return files;
}

async function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.length ? (await Promise.all(entries.map(filesIn))).flat() : [...files];
}

function* batches(files) {
  let [batch, size] = [[], 0];
  for (const file of files) {
    if (batch.length && (batch.length === MOST_FILES || size + file.size > MOST_BYTES)) {
      yield batch;
      [batch, size] = [[], 0];
    }
    batch.push(file);
    size += file.size;
  }
  if (batch.length) yield batch;
}

/** A button that opens the system's choice of files. */
export function FileChoice({ label, onFiles, children }) {
  const input = useRef(null);
  const onChange = (event) => {
    const files = [...event.target.files];
    event.target.value = "";
    if (files.length) onFiles(files);
  };
  return html`
    <input ref=${input} type="file" multiple hidden aria-label=${label} onChange=${onChange} />
    ${children(() => input.current.click())}
  `;
}

export function AddDocuments() {
  const [isOver, setOver] = useState(false);
  const [faults, setFaults] = useState([]);
  const add = (files) =>
    act(async () => {
      let [added, unchanged, found] = [0, 0, []];
      for (const batch of batches(await files)) {
        const done = await background("files", form(batch));
        added += done.result.added ?? 0;
        unchanged += done.result.unchanged ?? 0;
        const more = done.unlisted_faults ? [{ message: `And ${number(done.unlisted_faults)} more.` }] : [];
        setFaults((found = [...found, ...done.faults, ...more]));
      }
      if (added || unchanged)
        toast(`${count(added, "document")} added${unchanged ? `; ${number(unchanged)} already here` : ""}.`);
    });
  return html`
    <div
      class=${classes("dropzone", isOver && "over")}
      onDragOver=${() => setOver(true)}
      onDragLeave=${() => setOver(false)}
      onDrop=${(event) => {
        setOver(false);
        add(dropped(event.dataTransfer));
      }}
    >
      <span class="emblem"><${Icon} name="file-up" /></span>
      <div class="spring">
        <strong>Drop files or folders here</strong>
        <p class="quiet">PDF, Word, web pages, e-mail, text, spreadsheets or ZIP</p>
      </div>
      <div class="row">
        <${FileChoice} label="Document files" onFiles=${add}>
          ${(open) => html`<${Button} onClick=${open}>Choose files<//>`}
        <//>
        <${Opener}
          dialog=${(close) => html`<${Pasting} onClose=${close} />`}
        >
          Paste text
        <//>
      </div>
    </div>
    <${Faults} isMild lead="These could not be added:" faults=${faults} />
  `;
}

function Pasting({ onClose }) {
  const [text, setText] = useState("");
  const [id, setId] = useState("");
  const [date, setDate] = useState("");
  const add = async () => {
    const done = await background("documents", { documents: [{ text, id: id.trim() || null, date: date || null }] });
    if (done.faults.length) throw { faults: done.faults.map(({ message }) => ({ message })) };
    toast(done.result.added ? "1 document added." : "That document is here already.");
  };
  return html`
    <${Dialog}
      isWide
      title="Paste a document"
      submit="Add document"
      disabled=${!text.trim()}
      onSubmit=${add}
      onClose=${onClose}
    >
      <${Field} multiline rows="9" label="Text" value=${text} onValue=${setText} />
      <div class="grid">
        <${Field} label="Name (optional)" value=${id} onValue=${setId} />
        <${Field}
          label="Written on (optional)"
          type="date"
          hint="It tells which day “yesterday” was."
          value=${date}
          onValue=${setDate}
        />
      </div>
    <//>
  `;
}
