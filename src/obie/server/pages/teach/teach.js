// A round of questions, beside what it has taught so far.
import { job } from "../lib/api.js";
import { html, useEffect, useState } from "../lib/html.js";
import { useJob } from "../lib/hooks.js";
import { adjust, href } from "../lib/routes.js";
import { act, correction, store, undo, update } from "../lib/store.js";
import { label, number, title } from "../lib/words.js";
import { Button, Empty, Heading, Select } from "../parts/controls.js";
import { NeedsDocuments } from "../parts/needs.js";
import { Picker, terms } from "../parts/picker.js";
import { Progress } from "../parts/progress.js";
import { useAnswering } from "./card.js";
import { Question } from "./question.js";
import { Standings } from "./standings.js";
import { Summary } from "./summary.js";

const SUBJECTS = [
  ["", "Words and roles"],
  ["true", "Whole incidents"],
];

export function Teach({ params }) {
  const [round, setRound] = useState(0);
  const { events, documents } = store.status.overview;
  return html`
    <${Heading} title="Teach" lead="Each answer is saved at once, and obie learns from it before the next question.">
      ${documents > 0 &&
      html`
        ${events > 0 &&
        html`
          <${Select}
            bare
            label="Ask about"
            options=${SUBJECTS}
            value=${params.incidents}
            onValue=${(incidents) => adjust({ incidents, focus: null })}
          />
        `}
        ${!params.incidents &&
        html`
          <${Picker}
            bare
            label="Focus on one term"
            placeholder="All terms"
            shown=${title(params.focus)}
            source=${terms("class", "event", "role", "relation")}
            onPick=${({ value }) => adjust({ focus: value })}
            onClear=${() => adjust({ focus: null })}
          />
        `}
      `}
    <//>
    <${NeedsDocuments} purpose="answer questions about them">
      <${Round}
        key=${`${params.focus} ${params.incidents} ${round}`}
        focus=${params.focus}
        incidents=${Boolean(params.incidents)}
        onAgain=${() => setRound(round + 1)}
      />
    <//>
  `;
}

function Round({ focus, incidents, onAgain }) {
  const first = useJob("round", { focus, incidents });
  const [latest, setTurn] = useState(null);
  const [said, setSaid] = useState([]); // in this round: each answer's wording, and a marked miss's entry
  const [end, setEnd] = useState(null);
  const [send, isBusy] = useAnswering("round/answer", onAgain);
  const turn = latest ?? first.data;
  useEffect(() => {
    if (first.data) document.activeElement.blur();
  }, [first.data]); // Her keys are answers from now on.

  async function answer(reply, wording) {
    const next = await send({ question: turn.question?.id ?? "", ...reply });
    if (!next) return;
    setTurn(next);
    setSaid(reply.answer === "undo" ? said.slice(0, -1) : [...said, { wording }]);
  }

  const takeBack = async () =>
    said.at(-1)?.entry ? (await undo(said.at(-1).entry)) && setSaid(said.slice(0, -1)) : answer({ answer: "undo" });
  const mark = (document, span, type) =>
    act(async () => {
      const entry = await correction("mark", { document, span: [span.start, span.end], type });
      setSaid([...said, { wording: `Marked “${span.text}” as ${label(type)}`, entry, document, span, type }]);
    });
  const finish = async () => {
    setEnd({});
    const done = await act(() => job("round/finish", {}, { onState: (progress) => setEnd({ progress }) }));
    setEnd(done ? { summary: done.result } : null);
    if (done && store.status.overview.outdated) update();
  };

  if (first.error) {
    return html`
      <${Empty} icon="graduation-cap" title="No questions for now" text=${first.error.message}>
        <${Button} onClick=${onAgain}>Try again<//>
        <${Button} to=${href("read")}>Correct facts in the documents<//>
      <//>
    `;
  }
  if (end?.summary)
    return html`
      <${Summary} summary=${end.summary} marked=${said.filter((one) => one.entry).length} onAgain=${onAgain} />
    `;
  if (!turn || end) {
    return html`
      <div class="card waiting stack">
        <${Progress}
          title=${end ? "Learning from your answers" : "Preparing questions"}
          job=${(end ?? first).progress}
        />
        ${!end &&
        html`
          <p class="quiet">
            obie reads a sample of your documents first. That can take a minute, and is quick the next time.
          </p>
        `}
      </div>
    `;
  }
  return html`
    <div class="lesson">
      <div class="stack" aria-busy=${isBusy}>
        ${turn.question
          ? html`
              <${Question}
                key=${turn.question.id}
                question=${turn.question}
                missed=${said.filter((one) => one.entry)}
                onAnswer=${answer}
                onUndo=${takeBack}
                onMiss=${mark}
              />
            `
          : html`
              <div class="card">
                <${Empty}
                  icon="circle-check"
                  title="Nothing is left to ask"
                  text="obie has no doubt here that an answer would settle. More documents or seeds would bring more questions."
                >
                  <${Button} icon="undo-2" onClick=${takeBack}>Undo the last answer<//>
                <//>
              </div>
            `}
        <p class="quiet last-said" aria-live="polite">${said.at(-1) && `Last: ${said.at(-1).wording}`}</p>
      </div>
      <aside class="card stack" aria-label="What has been learned">
        <div class="row">
          <div class="spring">
            <strong class="tally">${number(said.length)}</strong>
            ${" "}<span class="quiet">${said.length === 1 ? "answer" : "answers"} this round</span>
          </div>
          <${Button} kind=${said.length ? "primary" : ""} onClick=${finish}>Finish<//>
        </div>
        ${incidents
          ? html`
              <p class="quiet">
                These answers tell obie which incidents you want recorded, and which reports are of the same one.
              </p>
            `
          : html`<${Standings} said=${said} />`}
      </aside>
    </div>
  `;
}
