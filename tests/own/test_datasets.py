"""A data set's jobs, run in this process, against scikit-learn's own pipeline."""

import io
import pickle
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, issparse
from sklearn.datasets import dump_svmlight_file, load_iris
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from svm_consistency import OneNormSVM, TwoNormSVM
from svm_consistency.checks.tables import encode_rows
from svm_consistency.kernels import Gaussian, Matern
from svm_consistency.own import tuning
from svm_consistency.own.datasets import Source, prepared_split
from svm_consistency.own.jobs import own_items
from svm_consistency.study.config import load_config
from svm_consistency.study.worker import call


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    return tmp_path


def planned(entry, **config):
    config["datasets"] = {"d": {"seeds": 1} | entry}
    return own_items(load_config(config).settings)[-1]


def run(folder, entry, **config):
    """The fits, the saved pipeline, its description and its predictions."""
    item, fits, paths = planned(entry, **config), [], []
    for part in item.parts[1:]:
        rows = list(call(part.job.call.written))
        fits += [row | part.columns for row in rows]
        paths.append(folder / part.job.digest)
        paths[-1].write_bytes(encode_rows(rows))
    archive = zipfile.ZipFile(io.BytesIO(call(item.archive.call.written, *paths)))
    model, *tables = map(archive.read, item.files)
    return pd.DataFrame(fits), pickle.loads(model), *(pd.read_csv(io.BytesIO(t)) for t in tables)


@pytest.fixture
def flowers():
    iris = load_iris()
    table = pd.DataFrame(iris.data, columns=list("abcd")).assign(y=iris.target_names[iris.target])
    table[::2].to_csv("train.csv", index=False)
    table[1::2].to_csv("test.csv", index=False)
    return table


FILES = {"path": "train.csv", "test": "test.csv", "sizes": [75]}


def test_three_classes_and_a_test_file_give_the_errors_of_svc(folder, flowers):
    fits, pipeline, best, saved = run(folder, FILES | {"sigma": 0.5, "c": 2, "beta": 1})
    X, y = flowers.drop(columns="y").to_numpy(), flowers["y"].to_numpy()
    Z = (X - X[::2].mean(axis=0)) / X[::2].std(axis=0)
    error = 1 - SVC(C=1, gamma=0.25).fit(Z[::2], y[::2]).score(Z[1::2], y[1::2])
    fits = fits.set_index("machine")
    assert fits.at["OneNormSVM", "test_error"] == pytest.approx(error)
    assert saved["row"].tolist() == list(range(2, 77))
    assert saved["label"].tolist() == y[1::2].tolist()
    assert saved["prediction"].tolist() == pipeline.predict(X[1::2]).tolist()
    assert best.at[0, "test_error"] == pytest.approx(fits.at[best.at[0, "machine"], "test_error"])


def test_the_best_pipeline_is_chosen_without_the_test_file(folder, flowers):
    entry = FILES | {"kernels": ["Gaussian", {"name": "Matern", "sigma": 30}], "c": 10}
    fits, _, before, _ = run(folder, entry)
    assert set(fits.query("kernel_name != 'Gaussian'")["sigma"]) == {30}
    assert before.at[0, "validation_error"] == fits["validation_error"].min()
    flowers[1::2].assign(y="setosa", a=100.0).to_csv("test.csv", index=False)
    after = run(folder, entry)[2]
    assert before.drop(columns="test_error").equals(after.drop(columns="test_error"))


def test_a_users_kernel_enters_the_jobs_and_the_pipeline(folder, flowers, monkeypatch):
    (folder / "data_kernel.py").write_text("A = 1\nk = lambda X, Y: (A + X @ Y.T) ** 2")
    entry = FILES | {"kernels": "mine", "c": 1}
    kernels = {"mine": {"object": "data_kernel:k", "curves": False}}
    fits, pipeline, _, _ = run(folder, entry, kernels=kernels)
    assert fits["test_error"].max() < 0.15
    assert pipeline.predict([[5.1, 3.5, 1.4, 0.2]]).tolist() == ["setosa"]
    before = planned(entry, kernels=kernels)
    assert "data_kernel.py" in {file.name for file in before.parts[-1].job.sources}
    digests = before.parts[-1].job.digest, before.archive.digest
    monkeypatch.setattr("data_kernel.A", 1.001)
    after = planned(entry, kernels=kernels)
    assert {after.parts[-1].job.digest, after.archive.digest}.isdisjoint(digests)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"kernels": "Gausian"}, "did you mean Gaussian"),
        ({"kernels": ["Matern", "Matern"]}, "listed twice"),
        ({"kernels": {"name": "Vovk", "alpha": 1}}, "standardised features"),
        ({"test": "train.csv"}, "is the training file"),
    ],
)
def test_a_mistake_is_refused_in_planning(flowers, entry, message):
    with pytest.raises(Exception, match=message):
        planned(FILES | entry)


def test_gaps_are_filled_from_the_training_part(folder):
    (folder / "a.csv").write_text("x,t,y\n" + "1,p,0\n3,p,1\nNA,q,1\n" * 6)
    (folder / "b.csv").write_text("x,t,y\nNA,?,0\n100,new,1\n100,q,1\n")
    split = prepared_split(Source(path="a.csv", test="b.csv"), 1, 0)
    far = 98 / np.sqrt(2 / 3)
    expected = np.array([[0, 1, 0], [far, 0, 0], [far, 0, 1]])
    assert split.preparation.transform(split.test.X) == pytest.approx(expected)


@pytest.mark.parametrize("kernel", ["Gaussian", "Matern"])
def test_sparse_rows_stay_sparse_and_give_the_errors_of_dense_ones(folder, kernel):
    rng = np.random.default_rng(0)
    X = rng.random((120, 12)).round(6) * (rng.random((120, 12)) < 0.3)
    y = 1 * (X[:, :6].sum(axis=1) > X[:, 6:].sum(axis=1))
    dump_svmlight_file(X, y, "rows")
    np.savetxt("table", np.c_[X, y], fmt="%g", delimiter=",")
    entry = {"sizes": [90], "sigma": 0.2, "c": 100, "kernels": kernel}
    dense, sparse = (run(folder, entry | {"path": path}) for path in ("table", "rows"))
    assert prepared_split(Source(path="rows"), 1, 0).X.nnz < 0.4 * 90 * 12
    assert issparse(sparse[1][-1].solution_.centres) == (kernel == "Gaussian")
    assert sparse[1].predict(X).tolist() == sparse[1].predict(csr_array(X)).tolist()
    assert sparse[0]["test_error"].tolist() == dense[0]["test_error"].tolist()
    assert sparse[3].equals(dense[3])


def test_a_kernel_without_a_sparse_formula_is_refused_for_a_wide_file(folder):
    (folder / "rows").write_text("0 1:1\n1 9000:1\n" * 6)
    with pytest.raises(Exception, match="no sparse rows"):
        planned({"path": "rows", "kernels": "Matern"})


@pytest.mark.parametrize("machine", [OneNormSVM, TwoNormSVM])
@pytest.mark.parametrize("kernel", [Gaussian(0.5), Matern(1.5, 0.5)], ids=repr)
@pytest.mark.parametrize("classes", [2, 3])
def test_the_search_gives_the_errors_of_separate_fits(monkeypatch, machine, kernel, classes):
    monkeypatch.setattr(tuning, "_TOLERANCE", 1e-8)
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(classes), 45)
    X, cs = rng.normal(size=(len(y), 3)) + y[:, None], [300, 3, 30]
    found = tuning.Validation(X, y).losses(machine.__name__, kernel, cs, 0.3)
    expected = [1 - cross_val_score(machine(kernel, c, 0.3), X, y, cv=3).mean() for c in cs]
    assert [error for error, _ in found] == pytest.approx(expected)
