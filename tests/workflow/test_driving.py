"""Snakemake's targets and options do what they do in any workflow."""

import json
import re
import shutil


def relative(workflow, name):
    return str((workflow.results / name).relative_to(workflow.folder))


def test_the_graph_and_the_log_show_what_is_computed(empty):
    status, graph = empty.attempt("--rulegraph")
    assert status == 0
    assert {"small_table", "data", "train", "claims"} <= set(re.findall(r'label = "(\w+)"', graph))
    log = empty.attempt("--dry-run")[1]
    assert re.search(r"job=Vovk\.", log) and re.search(r"job=Gaussian\.small-line\.", log)
    assert not empty.results.exists()


def test_a_table_or_figure_builds_only_what_it_needs(clean_run, empty):
    figure, table = "figures/small-figure.svg", "tables/small_table.csv"
    assert set(empty.run(relative(empty, "tables/fits.csv"), "-n")) == {
        *("compile", "data", "train", "claims", "publish_file")
    }
    targets = relative(empty, figure), relative(empty, table)
    jobs = empty.run(*targets, "--cores", "2")
    assert set(jobs) == {"small_table", "claims", "notebooks", "publish_file"}
    for name in (figure, table):
        assert (empty.results / name).read_bytes() == (clean_run.results / name).read_bytes()
    assert not empty.run(*targets, "-n")

    shutil.rmtree(empty.folder / ".snakemake")
    empty.run(targets[1], "-c1", experiments="{small_table: {kernels: [{name: Exponential}]}}")
    assert (empty.results / table).read_text() == "kernel\nExponential()\n"


def test_a_latex_table_is_a_target_too(clean_run, empty):
    name = "tables/small-kernels.tex"
    jobs = empty.run(relative(empty, name), "--cores", "2")
    assert set(jobs) == {"small_table", "claims", "notebooks", "publish_file"}
    assert (empty.results / name).read_bytes() == (clean_run.results / name).read_bytes()
    assert not empty.run(relative(empty, name), "-n")
    assert (clean_run.results / "tables/no-rows.tex").read_text().startswith("%")
    assert "MissingRuleException" in empty.attempt(relative(empty, "tables/unknown.tex"), "-n")[1]


def test_forcing_repeats_what_follows_and_until_stops(clean_run, empty):
    later = {"claims", "notebooks", "page", "publish", "all"}
    assert set(clean_run.run("-n", "--forcerun", "small_table")) == {"small_table", *later}
    assert set(clean_run.run("-n", "--forcerun", "train")) == {"data", "train", *later}
    fit = min(clean_run.results.glob("work/train/*")).relative_to(clean_run.folder)
    assert clean_run.run("-n", "--forcerun", str(fit))["train"] == 1
    assert set(empty.run("-n", "--until", "train")) == {"compile", "data", "train"}
    assert not clean_run.run(relative(clean_run, "figures/small-figure.pdf"), "-n")


def test_snakemakes_report_has_the_figures_tables_and_run_times(empty):
    status, log = empty.attempt("--cores", "2")
    assert re.search(r"done\nAbout \d+ (s|min) left", log)
    assert f"2 claims of the paper: 2 supported\nThe report is {empty.results.name}/report" in log

    status, output = empty.attempt("--dry-run")
    assert status == 0
    assert not re.search("(?i)warn|missing|metadata", output)

    status, output = empty.attempt("--report", "snakemake.zip")
    assert status == 0, output
    assert "Missing metadata" not in output
    shutil.unpack_archive(empty.folder / "snakemake.zip", empty.results / "unpacked")
    names = {file.name for file in (empty.results / "unpacked").rglob("*")}
    assert {"small-figure.svg", "fits.csv"} <= names
    page = (empty.results / "unpacked/snakemake/report.html").read_text()
    assert re.search(r'"rule": "train", "runtime": \d', page)


def test_edits_outlive_a_rerun_and_the_deletion_of_all_output(clean_run, finished):
    notebook, table = finished.results / "notebooks/01-small.ipynb", "tables/fits.csv"
    notebook.write_text("my analysis")
    status, output = finished.attempt("--cores", "1")
    assert status == 0
    assert "01-small.edited-1.ipynb" in output
    assert notebook.with_stem("01-small.edited-1").read_text() == "my analysis"
    assert json.loads(notebook.read_bytes())["cells"]

    (finished.results / table).write_text("my numbers")
    assert (finished.results / "figures/perhaps.svg").exists()
    finished.run("--cores", "1", "--delete-all-output")
    left = {file.name for file in finished.results.glob("[!w]*/*")}
    assert left == {"01-small.edited-1.ipynb", "fits.csv"}
    assert not (finished.results / "report.html").exists()


def test_the_linter_misses_nothing_but_an_environment_for_each_rule(empty):
    """All jobs run in the planner's own, whose versions are part of their digests."""
    titles = set(re.findall(r"^    \* (.*):$", empty.attempt("--lint")[1], flags=re.MULTILINE))
    assert titles == {"Specify a conda environment or container for each rule."}
