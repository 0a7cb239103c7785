"""Learning curves of any classifiers on any distribution, without the workflow."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import joblib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.base import clone

from svm_consistency.checks.fitting import CERTIFIED, ConstantRule
from svm_consistency.checks.parameters import Problem
from svm_consistency.checks.wording import counted
from svm_consistency.distributions import Distribution
from svm_consistency.estimators import OneNormSVM
from svm_consistency.kernels import as_kernel
from svm_consistency.own import defaults
from svm_consistency.own.distributions import as_problem
from svm_consistency.own.drawing import compare_curves, new_axes
from svm_consistency.own.items import Studied
from svm_consistency.own.rates import rates
from svm_consistency.own.settling import settled, status_of
from svm_consistency.solvers import NotSeparableError, PrecisionError, Solution


@dataclass(frozen=True)
class LearningCurves:
    fits: pd.DataFrame
    """A row for each `model`, `n` and `seed`. The risks of a fit that was refused are empty."""
    models: dict[str, Any]
    """The classifiers by name, not fitted."""

    @property
    def rates(self) -> pd.DataFrame:
        """By model, the `slope` on log axes and its 95% interval, `lower` to `upper`."""
        return rates(self.fits, ["model"])

    def plot(self, axes: Axes | None = None) -> Axes:
        """The mean excess risks with their 95% bands."""
        axes = axes or new_axes()
        compare_curves(axes, self.fits, "model")
        axes.legend()
        return axes


def learning_curves(
    distribution: Distribution,
    models: Mapping[str, Any],
    sizes: Iterable[int] = (10, 30, 100, 300, 1000),
    seeds: int = 5,
    seed: int = 0,
    *,
    name: str = "distribution",
    n_jobs: int = -1,
    progress: bool = True,
) -> LearningCurves:
    """Fit each model at each size on `seeds` samples, which all models share.

    A model is a scikit-learn classifier with a `decision_function`, or a kernel, which gets the
    1-norm machine and the first default schedule of the config. The samples are those of the
    config's distribution called `name`, under the master `seed`.
    """
    problem = as_problem(distribution, name)
    grid = Studied(sizes=np.ravel(list(sizes)).tolist(), seeds=seeds)
    if not (isinstance(models, Mapping) and models):
        raise ValueError('models must give names to classifiers or kernels: {"mine": model}')
    classifiers = {key: _classifier(model, problem, seed) for key, model in models.items()}
    is_ours = {key: not hasattr(model, "fit") for key, model in models.items()}
    tasks = [
        joblib.delayed(_curve)(problem, key, classifier, is_ours[key], grid.sizes, seed, replicate)
        for (key, classifier), replicate in product(classifiers.items(), range(grid.seeds))
    ]
    curves = joblib.Parallel(n_jobs, return_as="generator")(tasks)
    rows = [row for curve in (_shown(curves, len(tasks)) if progress else curves) for row in curve]
    fits = pd.DataFrame(rows)
    for (key, status), refused in fits[fits["risk"].isna()].groupby(["model", "status"]):
        warnings.warn(
            f"{counted(len(refused), 'fit')} of {key!r} ended as {status}, which counts as wholly "
            "wrong in the rates and the plot. Fit the model yourself to see the remedy.",
            stacklevel=2,
        )
    return LearningCurves(fits, classifiers)


def _classifier(model: Any, problem: Problem, seed: int) -> Any:
    if hasattr(model, "fit"):
        return clone(model)
    kernel = as_kernel(model)
    schedule = defaults.screened_schedules(kernel, problem, seed)[0]
    return OneNormSVM(kernel, c=schedule.c, beta=schedule.beta)


def _curve(
    problem: Problem,
    key: str,
    classifier: Any,
    is_ours: bool,
    sizes: list[int],
    seed: int,
    replicate: int,
) -> list[dict[str, Any]]:
    """`is_ours` is false for a user's classifier, whose `tol` stands."""
    P, (X, y), rows = problem.distribution, problem.sample(sizes[-1], seed, replicate), []
    for n in sizes:
        excess, error, status = np.nan, np.nan, CERTIFIED
        try:
            if np.ptp(y[:n]) == 0:
                model: Any = ConstantRule(float(y[0]))
            elif is_ours:
                model = settled(clone(classifier), X[:n], y[:n])
                status = status_of(model.duality_gap_)
            else:
                model = clone(classifier).fit(X[:n], y[:n])
                if not isinstance(getattr(model, "solution_", None), Solution):
                    status = "fitted"
            excess, error = P.excess_risk(model)
        except NotSeparableError:
            status = "not separable"
        except PrecisionError:
            status = "beyond precision"
        risks = {"excess_risk": excess, "risk_error": error, "risk": P.bayes_risk + excess}
        setting = {"model": key, "n": n, "seed": replicate}
        rows.append(setting | risks | {"bayes_risk": P.bayes_risk, "status": status})
    return rows


def _shown(curves: Iterable[Any], count: int) -> Iterator[Any]:
    """The curves as they come, under a progress bar."""

    def draw(done: int) -> None:
        bar, end = "#" * (30 * done // count), "\n" if done == count else ""
        print(f"\r[{bar:30}] {done}/{count} curves", end=end, file=sys.stderr, flush=True)

    draw(0)
    for done, curve in enumerate(curves, 1):
        draw(done)
        yield curve
