"""A copy of the project with one small claim, in a folder whose name needs quotes."""

import os
import shutil
from dataclasses import replace

import nbformat
import pytest
from running import Workflow

from svm_consistency.study.paths import PROJECT

CLAIM = """
from svm_consistency.checks.claim import Finding, claim
from svm_consistency.checks.experiment import Curves
from svm_consistency.paper.noise.experiments.small import small_table

@claim("small", title="Small", statement="It learns.", evidence="simulation", control="None.",
       needs=[Curves("small-*")])
def small(fits):
    risk = fits["risk"].mean()
    return Finding(holds=risk < 0.5, control_rejected=True, summary="Done.",
                   power="None.", values={"risk": risk})

@claim("other", title="Other", statement="It rests.", evidence="exact", control="None.",
       needs=[small_table])
def other(table):
    return Finding(holds=True, control_rejected=True, summary="Done.",
                   power="None.", values={"rows": len(table)})
"""
EXPERIMENT = """
from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.parameters import KernelParameter

@experiment(split="kernels")
def small_table(*, kernels: list[KernelParameter]) -> Rows:
    yield {"kernel": repr(kernels[0])}
"""
FIGURE = """
from svm_consistency.report import plots
from svm_consistency.report.results import Results

results = Results()
figure, (axes,) = plots.panels()
axes.set(xlabel=f"{len(results.table('small_table'))} kernels")
results.figure("small-figure", figure, "A caption.", alt="A line.")
results.show_table(results.table("small_table"), "Small kernels.", tex="small-kernels")
if results.has_table("absent"):
    results.show_table(results.table("absent"), "Nothing.", tex="no-rows")
else:
    results.figure("perhaps", figure, "A caption.", alt="A line.", stack=False)
"""
CONFIG = """
claims: [small, other]
experiments:
  small_table: {kernels: [{name: Gaussian}, {name: Vovk}]}
grids:
  small: {sizes: [40, 700], seeds: 4, block: 2}
problems:
  small-line: {family: halves, dimension: 1, noise: 0.2}
  small-square: {family: halves, dimension: 2, noise: 0.1}
curves:
  small-gaussian:
    problems: [small-line]
    kernels: [{name: Gaussian, sigma: 3}]
    machines: [OneNormSVM]
    schedules: [{c: 1e1, beta: 0.5}]
    grids: [small]
"""
MISHAPS = """

def fit(kernel, X, y, _fit=fit, **options):
    import os, time, threadpoolctl
    while os.path.exists(os.environ.get("WAIT_WHILE", "")):
        time.sleep(0.05)
    if os.environ.get("FAIL_AT") == str(len(X)):
        raise RuntimeError("broken on purpose")
    if os.environ.get("SLURM_JOB_ID"):
        assert not os.access(os.environ["HOME"], os.W_OK) and not os.access(__file__, os.W_OK)
    result = _fit(kernel, X, y, **options)
    assert {pool["num_threads"] for pool in threadpoolctl.threadpool_info()} == {1}
    return result
"""


@pytest.fixture(scope="session")
def small_project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copy") / "Ingo's study"
    for name in ("src", "workflow", "config", "profiles"):
        shutil.copytree(PROJECT / name, folder / name)
    shutil.copy(PROJECT / "Snakefile", folder)
    (folder / "src/svm_consistency/paper/noise/claims/small.py").write_text(CLAIM)
    (folder / "src/svm_consistency/paper/noise/experiments/small.py").write_text(EXPERIMENT)
    with (folder / "src/svm_consistency/checks/fitting.py").open("a") as file:
        file.write(MISHAPS)
    (folder / "small.yaml").write_text(CONFIG)
    (folder / "notebooks").mkdir()
    cells = [nbformat.v4.new_markdown_cell("# First title", metadata={"tags": ["small"]})]
    cells.append(nbformat.v4.new_code_cell(FIGURE, metadata={"tags": ["other"]}))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "notebooks/01-small.ipynb")
    environment = {"PYTHONPATH": str(folder / "src"), "PYTHONDONTWRITEBYTECODE": ""}
    return Workflow(folder, ["--configfile", "small.yaml"], environment=environment)


@pytest.fixture(scope="session")
def clean_run(small_project):
    jobs = small_project.run("--cores", "2")
    assert (jobs["data"], jobs["train"]) == (2, 2)
    return small_project


@pytest.fixture
def empty(small_project, request):
    """The project with a results folder of this test's own."""
    return replace(small_project, config={"results_dir": f"it's {request.node.originalname}"})


@pytest.fixture
def finished(clean_run, empty):
    """As if the results of a run had been copied from another machine."""
    shutil.rmtree(empty.results, ignore_errors=True)
    shutil.copytree(clean_run.results, empty.results)
    shutil.rmtree(empty.folder / ".snakemake", ignore_errors=True)
    return empty


@pytest.fixture
def edit(small_project):
    """Change a file of the project until the test ends."""
    originals = {}

    def change(name, old, new):
        file = small_project.folder / name
        originals.setdefault(file, (file.read_text(), file.stat()))
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new, 1))

    yield change
    for file, (text, status) in originals.items():
        file.write_text(text)
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))  # numba's cache goes by it
