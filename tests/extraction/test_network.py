import numpy as np
import pytest

from newscrawl.extraction.builtin.network import Network
from training.networks import fit_network

ROWS = np.random.default_rng(1).normal(size=(4000, 6)).astype(np.float32) * np.float32([1, 1, 1, 1, 1, 1000])
TARGETS = ROWS[:, 0] * ROWS[:, 5] > 0


def fitted(targets=TARGETS, weights=None):
    weights = np.ones(len(ROWS)) if weights is None else weights
    return fit_network(ROWS, targets, weights, units=32, steps=300, decay=0.1, dropout=0.05)


def test_a_network_learns_an_interaction_between_features_of_any_scale():
    assert np.mean((fitted().probabilities(ROWS) > 0.5) == TARGETS) > 0.95


def test_rows_count_by_their_weight():
    coins = np.arange(len(ROWS)) % 2
    assert fitted(coins, 1 + 3.0 * coins).probabilities(ROWS).mean() == pytest.approx(0.8, abs=0.03)


def test_a_row_scores_the_same_alone_and_among_thousands():
    network = fitted()
    alone = [network.log_odds(ROWS[index : index + 1])[0] for index in range(0, len(ROWS), 97)]
    assert network.log_odds(ROWS)[::97] == pytest.approx(alone, abs=1e-4)


def test_a_feature_beyond_its_range_in_training_counts_as_at_its_edge():
    rows = np.array([ROWS.max(axis=0), ROWS.max(axis=0) * 1000])
    assert np.ptp(fitted().log_odds(rows)) == pytest.approx(0, abs=1e-4)


def test_a_second_fit_equals_the_saved_first(tmp_path):
    fitted().save(tmp_path / "network.npz")
    assert np.array_equal(Network.load(tmp_path / "network.npz").log_odds(ROWS), fitted().log_odds(ROWS))
