"""Random forests. One forest for each leaf size serves every number of trees."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from cutline.resampling.coding import Ordered
from cutline.resampling.models.base import Fit, Floats


class Forest(Fit):
    follows_shares = False

    def code(self) -> Ordered:
        return Ordered(self.cases, self.rows)

    def learn(self, matrix: NDArray[Any], truth: NDArray[np.intp]) -> None:
        self.forests: list[tuple[list[Any], dict[int, int]]] = []  # the trees, and the candidate for each size
        for leaf in dict.fromkeys(setting["leaf"] for setting in self.settings):
            sizes = {setting["trees"]: index for index, setting in enumerate(self.settings) if setting["leaf"] == leaf}
            with self.attempt(*sizes.values()):
                model = RandomForestClassifier(max(sizes), min_samples_leaf=leaf, random_state=self.seed)
                self.forests.append(([each.tree_ for each in model.fit(matrix, truth).estimators_], sizes))

    def apply(self, matrix: NDArray[Any]) -> Iterator[tuple[int, Floats]]:
        for trees, sizes in self.forests:
            total = np.zeros((len(matrix), len(self.present)))
            for count, tree in enumerate(trees, 1):
                total += tree.predict(matrix)
                if count in sizes:
                    yield sizes[count], total / count
