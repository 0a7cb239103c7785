"""How fast learning curves fall."""

import numpy as np
import pandas as pd

from svm_consistency.checks.statistics import log_slopes, percentile_interval, worst_case


def rates(fits: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """For each group, the `slope` of log mean excess risk against log n, from `lower` to `upper`.

    The interval resamples whole seeds, because the sizes of one seed share their sample.
    """
    groups = worst_case(fits).groupby(by, sort=False, dropna=False)
    return groups[["n", "seed", "excess_risk"]].apply(_rate)


def _rate(fits: pd.DataFrame) -> pd.Series:
    slopes = log_slopes(fits.drop_duplicates(["n", "seed"]).sort_values("seed"), "excess_risk")
    lower, upper = percentile_interval(slopes[1:]) if fits["seed"].nunique() > 1 else (np.nan,) * 2
    return pd.Series({"slope": slopes[0], "lower": lower, "upper": upper})
