"""Map raw scores to the probability that a relation is right (Platt scaling)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from causelink.spans.encode import Array


@dataclass(frozen=True, kw_only=True)
class Calibration:
    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, raw: float) -> float:
        return float(self.each(raw))

    def each(self, raw: ArrayLike) -> Array:
        return _sigmoid(self.slope * _log_odds(raw) + self.intercept)

    @classmethod
    def fit(cls, raw: Sequence[float], right: Sequence[bool]) -> "Calibration":
        """Logistic regression, pulled towards the identity so that little data cannot wreck it."""
        x = np.stack([_log_odds(raw), np.ones(len(raw))], axis=1)
        identity = weights = np.array([1.0, 0.0])
        # A fixed bound on the curvature makes every step an improvement, unlike Newton's method.
        step = np.linalg.inv(x.T @ x / 4 + np.eye(2))
        for _ in range(500):
            error = _sigmoid(x @ weights) - np.asarray(right)
            weights = weights - step @ (x.T @ error + weights - identity)
        # A positive slope keeps the ranking of the raw scores.
        return cls(slope=max(0.05, round(weights[0], 4)), intercept=round(weights[1], 4))


def _log_odds(raw: ArrayLike) -> Array:
    p = np.clip(np.asarray(raw, dtype=float), 1e-30, 0.999)
    return np.asarray(np.log(p / (1 - p)))


def _sigmoid(x: ArrayLike) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, np.negative(x))))
