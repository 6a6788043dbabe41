"""Copies the pinned libraries, fonts, icons and outlines that the workbench's pages ship, with their licences.

    python scripts/vendor_pages.py

It needs npm, and takes the packages from the registry that npm is set to use.
"""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

PAGES = Path(__file__).parent.parent / "src" / "obie" / "server" / "pages"
VENDOR = PAGES / "vendor"
PACKAGES = {
    "preact@11.3.0": {"dist/preact.mjs": "preact.js", "hooks/dist/hooks.mjs": "hooks.js"},
    "htm@3.1.1": {"dist/htm.mjs": "htm.js"},
    "cytoscape@3.35.1": {"dist/cytoscape.esm.min.mjs": "cytoscape.js"},
    "topojson-client@3.1.0": {},
    "world-atlas@2.0.2": {},
    "lucide-static@1.94.0": {},
    "@fontsource-variable/inter@6.0.1": {"files/inter-latin-wght-normal.woff2": "inter.woff2"},
    "@fontsource-variable/source-serif-4@5.3.2": {"files/source-serif-4-latin-wght-normal.woff2": "source-serif.woff2"},
}
# Each country as one SVG path in degrees. A ring that crosses the date line goes on past it.
OUTLINES = """
const world = require("world-atlas/countries-110m.json");
const ring = (points) => "M" + points.map(([x, y], n) => {
  if (n && Math.abs(x - points[n - 1][0]) > 180) points[n][0] = x += 360 * Math.sign(points[n - 1][0] - x);
  return `${+x.toFixed(2)} ${+(-y).toFixed(2)}`;
}).join(" ") + "Z";
const countries = require("topojson-client").feature(world, world.objects.countries).features
  .filter((country) => country.properties.name !== "Antarctica")
  .map(({properties, geometry: {type, coordinates}}) =>
    [properties.name, (type === "Polygon" ? coordinates : coordinates.flat()).map(ring).join("")]);
console.log(JSON.stringify(countries));
"""


def used_icons(modules: Path) -> str:
    """A sprite of those that `icons.txt` lists."""
    symbols = []
    for name in (PAGES / "icons.txt").read_text().split():
        drawing = (modules / "lucide-static" / "icons" / f"{name}.svg").read_text()
        shapes = " ".join(re.search(r"<svg[^>]*>(.*)</svg>", drawing, re.DOTALL)[1].split())
        symbols.append(f'<symbol id="{name}" viewBox="0 0 24 24">{shapes}</symbol>\n')
    return f'<svg xmlns="http://www.w3.org/2000/svg">\n{"".join(symbols)}</svg>\n'


with tempfile.TemporaryDirectory() as scratch:
    subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--prefix", scratch, *PACKAGES], check=True)
    modules, licences = Path(scratch, "node_modules"), []
    shutil.rmtree(VENDOR, ignore_errors=True)
    VENDOR.mkdir()
    for package, files in PACKAGES.items():
        home = modules / package.rpartition("@")[0]
        licences.append(f"{package}\n{'=' * len(package)}\n\n{(home / 'LICENSE').read_text().strip()}\n")
        for source, name in files.items():
            content = (home / source).read_bytes()
            if name.endswith(".js"):  # A browser needs a path for an import, and the source maps are not shipped.
                content = re.sub(rb"//# sourceMappingURL=\S+", b"", content.replace(b'"preact"', b'"./preact.js"'))
            (VENDOR / name).write_bytes(content)
    outlines = subprocess.run(["node", "-e", OUTLINES], cwd=scratch, check=True, capture_output=True, text=True).stdout
    (VENDOR / "countries.json").write_text(json.dumps(json.loads(outlines), indent=0))
    (VENDOR / "icons.svg").write_text(used_icons(modules))
    (VENDOR / "LICENCES.txt").write_text("\n\n".join(licences))
