// The chosen fact with its reason and corrections, or what can be done with selected words.
import { html, useState } from "../lib/html.js";
import { useJob } from "../lib/hooks.js";
import { bounds, contains, isAt, overlaps } from "../lib/offsets.js";
import { href } from "../lib/routes.js";
import { correct } from "../lib/store.js";
import { STANCES, count, label, title } from "../lib/words.js";
import { Button, Loaded, Section, Select } from "../parts/controls.js";
import { Opener } from "../parts/dialog.js";
import { Choosing, FactHead, Reason, Verdict, Wording, kindsFor, reject, retype } from "../parts/facts.js";
import { Picker, roles, terms } from "../parts/picker.js";
import { Progress } from "../parts/progress.js";
import { chainOf } from "./layers.js";

const Top = ({ onClose, children }) => html`
  <header class="row">
    <h2 class="spring">${children}</h2>
    <${Button} small kind="ghost" icon="x" name="Back to all facts" onClick=${onClose} />
  </header>
`;

export function Chosen({ stretch, fact, onPick }) {
  const hasRoles = fact.kind === "event" || fact.kind === "incident";
  const chain = fact.kind === "mention" && chainOf(stretch, fact);
  const profile = fact.kind === "mention" && fact.parts[0].profile;
  const involving = stretch.facts.filter(
    (other) =>
      other.kind !== "mention" &&
      !other.action &&
      fact.kind === "mention" &&
      other.parts.some((part) => isAt(part.span, fact.span)),
  );
  const choosing = (close) => html`
    <${Choosing}
      title="What is it instead?"
      label="The right term"
      source=${kindsFor(fact)}
      onPick=${({ value }) => retype(fact, value)}
      onClose=${close}
    />
  `;
  return html`
    <${Top} onClose=${() => onPick(null)}><${Wording} fact=${fact} /><//>
    <${FactHead} fact=${fact} />
    <${Reason} fact=${fact} />
    <div class="row">
      <${Verdict} fact=${fact} />
      <${Opener} small icon="tag" dialog=${choosing}>Change<//>
    </div>
    ${fact.kind !== "mention" && !fact.entailed && html`<${Realis} ...${{ fact, hasRoles }} />`}
    ${hasRoles &&
    fact.parts.length > 0 &&
    html`
      <${Section} title="Roles">
        <ul class="parts">
          ${fact.parts.map((part, at) => html`<${Role} ...${{ fact, part, at }} />`)}
        </ul>
      <//>
    `}
    ${chain &&
    html`
      <${Section} title=${`Called ${count(chain.spans.length, "time")} here`}>
        <p class="quiet">${[...new Set(chain.spans.map((span) => span.text))].join(" · ")}</p>
      <//>
    `}
    ${involving.length > 0 &&
    html`
      <${Section} title="Takes part in">
        <div class="outline">
          ${involving.map(
            (other) => html`
              <button onClick=${() => onPick(other)}>
                <span><${Wording} fact=${other} /></span>
              </button>
            `,
          )}
        </div>
      <//>
    `}
    <div class="row">
      ${profile && html`<${Button} small icon="users" to=${href("explore/profiles", { id: profile })}>Profile<//>`}
      ${fact.incident &&
      html`<${Button} small icon="table" to=${href("explore/incidents", { id: fact.incident })}>Across documents<//>`}
      <${Button} small icon="wand-sparkles" to=${ruleFrom(stretch, fact.sentence)}>Make a rule<//>
    </div>
    <${Why} document=${stretch.document.id} span=${fact.span}>Explain in detail<//>
    <small>To move its boundaries${hasRoles && " or to fill a role"}, select the right words in the text.</small>
  `;
}

function Realis({ fact, hasRoles }) {
  const options = Object.entries({ actual: hasRoles ? "It happened" : "It is so", ...STANCES }).slice(0, hasRoles ? 5 : 3);
  const change = (realis) => correct("edit", { fact: fact.id, realis }, "Changed.");
  return html`<${Select} label="What the text says of it" options=${options} value=${fact.realis} onValue=${change} />`;
}

function Role({ fact, part, at }) {
  const rename = ({ value }) =>
    correct("edit", { fact: fact.id, part: at, type: value }, `Changed to ${label(value)}.`);
  const choosing = (close) => html`
    <${Choosing}
      title=${`What role does “${part.span.text}” play?`}
      label="The right role"
      source=${roles(fact.type)}
      onPick=${rename}
      onClose=${close}
    />
  `;
  return html`
    <li>
      <span class="spring">
        <small>${title(part.role)}</small>
        ${part.name}
      </span>
      ${part.role !== "source" &&
      html`
        <${Opener} small kind="ghost" icon="pencil" name=${`Change the role of ${part.name}`} dialog=${choosing} />
        <${Button} small kind="ghost" icon="x" name=${`${part.name} is wrong here`} onClick=${() => reject(fact, at)} />
      `}
    </li>
  `;
}

const ruleFrom = (stretch, span) => href("rules/new", { document: stretch.document.id, at: span.start });

export function Selected({ stretch, selection, chosen, onClose }) {
  const [document, span] = [stretch.document.id, [selection.start, selection.end]];
  const done = async (work) => (await work) && onClose();
  const hasRoles = chosen && chosen.kind !== "mention";
  const part = hasRoles ? chosen.parts.findIndex((own) => overlaps(own.span, selection)) : -1;
  const moved = part >= 0 ? chosen.parts[part] : chosen && overlaps(chosen.span, selection) && chosen;
  const move = () =>
    done(correct("edit", { fact: chosen.id, part: part >= 0 ? part : null, span }, "The boundaries were moved."));
  const fill = ({ value }) =>
    done(correct("mark", { document, span, type: chosen.type, role: value }, `Marked as ${label(value)}.`));
  const mark = ({ value }) => done(correct("mark", { document, span, type: value }, `Marked as ${label(value)}.`));
  return html`
    <${Top} onClose=${onClose}>
      “${selection.text.length > 120 ? `${[...selection.text].slice(0, 120).join("")}…` : selection.text}”
    <//>
    ${moved &&
    !isAt(moved.span, selection) &&
    html`
      <${Button} kind="primary" onClick=${move}>
        ${contains(selection, moved.span) ? "Widen" : "Move"} the mark to these words
      <//>
    `}
    ${(chosen?.kind === "event" || chosen?.kind === "incident") &&
    html`<${Picker}
      label=${`Their role in the ${label(chosen.type)}`}
      placeholder="Choose a role"
      source=${roles(chosen.type)}
      onPick=${fill}
    />`}
    <${Picker}
      label="Mark these words as"
      placeholder="Choose a class or event"
      source=${terms("class", "event")}
      onPick=${mark}
    />
    <div class="row">
      <${Button} small icon="wand-sparkles" to=${ruleFrom(stretch, selection)}>Make a rule from this sentence<//>
    </div>
    <${Why} key=${span.join()} document=${document} span=${selection}>Why was this not found?<//>
  `;
}

function Why({ document, span, children }) {
  const [isAsked, setAsked] = useState(false);
  const reasons = useJob(isAsked && "explain", { document, ...bounds(span) });
  if (!isAsked)
    return html`
      <div><${Button} small kind="ghost" icon="circle-help" onClick=${() => setAsked(true)}>${children}<//></div>
    `;
  return html`
    <${Loaded}
      from=${reasons}
      waiting=${html`<${Progress} title="Reading it again" job=${reasons.progress} />`}
    >
      ${(all) => html`
        <ul class="notice stack tight">
          ${all.map((reason) => html`<li>${reason}</li>`)}
        </ul>
      `}
    <//>
  `;
}
