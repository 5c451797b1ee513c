"""Classification and regression for scikit-learn, by a network over the features and the target."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

import dagsmith
from dagsmith.runtime.extras import optional_module

base = optional_module("sklearn.base", "scikit-learn")
validation = optional_module("sklearn.utils.validation")
multiclass = optional_module("sklearn.utils.multiclass")


class _NetworkEstimator(base.BaseEstimator):  # type: ignore[name-defined,misc]
    def __init__(
        self,
        algorithm: Any = "anneal",
        *,
        criterion: Any = None,
        max_parents: int | None = None,
        knowledge: Any = None,
        bins: int | None = None,
        time_limit: float | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.criterion = criterion
        self.max_parents = max_parents
        self.knowledge = knowledge
        self.bins = bins
        self.time_limit = time_limit
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _features(self, table: Any, *, is_new: bool) -> dict[str, Any]:
        """A frame's columns keep their own types."""
        if hasattr(table, "columns"):
            validation.validate_data(self, table, reset=is_new, skip_check_array=True)
            columns = [table[name] for name in table.columns]
        else:
            columns = list(
                validation.validate_data(
                    self, table, reset=is_new, dtype=None, ensure_all_finite="allow-nan",
                    ensure_min_samples=1 + is_new,
                ).T
            )  # fmt: skip
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in range(len(columns))])
        return dict(zip(names, columns, strict=True))

    def _targets(self, table: Any, y: Any) -> NDArray[Any]:
        if y is None:
            raise ValueError("this estimator requires y to be passed, but the target y is None")
        values = validation.column_or_1d(y, warn=True)
        validation.check_consistent_length(table, values)
        validation.assert_all_finite(values, input_name="y")
        return values

    def _learn(self, features: dict[str, Any], name: Any, values: Any, kind: str) -> None:
        self.target_ = name if isinstance(name, str) else "target"
        while self.target_ in features:
            self.target_ += "_"
        seed = self.random_state
        if not isinstance(seed, int):
            seed = validation.check_random_state(seed).randint(2**31)
        kinds: Any = {kind: [self.target_]}
        self.result_ = dagsmith.learn(
            features | {self.target_: values}, algorithm=self.algorithm, score=self.criterion,
            max_parents=self.max_parents, knowledge=self.knowledge, bins=self.bins,
            time_limit=self.time_limit, seed=seed,
            threads=None if (self.n_jobs or 1) < 0 else self.n_jobs or 1, **kinds,
        )  # fmt: skip
        self.network_ = dagsmith.fit(self.result_)

    def _predict(self, table: Any) -> dagsmith.Prediction:
        validation.check_is_fitted(self)
        features = self._features(table, is_new=False)
        unknown = np.full(len(next(iter(features.values()))), np.nan)
        return self.network_.predict(features | {self.target_: unknown}, self.target_)


class BayesianNetworkClassifier(base.ClassifierMixin, _NetworkEstimator):  # type: ignore[name-defined,misc]
    """The settings are those of `learn`, with `criterion` for its `score`.

    After `fit`, `network_` is the network, in which the states of `target_` number `classes_`.
    """

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803
        features, values = self._features(X, is_new=True), self._targets(X, y)
        multiclass.check_classification_targets(values)
        self.classes_, codes = np.unique(values, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("the target has only one class")
        self._learn(features, getattr(y, "name", None), codes, "discrete")
        return self

    def predict_proba(self, X: Any) -> Any:  # noqa: N803
        return self._predict(X).probabilities

    def predict(self, X: Any) -> NDArray[Any]:  # noqa: N803
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class BayesianNetworkRegressor(base.RegressorMixin, _NetworkEstimator):  # type: ignore[name-defined,misc]
    """As `BayesianNetworkClassifier`. It predicts the posterior mean."""

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803
        features, values = self._features(X, is_new=True), self._targets(X, y).astype(float)
        if values.min() == values.max():
            raise ValueError("the target is constant")
        self._learn(features, getattr(y, "name", None), values, "continuous")
        return self

    def predict(self, X: Any) -> NDArray[Any]:  # noqa: N803
        return self._predict(X).values
