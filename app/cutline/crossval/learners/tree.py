"""A tree grown once, then pruned for each cp by rpart's rule, which scikit-learn's ccp_alpha is not."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from cutline.crossval.cases import Rows
from cutline.crossval.learners.base import Fit, Floats
from cutline.crossval.learners.coding import Ordered, level_name
from cutline.crossval.learners.explanation import Explanation, TreeNode
from cutline.stats.sweep import shortest_between
from cutline.text import formats

_SMALLEST_SPLIT, _SMALLEST_LEAF, _DEEPEST = 20, 7, 30  # rpart's defaults
_MOST_LEVELS_NAMED = 12  # in the answer that has more of them


class Tree(Fit):
    follows_shares = False

    def code(self) -> Ordered:
        return Ordered(self.cases, self.rows)

    def learn(self, matrix: NDArray[Any], truth: NDArray[np.intp]) -> None:
        root_errors = len(truth) - np.bincount(truth, self.weights).max()
        prices = np.array([setting["cp"] for setting in self.settings]) * root_errors  # of one more leaf, in errors
        # A smaller node has too few errors to pay for a split, so growing it would be wasted.
        heaviest = 1 if self.weights is None else self.weights.max()
        worth_splitting = math.floor(prices.min() / (1 - 1 / len(self.present)) / heaviest)
        model = DecisionTreeClassifier(
            min_samples_split=max(_SMALLEST_SPLIT, worth_splitting),
            min_samples_leaf=_SMALLEST_LEAF,
            max_depth=_DEEPEST,
            random_state=self.seed,
        )
        self.tree = model.fit(matrix, truth, self.weights, check_input=bool(np.isnan(matrix).any())).tree_
        self.counts = np.round(self.tree.value[:, 0] * self.tree.weighted_n_node_samples[:, None], 7)
        self.ends = prune(self.tree.children_left, self.tree.children_right, self.counts, prices)

    def apply(self, matrix: NDArray[Any]) -> Iterator[tuple[int, Floats]]:
        counts = self.counts[self.ends[self.tree.apply(matrix)].T]
        return enumerate(counts / counts.sum(axis=2, keepdims=True))

    def explain(self) -> Explanation | None:
        if not self.coding or self.failed:
            return None
        tree, nodes = self.tree, []
        matrix = self.coding.matrix(self.cases.features, self.rows)
        queue = [(0, np.arange(len(matrix)))]
        for node, reached in queue:
            weights = None if self.weights is None else self.weights[reached]
            totals = np.bincount(self.cases.truth[self.rows[reached]], weights, len(self.shares))
            counts = tuple(math.ceil(total - 1e-7) for total in totals.tolist())
            left, right = tree.children_left[node], tree.children_right[node]
            if left < 0 or self.ends[left, 0] != left:
                nodes.append(TreeNode(counts))
                continue
            values = matrix[reached, tree.feature[node]].astype(np.float64)
            goes_left = np.where(np.isnan(values), bool(tree.missing_go_to_left[node]), values <= tree.threshold[node])
            sides = [(left, reached[goes_left]), (right, reached[~goes_left])]
            conditions, turned = self._conditions(node, self.rows[sides[0][1]], self.rows[sides[1][1]])
            question, opposite = conditions[::-1] if turned else conditions
            nodes.append(TreeNode(counts, question, opposite, len(queue), len(queue) + 1))
            queue.extend(sides[::-1] if turned else sides)
        return Explanation(tree=tuple(nodes))

    def _conditions(self, node: int, left: Rows, right: Rows) -> tuple[list[str], bool]:
        """What sends a case left and right, in the data's own terms, and whether to ask about the second."""
        index = int(self.tree.feature[node])
        feature = self.cases.features[index]
        sides = low, high = feature.values[left], feature.values[right]
        if feature.levels is not None:
            levels = [[level_name(feature, code) for code in np.unique(side, sorted=True)] for side in sides]
            conditions = [_among(feature.name, *levels), _among(feature.name, *levels[::-1])]
            return conditions, len(levels[1]) < len(levels[0])
        empty = [bool(np.isnan(side).all()) for side in sides]
        if any(empty):
            return [f"{feature.name} is {'missing' if each else 'known'}" for each in empty], empty[1]
        cut = self.tree.threshold[node] * self.coding.scales[index] + self.coding.middles[index]
        if feature.is_date:
            signs, limit = ("before", "from"), str(np.datetime64(math.floor(cut) + 1, "D"))
        else:
            slack = (np.nanmin(high) - np.nanmax(low)) / 20
            signs, limit = ("≤", ">"), formats.exact(shortest_between(cut - slack, cut + slack))
        gaps = [" or missing" if np.isnan(side).any() else "" for side in sides]
        return [f"{feature.name} {sign} {limit}{gap}" for sign, gap in zip(signs, gaps, strict=True)], False


def _among(name: str, levels: list[str], others: list[str]) -> str:
    if len(levels) > max(_MOST_LEVELS_NAMED, len(others)):
        return f"{name} isn’t {' or '.join(others)}"
    return f"{name} is {' or '.join(levels)}"


def prune(left: NDArray[np.intp], right: NDArray[np.intp], counts: Floats, prices: Floats) -> NDArray[np.intp]:
    """Nodes x prices: where a case bound for each node stops, in the smallest best tree.

    The best has the least errors + price x leaves.
    """
    levels, nodes = [], np.zeros(1, np.intp)
    while len(parents := nodes[left[nodes] >= 0]):
        levels.append((parents, left[parents], right[parents]))
        nodes = np.concatenate(levels[-1][1:])
    cost = (counts.sum(axis=1) - counts.max(axis=1))[:, None] + prices
    splits = np.zeros(cost.shape, bool)
    for parents, lefts, rights in reversed(levels):
        below, own = cost[lefts] + cost[rights], cost[parents]
        splits[parents] = below < own - 1e-7
        cost[parents] = np.minimum(below, own)
    ends = np.zeros(cost.shape, np.intp)
    for parents, *children in levels:
        goes_on, stops_at = splits[parents], ends[parents]
        for nodes in children:
            ends[nodes] = np.where(goes_on, nodes[:, None], stops_at)
            splits[nodes] &= goes_on
    return ends
