"""A neural network with one hidden layer, which scores rows of features in a handful of array operations."""

from dataclasses import dataclass

import numpy as np

from newscrawl.extraction.builtin.scorer import Floats, Scorer

# OpenBLAS starts threads for a product of more multiplications, and at these sizes they only burn CPU time.
_PRODUCTS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Network(Scorer):
    """The weights of a trained network, which give a score for each row of features."""

    inputs: Floats
    """For each feature, its weight in each hidden unit."""
    biases: Floats
    outputs: Floats
    offset: Floats
    lowest: Floats
    highest: Floats
    """Each feature's trusted range. Beyond it the score would run off, and drop paragraphs of a very long text."""

    def hidden(self, squashed: Floats) -> Floats:
        return np.maximum(squashed @ self.inputs + self.biases, 0)

    def log_odds(self, rows: Floats) -> Floats:
        squashed = squash(np.minimum(np.maximum(rows, self.lowest), self.highest))
        step = _PRODUCTS_AT_ONCE // self.inputs.size
        scores = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), step):
            scores[start : start + step] = self.hidden(squashed[start : start + step]) @ self.outputs
        return scores + self.offset


def squash(rows: Floats) -> Floats:
    """Sizes and distances have no bound, so the network sees their logarithms."""
    return np.asarray(np.copysign(np.log(np.abs(rows) + 1), rows))
