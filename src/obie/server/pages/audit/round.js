// An audit's questions, beside how far they have got. The figures themselves are not shown here, as they would sway her.
import { html, useEffect, useState } from "../lib/html.js";
import { useJob, useKeys } from "../lib/hooks.js";
import { adjust, href, route } from "../lib/routes.js";
import { refresh } from "../lib/store.js";
import { STANCES, capital, count, number } from "../lib/words.js";
import { Button, Empty, Loaded, Select } from "../parts/controls.js";
import { Asking } from "../teach/asking.js";
import { Answers, Excerpt, useAnswering } from "../teach/card.js";
import { GOALS } from "./figures.js";
import { Passage } from "./passage.js";

const KINDS = ["mention", "relation", "event", "role", "incident", "filler"].map((own) => [own, `${capital(own)}s`]);
const UNITS = [
  ["", "Precision and recall"],
  ["facts", "Only precision"],
  ["passages", "Only recall"],
  ...GOALS.map((own) => [own, `A threshold for ${own}%`]),
];

export function Round({ report, params: { kind, only, precision } }) {
  const [attempt, setAttempt] = useState(0);
  const scope = { kinds: kind ? [kind] : [], only, precision: report.goal };
  const answers = report.layers.reduce((sum, layer) => sum + layer.facts + layer.passages, 0);
  return html`
    <div class="lesson">
      <${Questions}
        key=${`${JSON.stringify(scope)} ${attempt}`}
        scope=${scope}
        onLost=${() => setAttempt(attempt + 1)}
      />
      <aside class="card stack" aria-label="How far the audit is">
        <div class="row">
          <div class="spring">
            <strong class="tally">${number(answers)}</strong>
            ${" "}<span class="quiet">${answers === 1 ? "answer" : "answers"}</span>
          </div>
          <${Button} kind=${answers ? "primary" : ""} to=${href("audit/figures", route().params)}>Figures<//>
        </div>
        <div class="stack">
          <${Select}
            label="Ask about"
            options=${[["", "The usual kinds"], ...KINDS]}
            value=${kind}
            onValue=${(own) => adjust({ kind: own })}
          />
          <${Select}
            label="To measure"
            options=${UNITS}
            value=${precision ?? only}
            onValue=${(own) => adjust(own > 0 ? { only: null, precision: own } : { only: own, precision: null })}
          />
        </div>
        <ul class="standings">
          ${report.layers.map((layer) => html`<${Reach} layer=${layer} />`)}
        </ul>
      </aside>
    </div>
  `;
}

function Reach({ layer: { kind, facts, passages, rows } }) {
  const margin = (own) =>
    !own ? "unknown" : own.low < own.high ? `within ${count(Math.ceil(50 * (own.high - own.low)), "point")}` : "exact";
  return html`
    <li>
      <strong>${capital(kind)}s</strong>
      <p>${count(facts, "fact")}: precision ${margin(rows[0].precision)}</p>
      <p>${count(passages, "passage")}: recall ${margin(rows[0].recall)}</p>
    </li>
  `;
}

function Questions({ scope, onLost }) {
  const first = useJob("audit/question", scope);
  const [latest, setTurn] = useState(null);
  const [send, isBusy] = useAnswering("audit/answer", onLost);
  useEffect(() => {
    if (first.data) document.activeElement.blur();
  }, [first.data]); // Her keys are answers from now on.
  const question = (latest ?? first.data)?.question;
  const answer = async (own, facts) => {
    const next = await send({ ...scope, question: question?.id ?? "", answer: own, facts });
    if (next) setTurn(next);
    refresh();
  };
  const view = () =>
    question
      ? html`<${question.passage ? Passage : Fact} key=${question.id} ...${question} onAnswer=${answer} />`
      : html`
          <div class="card">
            <${Empty}
              icon="circle-check"
              title="Nothing is left to ask"
              text=${scope.precision ? "More answers would hardly change the thresholds." : "You have judged all of the sample."}
            >
              <${Button} kind="primary" to=${href("audit/figures", route().params)}>See the figures<//>
              <${Button} icon="undo-2" onClick=${() => answer("undo")}>Undo the last answer<//>
            <//>
          </div>
        `;
  return html` <div class="stack" aria-busy=${isBusy}><${Loaded} from=${first}>${view}<//></div> `;
}

function Fact({ fact, realis, onAnswer }) {
  const { type, event, cases, definition, label } = fact;
  const [{ spans, ...where }] = cases;
  useKeys((key) => {
    const own = { y: "yes", n: "no", u: "unsure", z: "undo" }[key];
    return own && (() => onAnswer(own));
  });
  return html`
    <section class="card flush question" aria-label="Question">
      <header>
        <h2 aria-live="polite"><${Asking} question=${fact} ...${{ type, event, spans }} /></h2>
        ${definition && html`<p class="quiet">${capital(label)}: ${definition}</p>`}
        ${STANCES[realis] && html`<p class="quiet">It is recorded as: ${STANCES[realis].toLowerCase()}.</p>`}
      </header>
      <div class="case">
        <${Excerpt} ...${where} at=${spans[0]} marks=${spans.map((span) => ({ ...span, type, style: "asked" }))} />
      </div>
      <footer>
        <${Answers} onAnswer=${onAnswer} />
        <small>Say no if the words or the term would need mending.</small>
      </footer>
    </section>
  `;
}
