"""How long each page of the workbench takes to show, from the change of address until nothing on it is loading.

python benchmarks/pages.py PROJECT

It also gives the API's slowest answer to the page, and the CPU time of the server and the browser together.
It needs Chromium and the extra `dev`, and a project that has been extracted. It reads no document again.
"""

import shutil
import subprocess
import sys
from statistics import median
from urllib.parse import quote

import psutil
from playwright.sync_api import Page, sync_playwright

RUNS = 5
# Settled means that no request is under way and nothing is marked as loading, for four frames running.
SHOW = """async (address) => {
    const start = performance.now();
    let [calm, end] = [0, 0];
    performance.clearResourceTimings();
    location.hash = address;
    while (calm < 4) {
        await new Promise(requestAnimationFrame);
        calm = window.requests || document.querySelector("[aria-busy=true], main progress") ? 0 : calm + 1;
        if (calm === 1) end = performance.now();
    }
    const waits = performance.getEntriesByType("resource").filter((one) => one.name.includes("/api/"));
    return [(end - start) / 1000, Math.max(0, ...waits.map((one) => one.responseEnd - one.requestStart)) / 1000];
}"""
COUNT_REQUESTS = """{
    const plain = fetch;
    window.requests = 0;
    window.fetch = (...given) => (window.requests++, plain(...given).finally(() => window.requests--));
}"""


def cpu_seconds() -> float:
    return sum(sum(process.cpu_times()[:2]) for process in psutil.Process().children(recursive=True))


def shown(page: Page, address: str) -> tuple[float, ...]:
    page.evaluate(SHOW, "#/rules")
    before = cpu_seconds()
    return *page.evaluate(SHOW, f"#/{address}"), cpu_seconds() - before


command = [sys.executable, "-m", "obie", "serve", sys.argv[1], "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
    try:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page(
            base_url=server.stdout.readline().strip(), viewport={"width": 1366, "height": 768}
        )
        while not page.request.get("api/project").json()["overview"]["is_indexed"]:
            page.wait_for_timeout(1000)
        document = page.request.get("api/documents").json()["items"][0]["id"]
        term = page.request.get("api/seedable").json()["items"][0]["name"]
        views = "incidents facts profiles graph timeline map trends topics search?words=said watching"
        addresses = [
            *("start", f"ontology?name={quote(term)}", "read", f"read?id={quote(document)}", "rules/learned"),
            *(f"explore/{view}" for view in views.split()),
            *(f"review/{view}" for view in ("facts", "merges", "changes", "history", "export")),
        ]
        page.add_init_script(COUNT_REQUESTS)
        page.goto("#/rules")
        page.wait_for_selector("main")
        print(f"{'Page':40} first  median  slowest answer   CPU")
        for address in addresses:
            seconds, answers, cpu = zip(*(shown(page, address) for _ in range(RUNS)), strict=True)
            print(f"{address:40} {seconds[0]:5.2f} {median(seconds):7.2f} {median(answers):15.2f} {median(cpu):5.2f}")
    finally:
        server.terminate()
