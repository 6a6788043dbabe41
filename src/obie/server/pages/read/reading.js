// One document: its text with marks, beside a list of its facts or the one that is chosen.
import { html, useEffect, useRef, useState } from "../lib/html.js";
import { useKeys } from "../lib/hooks.js";
import { overlaps, selectedIn, snapped } from "../lib/offsets.js";
import { adjust, go, href } from "../lib/routes.js";
import { act, background, toast, update } from "../lib/store.js";
import { day, number, percent } from "../lib/words.js";
import { Button, Check, Select } from "../parts/controls.js";
import { Dialog, Opener } from "../parts/dialog.js";
import { Marked } from "../parts/marked.js";
import { isUpdating } from "../parts/needs.js";
import { Arcs } from "./arcs.js";
import { Chosen, Selected } from "./inspector.js";
import { marksFor } from "./layers.js";
import { Outline } from "./outline.js";

const LAYERS = { mentions: "Mentions", events: "Events", times: "Times", actions: "General actions" };

export function Reading({ stretch, params }) {
  const { document, span, facts, paths } = stretch;
  const text = useRef(null);
  const [layers, setLayers] = useState({ mentions: true, events: true });
  const [level, setLevel] = useState("");
  const [chosenAs, choose] = useState(facts.find((fact) => fact.id === params.fact));
  const [selection, setSelection] = useState(null);
  const [pointed, setPointed] = useState(params.to && { start: Number(params.at), end: Number(params.to) });
  // A correction may give a fact another id, and it is still the one that she chose.
  const isLike = (fact) => fact.kind === chosenAs.kind && overlaps(fact.span, chosenAs.span);
  const chosen = chosenAs && (facts.find((fact) => fact.id === chosenAs.id) ?? facts.find(isLike));
  const pick = (fact) => {
    choose(fact);
    setSelection(null);
    setPointed(null);
  };
  const select = () => {
    const range = selectedIn(text.current, span);
    if (range?.start < range?.end) {
      setSelection(snapped(span, range));
      getSelection().removeAllRanges();
    }
  };
  useKeys((key) => key === "Escape" && (() => (selection ? setSelection(null) : pick(null))));
  useEffect(() => {
    const place = pointed ?? chosen?.span;
    const mark = place && text.current.querySelector(`[data-start="${place.start}"]`);
    mark?.scrollIntoView({ block: pointed ? "center" : "nearest" });
  }, [chosen?.id]);

  const depth = Math.max(1, ...Object.values(paths).map((path) => path.length));
  const levels = Array.from({ length: depth - 1 }, (_, at) => [
    String(at + 1),
    at ? `Level ${at + 1} classes` : "Broadest classes",
  ]);
  const marks = marksFor(stretch, { layers, level: Number(level), chosen, selection, pointed, onPick: pick });
  const offered = Object.entries(LAYERS).filter(([layer]) => layer !== "actions" || facts.some((fact) => fact.action));
  return html`
    <header class="reading-head">
      <${Button} kind="ghost" icon="arrow-left" name="All documents" to=${href("read")} />
      <div class="spring">
        <h1>${document.title || document.id}</h1>
        <small>${[document.id, day(document.date)].filter(Boolean).join(" · ")}</small>
      </div>
      <${Opener}
        kind="ghost"
        icon="trash-2"
        name="Remove this document"
        dialog=${(close) => html`<${Removing} id=${document.id} onClose=${close} />`}
      />
    </header>
    <div class="reading">
      <div class="card flush sheet">
        <div class="row layers">
          ${offered.map(
            ([layer, name]) => html`
              <${Check} checked=${layers[layer]} onValue=${(on) => setLayers({ ...layers, [layer]: on })}>${name}<//>
            `,
          )}
          <span class="spring" />
          ${depth > 1 &&
          html`
            <${Select}
              bare
              label="Level of the hierarchy to tag with"
              options=${[["", "Most specific classes"], ...levels]}
              value=${level}
              onValue=${setLevel}
            />
          `}
        </div>
        <div class="scroll">
          <div class="leaf">
            <div ref=${text} onPointerUp=${select}><${Marked} class="prose" span=${span} marks=${marks} /></div>
            ${chosen && html`<${Arcs} text=${text} fact=${chosen} />`}
          </div>
        </div>
        ${span.end - span.start < stretch.length &&
        html`
          <nav class="pager" aria-label="Parts of this document">
            <span>
              ${percent(span.start / stretch.length)} to ${percent(
                span.end / stretch.length,
              )} of ${number(stretch.length)} characters
            </span>
            <${Button}
              small
              icon="chevron-left"
              name="Previous part"
              disabled=${!span.start}
              onClick=${() => adjust({ at: span.start - 1, to: null, fact: null })}
            />
            <${Button}
              small
              icon="chevron-right"
              name="Next part"
              disabled=${span.end === stretch.length}
              onClick=${() => adjust({ at: span.end, to: null, fact: null })}
            />
          </nav>
        `}
      </div>
      <aside class=${chosen || selection ? "card inspector has-choice" : "card inspector"} aria-label="Facts">
        ${selection
          ? html`<${Selected} ...${{ stretch, selection, chosen }} onClose=${() => setSelection(null)} />`
          : chosen
            ? html`<${Chosen} key=${chosen.id} stretch=${stretch} fact=${chosen} onPick=${pick} />`
            : document.is_read
              ? html`<${Outline} stretch=${stretch} showsActions=${layers.actions} onPick=${pick} />`
              : html`
                  <p class="quiet">obie has not read this document yet.</p>
                  <${Button} kind="primary" disabled=${isUpdating()} onClick=${update}>Find facts<//>
                `}
      </aside>
    </div>
  `;
}

function Removing({ id, onClose }) {
  const remove = () => {
    go("read");
    act(async () => {
      await background("document", null, { method: "DELETE", params: { id } });
      toast("The document was removed.");
    });
  };
  return html`
    <${Dialog}
      isDangerous
      title="Remove this document?"
      lead="Its facts and your answers about it are erased too. This cannot be undone."
      submit="Remove"
      onSubmit=${remove}
      onClose=${onClose}
    />
  `;
}
