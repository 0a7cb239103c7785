"""The quick config from the command to its files."""

import json

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from pipeline_tools import QUICK
from prose import templates_in
from typesetting_tools import compiled_text

from svm_consistency.paper.catalogue import all_claims
from svm_consistency.study.config import load_config
from svm_consistency.study.paths import PROJECT
from svm_consistency.study.plan import make_plan


@pytest.fixture(scope="module")
def claims(quick_run):
    return json.loads((quick_run.results / "claims.json").read_bytes())


def test_every_claim_is_judged_and_none_against_the_reference(quick_run, claims):
    reference = json.loads((PROJECT / "reference/claims.json").read_bytes())
    expected = {claim["id"]: claim["verdict"] for claim in reference}
    assert {claim["id"] for claim in claims} == all_claims().keys() == expected.keys()
    for claim in claims:
        assert claim["verdict"] in (expected[claim["id"]], "inconclusive"), claim["id"]
        assert claim["values"]
        assert all((quick_run.results / table).is_file() for table in claim["tables"])
    assert sum(claim["verdict"] == "inconclusive" for claim in claims) < len(claims) / 2


def test_a_fit_has_a_risk_exactly_if_it_is_certified(quick_run):
    fits = pd.read_csv(quick_run.results / "tables/fits.csv")
    certified = fits["status"] == "certified"
    assert (fits["risk"].notna() == certified).all()
    assert certified[fits["machine"] != "MaxMarginSVM"].all()
    assert (fits["duality_gap"][certified] <= 1e-6).all()
    assert (fits["risk"] >= fits["bayes_risk"])[certified].all()


def test_the_results_readme_explains_every_table_and_column(quick_run):
    readme = (PROJECT / "results/README.md").read_text(encoding="utf-8")
    common = readme.partition("\n### ")[0]
    for table in quick_run.results.glob("tables/*.csv"):
        section = readme.partition(f"### {table.name}\n")[2].partition("\n### ")[0]
        assert section, table.name
        for column in pd.read_csv(table, nrows=0):
            assert f"`{column}`" in common + section, (table.name, column)


def test_every_published_file_is_a_target(quick_run):
    published = {
        path.relative_to(quick_run.results).as_posix()
        for path in quick_run.results.glob("[ftn]*/*")
    }
    plan = make_plan(load_config(QUICK))
    assert published <= plan.makers.keys()


def test_source_notebooks_hold_no_output_and_only_known_tags():
    for path in PROJECT.glob("notebooks/*.ipynb"):
        for cell in nbformat.read(path, as_version=4).cells:
            assert not cell.get("outputs"), path.name
            for tag in cell.metadata.get("tags", []):
                assert tag in {*all_claims(), "folded", "all", "tour"} or tag.startswith("own-"), (
                    path.name,
                    tag,
                )


@pytest.mark.parametrize("name", ["06-errata.ipynb", "08-own.ipynb"])
def test_a_source_notebook_runs_beside_the_results(quick_run, name):
    (quick_run.folder / "notebooks").mkdir(exist_ok=True)
    notebook = nbformat.read(PROJECT / "notebooks" / name, as_version=4)
    NotebookClient(notebook).execute(cwd=quick_run.folder / "notebooks")
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")


def test_every_table_of_the_report_compiles_as_latex(quick_run, tmp_path):
    page = (quick_run.results / "report.html").read_text(encoding="utf-8")
    tables = [path.read_text(encoding="utf-8") for path in quick_run.results.glob("tables/*.tex")]
    tables = [table for table in tables if not table.startswith("%")]
    assert len(tables) == page.count('<figure class="table"') > 0
    assert "[U+" not in compiled_text(tables, tmp_path)


def test_no_template_shows_through_a_finding(claims):
    assert not templates_in(*claims)
