// The facts and merges that rest on least. The first of each list is answered by keys.
import { classes, html, useRef, useState } from "../lib/html.js";
import { useData, useKeys } from "../lib/hooks.js";
import { adjust } from "../lib/routes.js";
import { correct } from "../lib/store.js";
import { capital, number } from "../lib/words.js";
import { Button, Empty, Loaded, Select, Tag } from "../parts/controls.js";
import { Opener } from "../parts/dialog.js";
import {
  Choosing,
  FactHead,
  Quotes,
  Reason,
  Source,
  Wording,
  accept,
  kindsFor,
  reject,
  retype,
} from "../parts/facts.js";

const SHOWN = 8;
export const KINDS = [
  ["", "All kinds of fact"],
  ["incident", "Incidents"],
  ["event", "Events"],
  ["relation", "Relations"],
  ["attribute", "Attributes"],
  ["mention", "Mentions"],
];

/** `answers` gives an item's two actions, for the keys Y and N. `card` draws one. */
function Queue({ path, params, answers, card, lead, empty, children }) {
  const [skipped, setSkipped] = useState([]);
  const found = useData(path, { ...params, limit: Math.min(SHOWN + skipped.length, 500) });
  const items = found.data?.items.filter((item) => !skipped.includes(item.id)) ?? [];
  const answered = useRef(null); // A second key must not reach an item that is on its way out.
  const once = (item, action) => async () => {
    if (answered.current === found.data) return;
    answered.current = found.data;
    if (!(await action())) answered.current = null;
  };
  const actions = (item) => {
    const [yes, no] = answers(item);
    return { y: once(item, yes), n: once(item, no), s: () => setSkipped([...skipped, item.id]) };
  };
  useKeys((key) => items[0] && actions(items[0])[key]);
  return html`
    <div class="row queue-head">
      <p class="quiet spring">${found.data?.total > 0 && lead(found.data)}</p>
      ${children}
    </div>
    <${Loaded} from=${found}>
      ${() =>
        items.length
          ? items.map(
              (item, at) => html`
                <article key=${item.id} class=${classes("card fact queued", !at && "next")}>
                  ${card(item, actions(item), !at)}
                </article>
              `,
            )
          : empty}
    <//>
  `;
}

export function DoubtfulFacts({ params }) {
  const card = (fact, { y, n, s }, isNext) => html`
    <${FactHead} fact=${fact} />
    <h2><${Wording} fact=${fact} /></h2>
    <${Quotes} fact=${fact} />
    <${Reason} fact=${fact} />
    <div class="row">
      <${Button} icon="check" keys=${isNext && "Y"} onClick=${y}>Right<//>
      <${Button} icon="x" keys=${isNext && "N"} onClick=${n}>Wrong<//>
      <${Opener}
        icon="tag"
        dialog=${(close) => html`
          <${Choosing}
            title="What is it instead?"
            label="The right term"
            source=${kindsFor(fact)}
            onPick=${({ value }) => retype(fact, value)}
            onClose=${close}
          />
        `}
      >
        Change
      <//>
      <${Button} kind="ghost" keys=${isNext && "S"} onClick=${s}>Skip<//>
      <span class="spring" />
      <${Source} document=${fact.document} date=${fact.document_date} span=${fact.span} fact=${fact.id} />
    </div>
  `;
  return html`
    <${Queue}
      path="facts"
      params=${{ doubtful_first: true, kind: params.kind }}
      card=${card}
      answers=${(fact) => [() => accept(fact), () => reject(fact)]}
      lead=${(page) => `${page.is_capped ? "Over " : ""}${number(page.total)} unconfirmed, the least certain first.`}
      empty=${html`
        <${Empty}
          icon="circle-check"
          title="Nothing to review"
          text="Every fact of this kind is confirmed, or was skipped."
        />
      `}
    >
      <${Select}
        bare
        label="Kind of fact"
        options=${KINDS}
        value=${params.kind}
        onValue=${(kind) => adjust({ kind })}
      />
    <//>
  `;
}

const Side = ({ fact }) => html`
  <div class="stack tight">
    <div class="row">
      <strong>${fact.text}</strong>
      ${fact.type && html`<${Tag} type=${fact.type} />`}
    </div>
    <${Quotes} fact=${fact} />
    <${Source} document=${fact.document} date=${fact.document_date} span=${fact.span} fact=${fact.id} />
  </div>
`;

export function DoubtfulMerges() {
  const decide = (doubt, same) => () =>
    correct("decide", { doubt: doubt.id, same }, same ? "They are one." : "They are kept apart.");
  const card = (doubt, { y, n, s }, isNext) => html`
    <div class="row">
      <h2 class="spring">Are these the same ${doubt.first.kind === "incident" ? "incident" : "person or thing"}?</h2>
      <span class="badge">${doubt.is_merged ? "Now merged" : "Now apart"}</span>
    </div>
    <div class="sides">
      <${Side} fact=${doubt.first} />
      <${Side} fact=${doubt.second} />
    </div>
    <small>${capital(doubt.reason)}</small>
    <div class="row">
      <${Button} icon="git-merge" keys=${isNext && "Y"} onClick=${y}>The same<//>
      <${Button} icon="scissors" keys=${isNext && "N"} onClick=${n}>Different<//>
      <${Button} kind="ghost" keys=${isNext && "S"} onClick=${s}>Skip<//>
    </div>
  `;
  return html`
    <${Queue}
      path="doubts"
      card=${card}
      answers=${(doubt) => [decide(doubt, true), decide(doubt, false)]}
      lead=${(page) => `${number(page.total)} to decide. Those that touch most documents come first.`}
      empty=${html`
        <${Empty}
          icon="circle-check"
          title="No doubtful merges"
          text="When two names or two reports may be of one thing, obie asks you here."
        />
      `}
    />
  `;
}
