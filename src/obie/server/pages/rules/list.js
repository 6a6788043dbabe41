// Rules as a list.
import { call, job } from "../lib/api.js";
import { html } from "../lib/html.js";
import { href } from "../lib/routes.js";
import { act, toast } from "../lib/store.js";
import { capital } from "../lib/words.js";
import { Button, Tag } from "../parts/controls.js";
import { Dialog, Opener } from "../parts/dialog.js";
import { Pattern } from "../parts/pattern.js";

const asDraft = ({ kind, type, notation, pattern, when, roles }) => ({
  kind,
  type,
  notation,
  written: pattern,
  when,
  roles,
  pieces: [],
});

export const RuleList = ({ rules, showsType }) => html`
  <ul class="rows rule-list">
    ${rules.map((rule) => html`<${Rule} key=${rule.id} rule=${rule} showsType=${showsType} />`)}
  </ul>
`;

function Rule({ rule, showsType }) {
  const { type, pattern } = rule;
  const remove = async () => {
    await call("DELETE", `rules/${rule.id}`);
    toast("The rule was deleted.");
  };
  const switchOff = () =>
    act(async () => {
      await job("learned/off", { item: pattern });
      toast("The pattern is switched off.");
    });
  const deleting = (close) => html`
    <${Dialog} isDangerous title=${`Delete the rule ${rule.name}?`} submit="Delete" onSubmit=${remove} onClose=${close}>
      <${Pattern} text=${pattern} />
    <//>
  `;
  return html`
    <li>
      ${showsType &&
      html`
        <span class="rule-type">
          ${type ? html`<${Tag} type=${type} />` : html`<span class="badge">Inference</span>`}
        </span>
      `}
      <span class="spring">
        <${Pattern} text=${pattern} />
        <small>${rule.is_learned ? capital(rule.record) : rule.name}</small>
      </span>
      <span class="row">
        ${type &&
        html`
          <${Button} small kind="ghost" icon="search" to=${href("rules/try", { rule: JSON.stringify(asDraft(rule)) })}>
            Matches
          <//>
        `}
        ${rule.is_learned
          ? html`<${Button} small kind="ghost" icon="x" name="Switch off this pattern" onClick=${switchOff} />`
          : html`
              <${Opener} small kind="ghost" icon="trash-2" name=${`Delete the rule ${rule.name}`} dialog=${deleting} />
            `}
      </span>
    </li>
  `;
}
