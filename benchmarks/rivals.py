"""Prints the words per CPU second of what obie is compared with. Loading is left out, which favours them.

    python benchmarks/rivals.py bert TEXTS.jsonl SHARE           needs torch and transformers
    python benchmarks/rivals.py spacy TEXTS.jsonl SHARE MODEL    needs spaCy, and the model's folder

SHARE is the part of the text that is timed. It is spread evenly over the batches that the whole text makes.
"""

import json
import re
import sys
import time
from pathlib import Path

BASELINE, BATCH = "dslim/bert-base-NER", 32


def spread(items: list, share: float) -> list:
    step = max(round(1 / share), 1)
    return items[min(step, len(items)) // 2 :: step]


def bert(texts: list[str], share: float) -> float:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer, model = (
        AutoTokenizer.from_pretrained(BASELINE),
        AutoModelForTokenClassification.from_pretrained(BASELINE),
    )
    sentences = [own for text in texts for own in re.split(r"(?<=[.!?])[\"”]?\s+|\n\s*\n", text) if own.strip()]
    sentences.sort(key=lambda sentence: len(tokenizer.tokenize(sentence)))
    batches = spread([sentences[first : first + BATCH] for first in range(0, len(sentences), BATCH)], share)
    start = time.process_time()
    with torch.inference_mode():
        for batch in batches:
            model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))
    return sum(len(sentence.split()) for batch in batches for sentence in batch) / (time.process_time() - start)


def spacy(texts: list[str], share: float, model: str) -> float:
    from spacy import load

    nlp, texts = load(model), spread(texts, share)
    start = time.process_time()
    for _ in nlp.pipe(texts):
        pass
    return sum(len(text.split()) for text in texts) / (time.process_time() - start)


if __name__ == "__main__":
    name, file, share, *more = sys.argv[1:]
    texts = [json.loads(line)["text"] for line in Path(file).read_text(encoding="utf-8").splitlines()]
    print({"bert": bert, "spacy": spacy}[name](texts, float(share), *more))
