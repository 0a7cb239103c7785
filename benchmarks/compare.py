"""Time our fits beside SVC's and scikit-learn-intelex's, and score every result independently.

Run `python benchmarks/compare.py [PATTERN]`. It prints Markdown rows as they finish.
"""

import argparse
import importlib.util
import multiprocessing
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits
from workloads import WORKLOADS, Workload

from svm_consistency import MaxMarginSVM, OneNormSVM, TwoNormSVM
from svm_consistency.kernels import Gaussian
from svm_consistency.solvers import warm_up

HARD_C = 1e8  # the peers have no hard margin
PREDICTED = 100_000


@dataclass(frozen=True)
class Timing:
    fit: float
    gap: float
    predict: float | None = None


def fastest(action: Callable[[], object]) -> float:
    """The least wall time of up to 30 runs, which go on for about a second."""
    times: list[float] = []
    while len(times) < 30 and sum(times) < 1:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def kernel_sums(X: np.ndarray, centres: np.ndarray, weights: np.ndarray, sigma: float) -> Any:
    parts = np.array_split(X, len(X) * len(centres) // 2**20 + 1)
    return np.concatenate([rbf_kernel(part, centres, gamma=sigma**2) @ weights for part in parts])


def duality_gap(model: Any, X: np.ndarray, y: np.ndarray, workload: Workload) -> float:
    """The relative gap of a 1-norm or hard-margin model, with scikit-learn's kernel."""
    sums = partial(kernel_sums, sigma=workload.sigma)
    if hasattr(model, "solution_"):
        centres, weights = model.solution_.centres, model.solution_.coefficients
        support, signed = X[model.alpha_ > 0], (y * model.alpha_)[model.alpha_ > 0]
        dual_norm = signed @ sums(support, support, signed)
        norm = weights @ sums(centres, centres, weights)
        values = sums(X, centres, weights)
    else:
        signed = model.dual_coef_[0]
        values = sums(X, X[model.support_], signed)
        norm = dual_norm = signed @ values[model.support_]
    margins = y * (values + np.ravel(model.intercept_)[0])
    if workload.c is None:  # scaled until it meets the constraints
        primal = norm / margins.min() ** 2
    else:
        primal = norm + workload.c * np.maximum(1 - margins, 0).sum()
    return float(1 - (2 * np.abs(signed).sum() - dual_norm) / primal)


def build(solver: str, workload: Workload, threads: int) -> Any:
    kernel = Gaussian(workload.sigma)
    if solver == "2-norm":
        return TwoNormSVM(kernel, workload.c)
    if solver == "ours":
        return OneNormSVM(kernel, workload.c) if workload.c else MaxMarginSVM(kernel)
    options = {
        "C": workload.c / 2 if workload.c else HARD_C,
        "gamma": workload.sigma**2,
        "cache_size": 2000,
    }
    if solver == "SVC":
        return SVC(**options)
    from sklearnex.svm import SVC as IntelSVC

    return IntelSVC(**options, n_jobs=threads)


def measure(solver: str, workload: Workload, threads: int, fitted: Any) -> Timing:
    X, y = workload.load()
    model = build(solver, workload, threads)
    with threadpool_limits(threads):
        if solver in ("ours", "2-norm"):
            warm_up()
        build(solver, workload, threads).fit(X[:50], y[:50])  # loads the libraries
        fitted.clear()
        fit = fastest(lambda: model.fit(X, y))
        fitted.set()
        predict = None
        if workload.predict and solver != "2-norm":
            points = np.resize(X, (PREDICTED, X.shape[1]))
            predict = fastest(lambda: model.decision_function(points))
    is_scored = solver != "2-norm" and threads == 1
    return Timing(fit, duality_gap(model, X, y, workload) if is_scored else np.nan, predict)


class Worker:
    """Runs each solver in a process of its own, so that their thread pools do not meet."""

    def __init__(self, limit: float) -> None:
        self.limit, self.context = limit, multiprocessing.get_context("spawn")
        self.fitted = self.context.Manager().Event()
        self.pools: dict[str, Any] = {}

    def time(self, solver: str, workload: Workload, threads: int) -> Timing:
        """The timing, with an infinite one for a fit that passes the limit."""
        if solver not in self.pools:
            self.pools[solver] = self.context.Pool(1)
        self.fitted.set()
        result = self.pools[solver].apply_async(measure, (solver, workload, threads, self.fitted))
        while not result.ready():
            result.wait(0.05)
            if not self.fitted.wait(self.limit):
                self.pools.pop(solver).terminate()
                return Timing(np.inf, np.nan)
        return result.get()

    def close(self) -> None:
        for pool in self.pools.values():
            pool.terminate()


def cells(ours: float, peers: list[float], limit: float) -> list[str]:
    """Our time, the peers' times, and the ratio to the faster peer."""
    times = [f"{seconds:.3g}" if seconds < np.inf else f"> {limit:g}" for seconds in (ours, *peers)]
    bound = "> " * (min(peers) == np.inf)
    ratio = (limit if bound else min(peers)) / ours
    return [*times, f"**{bound}{ratio:.{1 if ratio < 20 else 0}f}**"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="selects workloads by name")
    parser.add_argument("--limit", type=float, default=60, help="seconds allowed for one fit")
    arguments = parser.parse_args()
    peers = ["SVC", "intelex"] if importlib.util.find_spec("sklearnex") else ["SVC"]
    header = ["workload", "threads", "ours", *peers, "ratio", "2-norm ÷ ours"]
    header += [f"gap, {solver}" for solver in ("ours", *peers)]
    print("|", " | ".join(header), "|\n|" + "---|" * len(header))
    worker = Worker(arguments.limit)
    for workload in WORKLOADS:
        if not re.search(arguments.pattern, workload.name):
            continue
        if not workload.is_available:
            print(f"| {workload.name} | its data file is missing |")
            continue
        svc = worker.time("SVC", workload, 1)  # it has one thread whatever it is allowed
        for threads in (1, 2):
            others = [svc, *(worker.time(peer, workload, threads) for peer in peers[1:])]
            ours = worker.time("ours", workload, threads)
            row = cells(ours.fit, [peer.fit for peer in others], arguments.limit)
            squared = worker.time("2-norm", workload, threads).fit if workload.c else None
            row.append(f"{squared / ours.fit:.1f}" if squared else "")
            gaps = [timing.gap if threads == 1 else np.nan for timing in (ours, *others)]
            row += ["" if np.isnan(gap) else f"{gap:.0e}" for gap in gaps]
            print("|", " | ".join([workload.name, str(threads), *row]), "|", flush=True)
            if ours.predict:
                row = cells(ours.predict, [p.predict or np.inf for p in others], arguments.limit)
                print("|", " | ".join([f"{workload.name}, predict", str(threads), *row]), "|")
    worker.close()


if __name__ == "__main__":
    main()
