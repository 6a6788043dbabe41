// The graph's drawing, by Cytoscape, which is loaded only when it is first needed.
import { hue, label, title } from "../lib/words.js";

/** Cytoscape reads only plain colours, so the browser works them out. */
function plain(colour) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = colour;
  const paint = new OffscreenCanvas(1, 1).getContext("2d");
  paint.fillStyle = getComputedStyle(probe).color;
  paint.fillRect(0, 0, 1, 1);
  probe.remove();
  return `rgb(${paint.getImageData(0, 0, 1, 1).data.slice(0, 3).join()})`;
}

function styles() {
  const [ink, quiet, edge, surface, accent] = ["ink", "quiet", "edge", "surface", "accent"].map((name) =>
    plain(`var(--${name})`),
  );
  const text = {
    label: "data(label)",
    "font-family": "Inter, sans-serif",
    "text-background-color": surface,
    "text-background-opacity": 0.85,
    "text-background-padding": 2,
  };
  return [
    {
      selector: "node",
      style: {
        ...text,
        color: ink,
        "font-size": 12,
        "text-valign": "bottom",
        "text-margin-y": 5,
        "text-wrap": "wrap",
        "text-max-width": 140,
        width: "data(size)",
        height: "data(size)",
        "background-color": "data(colour)",
      },
    },
    { selector: "node.open", style: { "font-weight": 600, "border-width": 3, "border-color": edge } },
    { selector: "node.chosen", style: { "border-color": accent } },
    {
      selector: "edge",
      style: {
        ...text,
        color: quiet,
        "font-size": 10,
        "text-rotation": "autorotate",
        "text-events": "yes",
        "curve-style": "bezier",
        "line-color": edge,
        width: "data(width)",
      },
    },
  ];
}

export async function drawing(container, start, { onNode, onEdge }) {
  const { default: cytoscape } = await import("../vendor/cytoscape.js");
  const graph = cytoscape({ container, style: styles(), minZoom: 0.2, maxZoom: 1.25 });
  const addNode = (thing, position) =>
    graph.add({
      data: {
        id: thing.id,
        thing,
        label: thing.type ? `${thing.name}\n(${title(thing.type)})` : thing.name,
        colour: plain(`oklch(68% 0.13 ${hue(thing.type)})`),
        size: 16 + 4 * Math.log2(1 + thing.documents),
      },
      position,
    });
  addNode(start, { x: 0, y: 0 });
  graph.on("tap", "node", ({ target }) => onNode(target.data("thing")));
  graph.on("tap", "edge", ({ target }) => onEdge(target.source().data("thing"), target.data("link")));
  const across = container.clientWidth < 500 ? 0.7 : 1.3;
  const fit = () => graph.fit(undefined, 20);

  /** New nodes go round the one that is opened, on its far side from the rest. Nothing else moves. */
  function expand(thing, links) {
    const node = graph.$id(thing.id);
    const [{ x, y }, isFirst] = [node.position(), thing.id === start.id];
    const fresh = [...new Map(links.map((link) => [link.thing.id, link.thing])).values()].filter((other) =>
      graph.$id(other.id).empty(),
    );
    const ring = node.data("rings") ?? 0;
    const sweep = isFirst ? 2 * Math.PI : Math.min(Math.PI, 0.5 * fresh.length);
    const reach = 190 + 6 * fresh.length + 130 * ring;
    fresh.forEach((other, at) => {
      const angle = Math.atan2(y, x) + sweep * ((at + 0.5 + ring / 2) / fresh.length - 0.5);
      addNode(other, { x: x + across * reach * Math.cos(angle), y: y + 0.85 * reach * Math.sin(angle) });
    });
    for (const [id, own] of Map.groupBy(links, (link) => [thing.id, link.thing.id].toSorted().join())) {
      const link = {
        ...own[0],
        facts: [...new Map(own.flatMap((one) => one.facts).map((fact) => [fact.id, fact])).values()],
      };
      const wording = [...new Set(own.map((one) => label(one.type)))].slice(0, 2).join(", ");
      graph.$id(id).remove();
      graph.add({
        data: {
          id,
          source: thing.id,
          target: link.thing.id,
          link,
          label: wording,
          width: 1 + Math.log2(1 + link.facts.length) / 2,
        },
      });
    }
    graph.nodes().removeClass("chosen");
    node.addClass("open chosen").data("rings", ring + Boolean(fresh.length));
    fit();
  }

  return {
    expand,
    fit,
    recolour: () => {
      graph.style(styles());
    },
    destroy: () => graph.destroy(),
  };
}
