"""Making scores the chance of being right: a straight line through their log-odds (Platt, 1999)."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats

SUREST = 1 - 1e-6
# The pull towards no change, in entities, which decides where the dev data has few.
CAUTION = 10.0
NEWTON_STEPS, LONGEST_STEP = 50, 0.25
LEAST_SLOPE = 0.1  # so that scores keep their order


class Calibration(NamedTuple):
    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, scores: Floats) -> Floats:
        return _sigmoid(self.slope * _log_odds(scores) + self.shift)


def fit_calibration(scores: Floats, right: Bools) -> Calibration:
    """The likeliest line, given which of the entities with these scores are right."""
    inputs = np.stack([_log_odds(scores), np.ones(len(scores))], axis=1)
    line = unchanged = np.array(Calibration())
    for _ in range(NEWTON_STEPS):
        chances = _sigmoid(inputs @ line)
        gradient = inputs.T @ (chances - right) + CAUTION * (line - unchanged)
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + CAUTION * np.eye(2)
        step = np.linalg.solve(curvature, gradient)
        if line[0] - step[0] < LEAST_SLOPE:
            step = np.array([line[0] - LEAST_SLOPE, gradient[1] / curvature[1, 1]])
        line = line - step.clip(-LONGEST_STEP, LONGEST_STEP)
    return Calibration(*line.tolist())


def calibration_error(scores: Floats, right: Bools, n_bins: int = 10) -> float:
    """Over bins of equal width: the mean gap between a bin's score and its precision."""
    bins = (scores * n_bins).astype(int).clip(max=n_bins - 1)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / max(len(scores), 1))


def _log_odds(scores: Floats) -> Floats:
    scores = scores.astype(np.float64).clip(1 - SUREST, SUREST)
    return np.log(scores / (1 - scores))


def _sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
