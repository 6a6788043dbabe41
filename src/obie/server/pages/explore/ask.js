// Questions in plain English, answered from the facts with their sentences.
import { html, useState } from "../lib/html.js";
import { useJob } from "../lib/hooks.js";
import { adjust, href } from "../lib/routes.js";
import { count } from "../lib/words.js";
import { Button, Empty, Field, Loaded, Section } from "../parts/controls.js";
import { Quotation } from "../parts/facts.js";
import { Progress } from "../parts/progress.js";
import { Some } from "./lines.js";

export function Ask({ params: { question } }) {
  const [typed, setTyped] = useState(question ?? "");
  const reply = useJob(question && "ask", { question });
  const ask = (event) => {
    event.preventDefault();
    adjust({ question: typed.trim() });
  };
  return html`
    <form class="asking" onSubmit=${ask}>
      <${Field}
        label="Your question"
        placeholder="Who, what, when, where or how many…?"
        value=${typed}
        onValue=${setTyped}
      />
      <${Button} type="submit" kind="primary" disabled=${!typed.trim()}>Ask<//>
    </form>
    ${question
      ? html`
          <${Loaded}
            from=${reply}
            waiting=${html`
              <div class="card reply"><${Progress} title="Looking for the answer" job=${reply.progress} /></div>
            `}
          >
            ${(own) => html`<${Reply} reply=${own} />`}
          <//>
        `
      : html`
          <${Empty}
            icon="message-circle-question"
            title="Ask about your documents"
            text="Ask one short question, with the names that your documents use. Each answer shows its sentences, and obie says so when it does not know."
          />
        `}
  `;
}

const Reply = ({ reply }) => html`
  ${reply.answers[0]?.basis !== "facts" && html`<p class="notice warning reply">${reply.remark}</p>`}
  ${reply.answers.map(
    (answer) => html`
      <article class="card fact reply">
        <div class="row">
          <h2 class="spring">
            ${answer.profile?.startsWith("p")
              ? html`<a href=${href("explore/profiles", { id: answer.profile })}>${answer.text}</a>`
              : answer.text}
          </h2>
          <span class="badge">From ${answer.basis}</span>
          <small>${count(answer.sources, "source")}</small>
        </div>
        <${Some}
          items=${answer.evidence}
          first=${2}
          each=${(one) => html`<${Quotation} ...${one} />`}
        />
      </article>
    `,
  )}
  ${reply.passages.length > 0 &&
  html`
    <div class="card reply">
      <${Section} title="The nearest passages">
        ${reply.passages.map((one) => html`<${Quotation} ...${one} />`)}
      <//>
    </div>
  `}
`;
