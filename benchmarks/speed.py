"""Times obie's command line beside a BERT tagger and stock spaCy, on the same text and the same one core.

    python benchmarks/speed.py ../shared --torch PYTHON

The folder holds corpora/casie, corpora/muc4 and tools/score.py. PYTHON has torch and transformers.
"""

import argparse
import gzip
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from obie.language.models import parser_folder

RULE = '- {{event: Databreach, pattern: "<attacker>? {verbs} <compromisedData>"}}\n'
BEFORE, AFTER = RULE.format(verbs="exfiltrated"), RULE.format(verbs="exfiltrated|harvested")
LAYERS = {"casie": ("triggers", "arguments"), "muc4": ("role_fillers", "templates")}


def output_of(*command: object) -> str:
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    done = subprocess.run(
        [*map(str, command)], capture_output=True, text=True, env=os.environ | one_thread, check=False
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def obie(*arguments: object) -> float:
    """The CPU seconds of one command, start-up and any workers included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output_of(sys.executable, "-m", "obie", *arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def records(file: Path) -> list[dict]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def write(file: Path, documents: list[dict]) -> Path:
    bare = ({key: document.get(key) for key in ("id", "text", "date")} for document in documents)
    file.write_text("".join(json.dumps(document) + "\n" for document in bare), encoding="utf-8")
    return file


class Bench:
    def __init__(self, name: str, options: argparse.Namespace, folder: Path) -> None:
        self.name, self.options, self.corpus = name, options, options.shared / "corpora" / name
        self.project, self.folder = folder / name, folder
        if not self.project.exists():
            obie("init", self.project, "--ontology", self.corpus / "ontology.ttl")
        obie("train", self.project, self.corpus / "train.jsonl.gz")
        dev = records(self.corpus / "dev.jsonl.gz")
        self.dev, documents, self.words = write(folder / f"{name}-dev.jsonl", dev), [], 0
        pool = [*dev, *records(self.corpus / "train.jsonl.gz")]
        for number, document in enumerate(cycle(pool)):
            # The added line breaks make each a text that the project has stored no parse or vectors of.
            text = document["text"] + "\n" * (1 + number // len(pool))
            documents.append({**document, "id": f"{number:06}", "text": text})
            self.words += len(text.split())
            if self.words >= options.words:
                break
        self.texts = write(folder / f"{name}-texts.jsonl", documents)
        self.baseline = self.rival(options.torch, "bert", options.bert_share)

    def rival(self, python: str, name: str, share: float, *more: object) -> float:
        rate = float(output_of(python, Path(__file__).with_name("rivals.py"), name, self.texts, share, *more))
        self.row(name, rate, rate if name == "bert" else self.baseline)
        return rate

    def row(self, what: str, rate: float, baseline: float, remark: str = "") -> None:
        print(f"| {self.name} | {what} | {rate:,.0f} | {rate / baseline:.1f} | {remark} |", flush=True)

    def extraction(self, *flags: str, rule: str = "") -> Path:
        """The score is the model's alone. The timed run has the rule too."""
        output, rules = self.folder / f"{self.name}{''.join(flags)}.jsonl", self.project / "rules.yaml"
        rules.write_text("", encoding="utf-8")
        obie("extract", self.project, self.dev, "-o", output, *flags)  # This also learns the fast setting.
        scorer = self.options.shared / "tools" / "score.py"
        scores = json.loads(output_of(sys.executable, scorer, self.corpus / "dev.jsonl.gz", output))
        rules.write_text(rule, encoding="utf-8")
        rate = self.words / obie("extract", self.project, self.texts, "-o", output, *flags)
        remark = ", ".join(f"{layer} {scores[layer]['f1']:.1f}" for layer in LAYERS[self.name])
        self.row(" ".join(["obie", *flags]), rate, self.baseline, remark)
        return output

    def edit(self, fresh: Path) -> None:
        project, stored = self.folder / "edited", self.folder / "stored.jsonl"
        shutil.rmtree(project, ignore_errors=True)
        shutil.copytree(self.project, project, ignore=shutil.ignore_patterns("*.f16"))
        obie("add", project, self.texts)
        (project / "rules.yaml").write_text(BEFORE, encoding="utf-8")
        first = obie("extract", project)
        (project / "rules.yaml").write_text(AFTER, encoding="utf-8")
        again = obie("extract", project)
        obie("extract", project, "-o", stored)
        verdict = "identical to" if facts_in(stored) == facts_in(fresh) else "DIFFERENT from"
        self.row("obie, stored documents", self.words / first, self.baseline)
        remark = f"{first / again:.1f} times the first; {verdict} a fresh run"
        self.row("the same after a rule's edit", self.words / again, self.baseline, remark)


def facts_in(file: Path) -> list[dict]:
    """Only stored documents' entities and incidents have an identity across the collection."""
    documents = records(file)
    for document in documents:
        for fact in (*document["entities"], *document["templates"]):
            fact.pop("identity", None)
    return documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--torch", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--words", type=int, default=300_000)
    parser.add_argument("--bert-share", type=float, default=0.02, help="of the text that BERT is timed on")
    parser.add_argument("--spacy-share", type=float, default=0.1, help="the same for spaCy")
    parser.add_argument("--keep", type=Path, help="a folder for the projects, so that a second run need not train")
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("| Text | Program | Words a CPU second | Times BERT's | F1 on dev |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        casie = Bench("casie", options, folder)
        casie.rival(sys.executable, "spacy", options.spacy_share, parser_folder())
        fresh = casie.extraction(rule=AFTER)
        casie.extraction("--fast")
        Bench("muc4", options, folder).extraction()
        casie.edit(fresh)


if __name__ == "__main__":
    main()
