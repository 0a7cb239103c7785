"""The neural tangent kernel as papers print it, whose arccos loses half the digits."""

import numpy as np
import pytest

import svm_consistency as sc
from svm_consistency.checks.fitting import ROUGHLY_CERTIFIED, fit_or_settle
from svm_consistency.distributions.families import disc
from svm_consistency.kernels import NeuralTangent, as_kernel


def printed(X, Y):
    U, V = (np.c_[Z, np.ones(len(Z))] for Z in (X, Y))
    lengths = np.outer(np.linalg.norm(U, axis=1), np.linalg.norm(V, axis=1))
    angle = np.arccos(np.clip(U @ V.T / lengths, -1, 1))
    return lengths * (np.sin(angle) + 2 * (np.pi - angle) * np.cos(angle)) / (2 * np.pi)


def test_the_workflows_fit_says_that_it_settled():
    X, y = disc(noise=0.1).sample(100, 0)
    rough, exact = (fit_or_settle(k, X, y, c_n=10) for k in (as_kernel(printed), NeuralTangent()))
    assert (rough.status, exact.status) == (ROUGHLY_CERTIFIED, "certified")
    assert rough.model.objective == pytest.approx(exact.model.objective, rel=0.01)


def test_a_kernel_gets_curves_and_a_classifier_keeps_its_tol():
    models = {"kernel": printed, "exact": NeuralTangent(), "strict": sc.OneNormSVM(printed, c=10)}
    with pytest.warns(UserWarning, match="1 fit of 'strict' ended as beyond precision"):
        curves = sc.learning_curves(disc(noise=0.1), models, [100], seeds=1, n_jobs=1)
    risks = curves.fits.set_index("model")["excess_risk"]
    assert risks["kernel"] == pytest.approx(risks["exact"], abs=0.01)
