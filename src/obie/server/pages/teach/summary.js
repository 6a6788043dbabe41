// What a round's answers changed.
import { html } from "../lib/html.js";
import { href } from "../lib/routes.js";
import { count, label, number } from "../lib/words.js";
import { Button, Empty, Section, Tag } from "../parts/controls.js";
import { Pattern } from "../parts/pattern.js";

const CHANGES = { found: "Now found", dropped: "No longer found", relabelled: "Now of another class" };
const SHOWN = 14;

export function Summary({ summary, marked, onAgain }) {
  const changes = Object.entries(CHANGES).map(([key, title]) => [title, summary.changes.flatMap((one) => one[key])]);
  const distinct = (items) => [...new Map(items.map((item) => [item.join(), item])).values()].slice(0, SHOWN);
  return html`
    <div class="card waiting stack">
      <${Empty}
        icon="circle-check"
        title=${`${count(summary.answers + marked, "answer")} saved`}
        text="obie applies what it has learned to all your documents."
      >
        <${Button} kind="primary" icon="compass" to=${href("explore")}>Explore the facts<//>
        <${Button} onClick=${onAgain}>Answer more<//>
      <//>
      ${changes.map(
        ([title, items]) =>
          items.length > 0 &&
          html`
            <${Section} title=${title} note=${`${number(items.length)} in the sample that the questions came from`}>
              <div class="row">
                ${distinct(items).map(([text, type]) => html`<${Tag} type=${type}>${text} · ${label(type)}<//>`)}
              </div>
            <//>
          `,
      )}
      ${summary.rules.length > 0 &&
      html`
        <${Section} title="New patterns">
          ${summary.rules.slice(0, SHOWN).map(
            (rule) => html`
              <div class="row">
                <${Pattern} text=${rule.pattern} />
                <${Tag} type=${rule.label} />
              </div>
            `,
          )}
        <//>
      `}
    </div>
  `;
}
