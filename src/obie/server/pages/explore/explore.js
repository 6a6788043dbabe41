// The views of the knowledge base.
import { html } from "../lib/html.js";
import { href } from "../lib/routes.js";
import { store } from "../lib/store.js";
import { Button, Heading, Tabs } from "../parts/controls.js";
import { NeedsFacts } from "../parts/needs.js";
import { Ask } from "./ask.js";
import { Facts } from "./facts.js";
import { Graph } from "./graph.js";
import { Incidents } from "./incidents.js";
import { Places } from "./map.js";
import { Profiles } from "./profiles.js";
import { Search } from "./search.js";
import { Timeline } from "./timeline.js";
import { Topics } from "./topics.js";
import { Trends } from "./trends.js";
import { Watching } from "./watching.js";

const TABS = {
  incidents: { title: "Incidents", icon: "table", view: Incidents },
  facts: { title: "Facts", icon: "quote", view: Facts },
  profiles: { title: "Profiles", icon: "users", view: Profiles },
  graph: { title: "Graph", icon: "waypoints", view: Graph },
  timeline: { title: "Timeline", icon: "calendar", view: Timeline },
  map: { title: "Map", icon: "map", view: Places },
  trends: { title: "Trends", icon: "trending-up", view: Trends },
  topics: { title: "Topics", icon: "layers", view: Topics },
  search: { title: "Search", icon: "search", view: Search },
  ask: { title: "Ask", icon: "message-circle-question", view: Ask },
  watching: { title: "Watch lists", icon: "bell", view: Watching },
};

export function Explore({ tab, params }) {
  const { events, has_own_ontology } = store.status.overview;
  const current = Object.hasOwn(TABS, tab) ? tab : events && has_own_ontology ? "incidents" : "profiles";
  // Filters hold from one view to the next.
  const { id, offset, kind, other, other_name, by, question, ...filters } = params;
  return html`
    <${Heading} title="Explore" lead="Click any fact to see the sentence that it came from.">
      <${Button} icon="download" to=${href("review/export")}>Export<//>
    <//>
    <${Tabs} page="explore" tabs=${TABS} current=${current} params=${filters} />
    <${NeedsFacts} purpose="explore their facts"><${TABS[current].view} params=${params} /><//>
  `;
}
