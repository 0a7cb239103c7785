"""The intervals that verdicts and figures share."""

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

LEVEL = 0.95
RESAMPLES = 2000
SUPPORT_LEVEL = 0.9  # two-sided, so 95% on the side that matters
REFUTATION_LEVEL = 1 - 1e-6  # a true bound is tested at many points, under many seeds


def binomial_interval(successes: int, trials: int, level: float = LEVEL) -> tuple[float, float]:
    """The exact two-sided interval of Clopper and Pearson for a probability."""
    interval = scipy.stats.binomtest(int(successes), int(trials)).proportion_ci(level)
    return float(interval.low), float(interval.high)


def probability_at_most(allowed: float, trials: int, surely: int, possibly: int) -> bool | None:
    """Whether an event has at most this probability; None if the trials cannot tell.

    It `surely` happened so often, and `possibly` so often. An uncertified fit counts among the
    second alone: it withholds support, and is no counterexample.
    """
    if binomial_interval(surely, trials, REFUTATION_LEVEL)[0] > allowed:
        return False
    return True if binomial_interval(possibly, trials, SUPPORT_LEVEL)[1] <= allowed else None


def bootstrap_means(values: ArrayLike) -> np.ndarray:
    """The means of resamples of the rows. The same values always give the same resamples."""
    values = np.asarray(values, dtype=float)
    rows = np.random.default_rng(0).integers(len(values), size=(RESAMPLES, len(values)))
    return values[rows].mean(axis=1)


def percentile_interval(resampled: ArrayLike) -> tuple[float, float]:
    tail = (1 - LEVEL) / 2
    lower, upper = np.quantile(np.asarray(resampled), [tail, 1 - tail])
    return float(lower), float(upper)


def log_slopes(runs: pd.DataFrame, column: str, floor: float = 0) -> np.ndarray:
    """The slope of log mean against log n, followed by its resamples. NaN where there is none.

    Sort the runs by seed: the sizes then share their resamples, as their samples share points.
    """
    by_size = runs.groupby("n")[column]
    if len(by_size) < 2:
        return np.full(1 + RESAMPLES, np.nan)
    means = np.array([[each.mean(), *bootstrap_means(each)] for _, each in by_size]).clip(floor)
    log_n = np.log(np.array(list(by_size.groups), dtype=float))
    centred = log_n - log_n.mean()
    return centred @ np.log(np.where(means > 0, means, np.nan)) / (centred @ centred)


def worst_case(fits: pd.DataFrame) -> pd.DataFrame:
    """The fits, with each uncertified one counted as the rule that is wrong everywhere."""
    risk = fits["risk"].fillna(1 - fits["bayes_risk"])
    excess = fits["excess_risk"].fillna(risk - fits["bayes_risk"])
    return fits.assign(risk=risk, excess_risk=excess)


def mean_curve(table: pd.DataFrame, column: str = "excess_risk") -> pd.DataFrame:
    """The column's `mean` at each n, its bootstrap interval (`lower`, `upper`) and its `count`."""
    rows = [
        (n, values.mean(skipna=False), *percentile_interval(bootstrap_means(values)), len(values))
        for n, values in table.groupby("n")[column]
    ]
    return pd.DataFrame(rows, columns=["n", "mean", "lower", "upper", "count"])
