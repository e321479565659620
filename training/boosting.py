"""Fit trees with LightGBM, and export them as a `Forest`."""

from collections import defaultdict
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import ArrayLike

from newscrawl.extraction.builtin.trees import MAX_LEAVES, Forest

_ALL_LEAVES = (1 << MAX_LEAVES) - 1
_DEFAULTS = {
    "objective": "cross_entropy",
    "num_leaves": MAX_LEAVES,
    "learning_rate": 0.1,
    "max_bin": 31,
    "use_missing": False,
    "seed": 1,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


def fit_forest(
    rows: ArrayLike,
    targets: ArrayLike,
    *,
    trees: int = 100,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    **parameters: Any,
) -> Forest:
    """Fit targets between 0 and 1. `parameters` are LightGBM's, and `groups` is for its ranking objectives."""
    data = lightgbm.Dataset(np.asarray(rows, np.float32), np.asarray(targets), weight=weights, group=groups)
    return export(lightgbm.train(_DEFAULTS | parameters, data, trees))


def export(booster: lightgbm.Booster) -> Forest:
    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    leaves = np.zeros((len(trees), MAX_LEAVES), np.float32)
    tests: dict[int, list[tuple[np.float32, int, int]]] = defaultdict(list)

    def number_leaves(node: dict[str, Any], tree: int, first: int) -> int:
        if "leaf_value" in node:
            if first >= MAX_LEAVES:
                raise ValueError(f"a tree may have at most {MAX_LEAVES} leaves")
            leaves[tree, first] = node["leaf_value"]
            return first + 1
        if node["decision_type"] != "<=" or node["missing_type"] != "None":
            raise ValueError("categorical features and missing values are not supported")
        middle = number_leaves(node["left_child"], tree, first)
        left_leaves = (1 << middle) - (1 << first)
        tests[node["split_feature"]].append((_rounded_down(node["threshold"]), tree, _ALL_LEAVES ^ left_leaves))
        return number_leaves(node["right_child"], tree, middle)

    for tree, root in enumerate(trees):
        number_leaves(root, tree, 0)

    features = sorted(tests)
    steps = [sorted({threshold for threshold, _, _ in tests[feature]}) for feature in features]
    offsets = np.cumsum([0, *(len(each) + 1 for each in steps)], dtype=np.int32)
    thresholds = np.full((max(map(len, steps), default=0), len(features)), np.inf, np.float32)
    masks = np.full((offsets[-1], len(trees)), _ALL_LEAVES, np.uint16)
    for row, feature in enumerate(features):
        thresholds[: len(steps[row]), row] = steps[row]
        for threshold, tree, remaining in tests[feature]:
            masks[offsets[row] + steps[row].index(threshold) + 1 : offsets[row + 1], tree] &= remaining
    return Forest(np.array(features, np.int32), thresholds, offsets[:-1], masks, leaves)


def _rounded_down(threshold: float) -> np.float32:
    """The single-precision threshold that sorts single-precision values as `threshold` does."""
    rounded = np.float32(threshold)
    return np.nextafter(rounded, np.float32(-np.inf)) if float(rounded) > threshold else rounded
