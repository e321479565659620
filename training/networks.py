"""Fit a `Network` by stochastic gradient descent, with AdamW (Loshchilov and Hutter, 2019)."""

from dataclasses import replace

import numpy as np

from newscrawl.extraction.builtin.network import Network, squash
from newscrawl.extraction.builtin.outline import Numbers
from newscrawl.extraction.builtin.scorer import Floats, logistic

_BATCH = 256
_LEARNING_RATE = 0.006
_WARM_UP_STEPS = 30
_LEAST_SPREAD = 0.05


def fit_network(
    rows: Floats, targets: Numbers, weights: Numbers, *, units: int, steps: int, decay: float, dropout: float
) -> Network:
    """Fit targets between 0 and 1. `dropout` is the share of features that each step hides."""
    random = np.random.default_rng(1)
    squashed = squash(rows)
    mean, spread = squashed.mean(axis=0), squashed.std(axis=0) + _LEAST_SPREAD
    standard, targets = (squashed - mean) / spread, targets.astype(np.float32)
    width = rows.shape[1]
    parameters = (
        random.standard_normal((width, units), np.float32) / width**0.5,
        np.zeros(units, np.float32),
        random.standard_normal(units, np.float32) / units,
        np.zeros(1, np.float32),
    )
    network = Network(*parameters, rows.min(axis=0), rows.max(axis=0))
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
    for step, batch in enumerate(random.choice(len(rows), (steps, _BATCH), p=weights / weights.sum()), 1):
        shown = standard[batch] * (random.random((_BATCH, width), np.float32) >= dropout) / (1 - dropout)
        rate = _LEARNING_RATE * min(1, step / _WARM_UP_STEPS) * (1 - step / steps)
        gradients = _gradients(network, shown, targets[batch])
        for parameter, gradient, (trend, square) in zip(parameters, gradients, moments, strict=True):
            trend += 0.1 * (gradient - trend)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * (decay * parameter + trend / (np.sqrt(square / (1 - 0.99**step)) + 1e-8))
    # Standardising is linear, so the first layer can do it.
    inputs = network.inputs / spread[:, None]
    return replace(network, inputs=inputs, biases=network.biases - mean @ inputs)


def _gradients(network: Network, rows: Floats, targets: Floats) -> tuple[Floats, ...]:
    """Of the mean cross-entropy, for each of the network's arrays."""
    hidden = network.hidden(rows)
    errors = (logistic(hidden @ network.outputs + network.offset) - targets) / len(rows)
    by_unit = np.outer(errors, network.outputs) * (hidden > 0)
    return rows.T @ by_unit, by_unit.sum(axis=0), errors @ hidden, errors.sum(keepdims=True)
