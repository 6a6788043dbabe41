// How good the facts are on her own documents: questions about a random sample, and the figures that they give.
import { post } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { act, background, toast } from "../lib/store.js";
import { count } from "../lib/words.js";
import { Button, Empty, Faults, Heading, Loaded, Tabs } from "../parts/controls.js";
import { Dialog, Opener } from "../parts/dialog.js";
import { NeedsDocuments } from "../parts/needs.js";
import { Figures } from "./figures.js";
import { Round } from "./round.js";

const TABS = {
  questions: { title: "Questions", icon: "circle-help" },
  figures: { title: "Figures", icon: "trending-up" },
};

export function Audit({ tab, params }) {
  const current = Object.hasOwn(TABS, tab) ? tab : "questions";
  const goal = params.precision > 0 && params.precision < 100 ? params.precision / 100 : null;
  const latest = useData("audit", { precision: goal });
  const view = (report) => {
    const canAsk = report && !report.is_closed && !report.stale;
    if (!report || (report.is_closed && current === "questions")) return html`<${Beginning} />`;
    return html`
      <${Faults} isMild lead="This audit is stale" faults=${report.stale && [{ message: report.stale }]} />
      ${
        canAsk && current === "questions"
          ? html`<${Round} report=${report} params=${params} />`
          : html`<${Figures} report=${report} precision=${params.precision} />`
      }
    `;
  };
  return html`
    <${Heading}
      title="Audit"
      lead="Judge a random sample, and learn how good the facts are. These answers teach nothing yet."
    >
      ${
        latest.data?.is_closed === false &&
        html`<${Opener} dialog=${(close) => html`<${Closing} onClose=${close} />`}>Close the audit<//>`
      }
    <//>
    <${NeedsDocuments} purpose="audit what is found in them">
      ${latest.data && html`<${Tabs} page="audit" tabs=${TABS} current=${current} params=${params} />`}
      <${Loaded} from=${latest}>${view}<//>
    <//>
  `;
}

const Beginning = () => html`
  <${Empty}
    icon="target"
    title="How good are the facts?"
    text="obie draws facts and passages at random and asks you about them. A hundred answers about one kind of fact give its precision to within about ten points. You can stop at any time."
  >
    <${Button} kind="primary" onClick=${() => act(() => background("audit"))}>Begin an audit<//>
  <//>
`;

function Closing({ onClose }) {
  const close = async (teach) => {
    const taught = await post("audit/close", { teach });
    toast(taught ? `${count(taught, "answer")} became corrections.` : "The audit is closed.");
  };
  return html`
    <${Dialog}
      title="Close the audit"
      lead="Your answers become corrections, and obie learns from them. The figures then go stale, and you can begin another audit."
      submit="Close and learn"
      onSubmit=${() => close(true)}
      onClose=${onClose}
    >
      <div><${Button} small onClick=${() => act(() => close(false))}>Close, and learn nothing<//></div>
    <//>
  `;
}
