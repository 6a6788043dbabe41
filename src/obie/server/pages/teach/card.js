// The parts of a question's card, which teaching and auditing share.
import { post } from "../lib/api.js";
import { classes, html, useRef, useState } from "../lib/html.js";
import { toast } from "../lib/store.js";
import { Button } from "../parts/controls.js";
import { Source } from "../parts/facts.js";
import { Marked } from "../parts/marked.js";

/** `send` posts a reply and gives the next turn, or nothing if it was not taken. `onLost` is for a stale question. */
export function useAnswering(path, onLost) {
  const [isBusy, setBusy] = useState(false);
  const isWaiting = useRef(false); // Two keys can come before the page is drawn again.
  async function send(reply) {
    if (isWaiting.current) return;
    isWaiting.current = true;
    setBusy(true);
    try {
      const next = await post(path, reply);
      if (reply.answer === "undo") toast(next.undone ? `Took back ${next.undone}.` : "There is nothing to undo.");
      return next;
    } catch (error) {
      toast(
        error.status === 409 ? "The project changed, perhaps in another tab. Here is a fresh question." : error.message,
        { isError: error.status !== 409 },
      );
      if (error.status === 409) onLost();
    } finally {
      isWaiting.current = false;
      setBusy(false);
    }
  }
  return [send, isBusy];
}

/** The `sentence` stands out from its `context`. `text` comes to refer to the element that shows them. */
export const Excerpt = ({ text, document, context, sentence, at, marks, onSelect }) => html`
  <div
    ref=${text}
    class=${classes(context.start > 0 && "begins-late", !/[.!?"”]\s*$/.test(context.text) && "ends-early")}
    onPointerUp=${onSelect}
  >
    <${Marked} class="prose" span=${context} marks=${[{ ...sentence, isPlain: true, style: "sentence" }, ...marks]} />
  </div>
  <${Source} document=${document} span=${at ?? sentence} />
`;

/** Any children take the place of the No. */
export const Answers = ({ yes = "Yes", onAnswer, children }) => html`
  <div class="answers">
    <${Button} kind="yes" icon="check" keys="Y" onClick=${() => onAnswer("yes")}>${yes}<//>
    ${children ?? html`<${Button} kind="no" icon="x" keys="N" onClick=${() => onAnswer("no")}>No<//>`}
    <${Button} icon="circle-help" keys="U" onClick=${() => onAnswer("unsure")}>Unsure<//>
    <${Button} icon="undo-2" keys="Z" onClick=${() => onAnswer("undo")}>Undo<//>
  </div>
`;
