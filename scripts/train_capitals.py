"""Rebuilds the model of capitals that ships in the package. docs/models.md is its model card.

python scripts/train_capitals.py DOCUMENTS.jsonl.gz...

A document that states its `licence` is used only if that allows commercial use.
"""

import sys

import numpy as np
from scipy import sparse
from sklearn.neural_network import MLPClassifier

from obie.documents.casing import WORD
from obie.documents.reading import read_documents
from obie.language.capitals import BUCKETS, FILE, describe, first_guess, is_decided_here
from obie.language.parser import plain_text

FREE = ("CC-BY-4.0", "CC-BY-2.5", "CC-BY-SA-3.0")
NETWORKS, UNITS, EPOCHS = 3, 32, 4


def examples(text: str) -> tuple[sparse.csr_matrix, np.ndarray]:
    restored, _ = first_guess(plain_text(text))
    words, (measures, buckets) = list(WORD.finditer(restored)), describe(restored)
    rows = np.repeat(np.arange(len(words)), buckets.shape[1])
    spellings = sparse.csr_matrix((np.ones(rows.size, np.float32), (rows, buckets.ravel())), (len(words), BUCKETS))
    kept = np.array(list(map(is_decided_here, words)))
    answers = np.array([text[word.start()].isupper() for word in words])
    return sparse.hstack([measures, spellings], "csr")[kept], answers[kept]


def main(*files: str) -> None:
    documents = [found.document for found in read_documents(files)]
    inputs, answers = zip(
        *(examples(d.text) for d in documents if d.metadata.get("licence", FREE[0]) in FREE), strict=True
    )
    inputs, answers = sparse.vstack(inputs, "csr"), np.concatenate(answers)
    print(f"{len(answers):,} words")
    networks = [
        MLPClassifier((UNITS,), alpha=0.02, batch_size=256, max_iter=EPOCHS, random_state=seed).fit(inputs, answers)
        for seed in range(NETWORKS)
    ]
    # Side by side they are one wider network, whose output is the sum of theirs.
    first = np.hstack([network.coefs_[0] for network in networks])
    arrays = {
        "measures": first[:-BUCKETS],
        "buckets": first[-BUCKETS:].round(2),
        "bias": np.hstack([network.intercepts_[0] for network in networks]),
        "output": np.vstack([network.coefs_[1] for network in networks]),
        "output_bias": sum(network.intercepts_[1] for network in networks),
    }
    np.savez_compressed(FILE, **{name: array.astype(np.float16) for name, array in arrays.items()})


if __name__ == "__main__":
    main(*sys.argv[1:])
