"""Fewer dimensions for an encoder's vectors."""

from __future__ import annotations

import numpy as np

from obie.domain.network import Floats, Scaler


def imitating_scaler(vectors: Floats, scores: Floats) -> Scaler:
    """Makes of one encoder's vectors the nearest that it can to another's standard scores, by ridge regression."""
    plain = Scaler(vectors.mean(axis=0), vectors.std(axis=0) + np.float32(0.01))
    given = (vectors - plain.mean) / plain.spread
    projection = np.linalg.solve(given.T @ given + 100 * np.eye(given.shape[1]), given.T @ scores)
    return Scaler(plain.mean, plain.spread, projection.astype(np.float32))


def principal_scaler(vectors: Floats, dimensions: int) -> Scaler:
    """Keeps the directions in which the vectors vary most, and evens them out by half."""
    mean, spread = vectors.mean(axis=0), vectors.std(axis=0) + np.float32(0.01)
    scores = (vectors - mean) / spread
    # A few vectors span few directions, so each is taken to vary at least a little.
    variances, directions = np.linalg.eigh((scores.T @ scores + 100 * np.eye(len(mean))) / (len(scores) + 100))
    projection = (directions * (0.7 * variances**-0.25))[:, ::-1][:, :dimensions]
    return Scaler(mean, spread, np.ascontiguousarray(projection, np.float32))
