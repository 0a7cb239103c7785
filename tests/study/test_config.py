import json
import re
import subprocess
import sys
from collections import OrderedDict

import pytest

from svm_consistency.jobs.mistakes import ConfigError
from svm_consistency.study.config import load_config, merge, read_yaml
from svm_consistency.study.paths import PROJECT
from svm_consistency.study.plan import make_plan

LINE = {"family": "halves", "dimension": 1, "noise": 0.2}
CURVE = {
    "problems": ["line"],
    "kernels": [{"name": "Gaussian", "sigma": 3}],
    "machines": ["OneNormSVM"],
    "schedules": [{"c": 0.001, "beta": 0.5}],
    "grids": ["standard"],
}
BOXES = {"family": "boxes", "lower": [[0], [1]], "upper": [[1], [2]], "eta": [0.2, 0.8]}


def with_curve(**changes):
    return {"problems": {"line": LINE}, "curves": {"mine": CURVE | changes}}


def outputs(overrides):
    plan = make_plan(load_config(overrides))
    return set(plan.jobs(plan.report)) - {plan.report.output}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"seeed": 1}, "seeed: unknown key; did you mean seed?"),
        ({"seed": -1}, "seed: should be greater than or equal to 0"),
        ({"seed": True}, "seed: should be a number"),
        ({"seed": 1.5}, "seed: should be a valid integer"),
        ({"epsilon": 1}, "epsilon: should be less than 1"),
        ({"failure": "5%"}, "failure: should be a valid number"),
        ({"claims": ["cor17-gausian"]}, "did you mean cor17-gaussian?"),
        ({"results_dir": "a{b}"}, "results_dir: Snakemake reads braces"),
        ({"results_dir": str(PROJECT)}, "would replace the source notebooks"),
        ({"results_dir": str(PROJECT / "README.md/out")}, "README.md is a file"),
        ({"results_dir": str(PROJECT / "default")}, "for a profile"),
        ({"claims": []}, "nothing to run"),
        ({"paper": False}, "nothing to run"),
        (
            {"grids": {"standard": {"seed": 3}}},
            "grids.standard.seed: unknown key; did you mean seeds?",
        ),
        ({"grids": {"million": {"sizes": ["1e9"]}}}, "grids.million.sizes.0: should be less than"),
        ({"grids": {"decades": {"seeds": 10_000, "block": 1}}}, "past the limit"),
        ({"grids": {"a b": {"sizes": [10], "seeds": 1}}}, "the name 'a b' is refused"),
        ({"grids": [1]}, "grids: should be a mapping"),
        ({"experiments": {"nothing": {}}}, "experiments.nothing: unknown key"),
        ({"problems": {"p": BOXES | {"mass": [0.5, 0.6]}}}, "problems.p: "),
        ({"problems": {"p": LINE | {"nois": 0.1}}}, "nois"),
        (with_curve(problems=["lime"]), "curves.mine.problems.0: 'lime' is not defined"),
        (with_curve(kernels=[{"name": "Gauss"}]), "is one of Gaussian"),
        (with_curve(kernels=[{"name": "Gaussian", "sigma": -1}]), "sigma"),
        (with_curve(kernels=[{"name": "Vovk", "alpha": 1}]), "line reaches outside the domain"),
        (with_curve(schedules=[]), "a soft machine needs `schedules`"),
        (with_curve(schedules=[{"c": 1, "betta": 1}]), "did you mean beta?"),
        (with_curve(machines=["OneNormSVM"] * 2), "`machines` lists an item twice"),
        (with_curve(grids=["standart"]), "did you mean standard?"),
    ],
)
def test_a_mistake_is_named_in_a_few_lines(overrides, message):
    with pytest.raises(ConfigError) as error:
        make_plan(load_config(overrides))
    assert message in str(error.value)
    assert len(str(error.value).splitlines()) <= 5


def levels(overrides, key):
    """The values under this key, at any depth of the arguments of any job."""
    jobs = [part.job for part in make_plan(load_config(overrides)).parts]
    text = json.dumps([job.call.written["arguments"] for job in jobs])
    return set(map(float, re.findall(rf'"{key}": ([\d.]+)', text)))


@pytest.mark.parametrize("file", ["config.yaml", "quick.yaml"])
def test_epsilon_and_failure_are_set_in_one_place(file):
    own = {"distributions": {"mine": {"points": [0, 1], "mass": [0.5, 0.5], "eta": [0, 1]}}}
    config = read_yaml(PROJECT / "config" / file) | own | {"epsilon": "7e-2", "failure": 0.01}
    assert levels(config, "failure") == {0.01}
    epsilons = levels(config, "epsilon")
    assert 0.07 in epsilons and 0.05 not in epsilons
    assert levels(config | {"claims": ["thm18-margin-bound"]}, "epsilon") == {0.07}


def test_a_section_keeps_the_epsilon_that_it_names():
    config = load_config(
        {"epsilon": 0.2, "experiments": {"worst_cases": {"goal": {"epsilon": 0.1}}}}
    )
    assert config.arguments["worst_cases"]["goal"].epsilon == 0.1
    assert config.arguments["margin_runs"]["guarantee"].epsilon == 0.2


def test_numbers_typed_as_text_plan_the_same_jobs():
    typed = with_curve(
        kernels=[{"name": "Gaussian", "sigma": "3e0"}], schedules=[{"c": "1e-3", "beta": ".5"}]
    )
    assert outputs(typed | {"seed": "1e3"}) == outputs(with_curve() | {"seed": 1000})


def test_a_json_config_plans_the_same_jobs():
    as_snakemake_reads_it = json.loads(json.dumps(with_curve()), object_pairs_hook=OrderedDict)
    assert outputs(as_snakemake_reads_it) == outputs(with_curve())


def test_one_claim_plans_a_part_of_the_whole():
    alone = {name for name in outputs({"claims": ["cor17-gaussian"]}) if name.startswith("train/")}
    assert alone
    assert alone < outputs({})


def test_another_seed_renames_every_sample():
    assert not any(name.startswith("data/") for name in outputs({}) & outputs({"seed": 1}))


def test_an_override_merges_into_mappings_and_replaces_another_family():
    assert merge({"a": LINE}, {"a": {"noise": 0.1}}) == {"a": LINE | {"noise": 0.1}}
    assert merge({"a": LINE}, {"a": BOXES}) == {"a": BOXES}
    assert merge({"a": LINE}, {"a": None}) == {"a": LINE}


def test_the_full_config_plans_more_than_the_default():
    assert len(outputs(read_yaml(PROJECT / "config/full.yaml"))) > len(outputs({}))


def test_planning_loads_no_scikit_learn_numba_or_matplotlib(tmp_path):
    program = """
import sys
from svm_consistency.study.run import Run
from svm_consistency.study.paths import PROJECT
Run.from_config({"results_dir": sys.argv[1]}, PROJECT)
print(sys.modules.keys() & {"sklearn", "numba", "matplotlib"})
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True) == "set()\n"
    )
