"""What the trees and the networks share: a file of arrays, and a score for each row of features."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

MODELS = Path(__file__).with_name("models")

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Scorer(ABC):
    """A model whose fields are all arrays."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))

    @abstractmethod
    def log_odds(self, rows: Floats) -> Floats:
        """The score of each row of features. Rows hold no NaN."""

    def probabilities(self, rows: Floats) -> Floats:
        return logistic(self.log_odds(rows))


def logistic(log_odds: Floats) -> Floats:
    # Unlike exp, tanh cannot overflow.
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), np.float32)
