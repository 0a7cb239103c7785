"""The problems that the benchmarks time."""

import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file
from sklearn.preprocessing import MinMaxScaler, StandardScaler

Sample = tuple[np.ndarray, np.ndarray]
DATA = Path(__file__).parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Workload:
    """A sample and the Gaussian machine to fit to it. c = None is the hard margin."""

    name: str
    load: Callable[[], Sample]
    sigma: float
    c: float | None = 2.0
    predict: bool = False  #: whether to time decision_function too

    @property
    def is_available(self) -> bool:
        """Synthetic samples always are; the public ones are not part of the project."""
        return isinstance(self.load, partial) or DATA.is_dir()


def wave(n: int, d: int, noise: float, gap: float = 0.0, seed: int = 0) -> Sample:
    """Uniform points in [−1, 1]^d, labelled by a curved boundary; some labels are flipped."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (2 * n if gap else n, d))
    level = np.sin(3 * X[:, 0]) + np.sin(2 * X[:, 1:].sum(axis=1) / np.sqrt(max(d - 1, 1)))
    kept = np.flatnonzero(np.abs(level) >= gap)[:n]
    return X[kept], np.where((level[kept] > 0) ^ (rng.random(n) < noise), 1, -1)


def blobs(n: int, d: int, seed: int = 0) -> Sample:
    """Two overlapping normal classes, with a Bayes risk of about 0.11."""
    rng = np.random.default_rng(seed)
    y = rng.choice([-1, 1], n)
    return rng.normal(size=(n, d)) + y[:, None] * 1.25 / np.sqrt(d), y


def checkers(n: int, d: int, noise: float, seed: int = 0) -> Sample:
    """Uniform points in [−1, 1]^d, labelled by the sign of x₁x₂; some labels are flipped."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (n, d))
    return X, np.where((X[:, 0] * X[:, 1] > 0) ^ (rng.random(n) < noise), 1, -1)


def clumps(n: int, d: int, noise: float, seed: int = 0) -> Sample:
    """Six normal clumps of unequal width, three a class, standardised; some labels are flipped."""
    rng = np.random.default_rng(seed)
    clump, widths = rng.integers(6, size=n), np.linspace(0.3, 0.8, 6) * (d / 2) ** 0.25
    X = rng.normal(size=(6, d))[clump] + widths[clump, None] * rng.normal(size=(n, d))
    labels = np.where((clump % 2 == 0) ^ (rng.random(n) < noise), 1, -1)
    return StandardScaler().fit_transform(X), labels


def _shuffled(X: np.ndarray, is_positive: np.ndarray) -> Sample:
    order = np.random.default_rng(0).permutation(len(X))
    return X[order], np.where(is_positive, 1, -1)[order]


def svmguide1() -> Sample:
    table = pd.read_csv(DATA / "svmguide1").to_numpy()
    return _shuffled(MinMaxScaler((-1, 1)).fit_transform(table[:, 1:]), table[:, 0] > 0)


def magic() -> Sample:
    table = pd.read_csv(DATA / "magic04.data")
    return _shuffled(StandardScaler().fit_transform(table.iloc[:, :-1]), table["class"] == "g")


def cod_rna() -> Sample:
    with zipfile.ZipFile(DATA / "rna_dataset.zip") as archive, archive.open("cod-rna.txt") as file:
        X, y = load_svmlight_file(file)
    return _shuffled(StandardScaler().fit_transform(X.toarray()), y > 0)


WORKLOADS = [
    Workload("noise-d1", partial(wave, 20_000, 1, 0.2), 3.0),
    Workload("noise-d2", partial(wave, 15_000, 2, 0.2), 2.0),
    Workload("noise-d2-narrow", partial(wave, 15_000, 2, 0.15), 4.0),
    Workload("noise-d2-c200", partial(wave, 15_000, 2, 0.25), 1.0, 200.0),
    Workload("noise-d3", partial(wave, 15_000, 3, 0.2), 1.5),
    Workload("noise-d5", partial(wave, 15_000, 5, 0.2), 1.0),
    Workload("noise-d5-c20", partial(wave, 15_000, 5, 0.15), 1.0, 20.0),
    Workload("noise-d10", partial(wave, 15_000, 10, 0.25), 0.55),
    Workload("svmguide1", svmguide1, 2**0.5, 4.0, predict=True),
    Workload("magic", magic, 0.1**0.5),
    Workload("cod-rna", cod_rna, 0.125**0.5),
    Workload("blobs-d80", partial(blobs, 3_000, 80), 80**-0.5, predict=True),
    Workload("blobs-d100", partial(blobs, 10_000, 100), 0.1),
    Workload("small-d2", partial(wave, 500, 2, 0.2), 2.0),
    Workload("small-d2-clean", partial(wave, 500, 2, 0.0), 2.0),
    Workload("small-d5", partial(wave, 1_000, 5, 0.1), 1.0, predict=True),
    Workload("small-d5-c200", partial(wave, 1_000, 5, 0.1), 1.0, 200.0),
    Workload("small-d20", partial(blobs, 2_000, 20), 20**-0.5),
    Workload("small-d2-2000", partial(wave, 2_000, 2, 0.2), 2.0),
    Workload("hard-d2", partial(wave, 100_000, 2, 0.0, gap=0.1), 2.0, None),
    Workload("stiff-d2", partial(wave, 15_000, 2, 0.2), 8.0),
    Workload("stiff-d3", partial(checkers, 15_000, 3, 0.2), 2.0, 20.0),
    Workload("stiff-d10", partial(wave, 15_000, 10, 0.2), 0.55, 20.0),
    Workload("narrow-d2", partial(checkers, 15_000, 2, 0.2), 12.0),
    Workload("narrow-d3", partial(checkers, 15_000, 3, 0.2), 6.0, 20.0),
    Workload("narrow-d5", partial(checkers, 15_000, 5, 0.2), 1.6, 20.0),
    Workload("narrow-d10", partial(checkers, 15_000, 10, 0.2), 1.6, 20.0),
    # The solver was not tuned on these. They have SVC's default kernel width and C.
    *(
        Workload(f"unseen-d{d}", partial(clumps, 16_000, d, 0.18), d**-0.5, predict=d == 2)
        for d in (1, 2, 3, 7)
    ),
    Workload("unseen-d90", partial(clumps, 6_000, 90, 0.05), 90**-0.5, predict=True),
    Workload("unseen-small-d3", partial(clumps, 800, 3, 0.05), 3**-0.5),
    Workload("unseen-small-d30", partial(clumps, 1_600, 30, 0.1), 30**-0.5),
]
