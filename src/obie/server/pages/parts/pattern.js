// A rule's pattern, with its slots picked out.
import { html } from "../lib/html.js";
import { label, tint } from "../lib/words.js";

export const Pattern = ({ text }) => html`
  <span class="pattern">
    ${text.split(/(<[^<>]*>\??)/).map((piece, at) => {
      const [, name, rest, optional] = (at % 2 && piece.match(/^<([\w:-]*)(.*)>(\??)$/s)) || [];
      if (!name) return piece.replaceAll("|", " / ").replaceAll("_", " ");
      return html`
        <span class=${optional ? "slot optional" : "slot"} style=${tint(name)}>
          <strong>${name === "x" ? "this" : label(name)}</strong>
          ${rest}${optional && ", if any"}
        </span>
      `;
    })}
  </span>
`;
