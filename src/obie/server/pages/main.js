// The frame around the pages.
import { post } from "./lib/api.js";
import { html, render, useEffect } from "./lib/html.js";
import { href, route } from "./lib/routes.js";
import { change, store, watch } from "./lib/store.js";
import { learnTerms } from "./lib/words.js";
import { Button, Empty, Icon } from "./parts/controls.js";
import { Toasts } from "./parts/dialog.js";
import { Evidence } from "./parts/evidence.js";
import { StatusBar } from "./parts/progress.js";
import { Audit } from "./audit/audit.js";
import { Explore } from "./explore/explore.js";
import { Ontology } from "./ontology/ontology.js";
import { Read } from "./read/read.js";
import { Review } from "./review/review.js";
import { Rules } from "./rules/rules.js";
import { Start } from "./start/start.js";
import { Teach } from "./teach/teach.js";

const PAGES = {
  start: { title: "Start", icon: "house", view: Start },
  ontology: { title: "Ontology", icon: "list-tree", view: Ontology },
  teach: { title: "Teach", icon: "graduation-cap", view: Teach },
  read: { title: "Read", icon: "book-open", view: Read, showsFacts: true },
  rules: { title: "Rules", icon: "wand-sparkles", view: Rules, showsFacts: true },
  explore: { title: "Explore", icon: "compass", view: Explore, showsFacts: true },
  review: { title: "Review", icon: "clipboard-check", view: Review, showsFacts: true },
  audit: { title: "Audit", icon: "target", view: Audit },
};
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const theme = () => localStorage.getItem("theme") ?? (systemIsDark.matches ? "dark" : "light");

function ThemeSwitch() {
  const other = theme() === "dark" ? "light" : "dark";
  const flip = () => {
    localStorage.setItem("theme", other);
    draw();
  };
  return html`
    <${Button}
      kind="ghost"
      icon=${other === "dark" ? "moon" : "sun"}
      name=${`Use the ${other} theme`}
      onClick=${flip}
    />
  `;
}

function Workbench() {
  const isCorrectable = PAGES[route().page]?.showsFacts && store.status?.overview.documents > 0;
  useEffect(() => {
    if (isCorrectable) post("prepare").catch(() => {});
  }, [isCorrectable]);
  useEffect(() => {
    if (store.status) learnTerms().catch(() => {});
  }, [store.status?.overview.ontology]);
  if (!store.status) {
    return (
      store.trouble &&
      html`<${Empty} icon="circle-alert" title="The project cannot be shown" text=${store.trouble.message} />`
    );
  }
  const { page, tab, params } = route();
  const name = Object.hasOwn(PAGES, page) ? page : "start";
  document.title = `${PAGES[name].title} · ${store.status.name} · obie`;
  return html`
    <div class="shell">
      <header class="brand">
        <img src="pages/logo.svg" alt="" />
        <div>
          <strong>obie</strong>
          <span title=${store.status.name}>${store.status.name}</span>
        </div>
        <${ThemeSwitch} />
      </header>
      <nav class="pages" aria-label="Main">
        ${Object.entries(PAGES).map(
          ([own, { title, icon }]) => html`
            <a href=${href(own)} aria-current=${own === name && "page"}>
              <${Icon} name=${icon} />
              ${title}
            </a>
          `,
        )}
      </nav>
      <div class="stage">
        <${StatusBar} showsFacts=${PAGES[name].showsFacts} />
        <main key=${name} class=${name}><${PAGES[name].view} tab=${tab} params=${params} /></main>
      </div>
      ${store.evidence && html`<${Evidence} key=${store.evidence} ...${store.evidence} />`}
      <${Toasts} />
    </div>
  `;
}

function draw() {
  document.documentElement.dataset.theme = theme();
  render(
    html`<${Workbench} />`,
    document.body,
  );
}

addEventListener("hashchange", () => {
  change({ evidence: null });
  for (const pane of document.querySelectorAll("main, .split > :last-child")) pane.scrollTo(0, 0);
});
systemIsDark.addEventListener("change", draw);
// A file that is dropped beside its target would take the workbench's place in the tab.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
watch(draw);
