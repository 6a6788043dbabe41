// The project's rules.
import { html } from "../lib/html.js";
import { useData } from "../lib/hooks.js";
import { href } from "../lib/routes.js";
import { Button, Empty, Heading, Loaded, Pager, Tabs } from "../parts/controls.js";
import { NeedsDocuments } from "../parts/needs.js";
import { RuleList } from "./list.js";
import { Making, Trying } from "./making.js";

const PAGE = 50;
const TABS = {
  yours: { title: "Your rules", icon: "pencil" },
  learned: { title: "Learned patterns", icon: "sparkles" },
};

export function Rules({ tab, params }) {
  const isLearned = tab === "learned";
  const rules = useData("rules", { learned: isLearned, offset: params.offset, limit: PAGE });
  if (tab === "new" || tab === "try") {
    return html`
      <${Heading}
        title=${tab === "new" ? "A rule from an example" : "Try a rule"}
        lead=${tab === "new"
          ? "Mark the parts of one sentence, and obie finds the sentences like it."
          : "See where it matches. If you change it, you can save that as a new rule."}
      >
        <${Button} icon="arrow-left" to=${href("rules")}>All rules<//>
      <//>
      <${NeedsDocuments} purpose="try rules on them">
        <${tab === "new" ? Making : Trying} key=${JSON.stringify(params)} params=${params} />
      <//>
    `;
  }
  const begin = html`<${Button} kind="primary" icon="plus" to=${href("rules/new")}>New rule from an example<//>`;
  return html`
    <${Heading} title="Rules" lead="A rule finds every sentence that is built like an example.">${begin}<//>
    <${Tabs} page="rules" tabs=${TABS} current=${isLearned ? "learned" : "yours"} />
    <${Loaded} from=${rules}>
      ${(page) =>
        page.total
          ? html`
              <div class="card flush">
                <${RuleList} rules=${page.items} showsType />
                <${Pager} page=${page} offset=${params.offset} size=${PAGE} />
              </div>
            `
          : isLearned
            ? html`
                <${Empty}
                  icon="sparkles"
                  title="No patterns learned yet"
                  text="As you answer questions, obie notices the wordings that go with each term."
                >
                  <${Button} to=${href("teach")}>Answer questions<//>
                <//>
              `
            : html`
                <${Empty}
                  icon="wand-sparkles"
                  title="No rules yet"
                  text="Rules are optional. When you see a wording that obie keeps missing, show it one sentence."
                >
                  <${Button} to=${href("rules/new")}>Make your first rule<//>
                <//>
              `}
    <//>
  `;
}
