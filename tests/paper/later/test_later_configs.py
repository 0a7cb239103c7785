"""A narrowed config is refused at once, or runs to the chapter's last figure."""

import json

import pytest
from pipeline_tools import QUICK, judge, tables
from prose import templates_in

from svm_consistency.checks.experiment import Experiment
from svm_consistency.checks.judge import table_path
from svm_consistency.checks.tables import write_table
from svm_consistency.jobs.mistakes import ConfigError
from svm_consistency.paper.catalogue import all_claims
from svm_consistency.report import results
from svm_consistency.report.chapters import RESULTS_VARIABLE, read_chapters
from svm_consistency.study.config import load_config, merge
from svm_consistency.study.paths import PROJECT

(CHAPTER,) = (c for c in read_chapters(PROJECT / "notebooks") if "later" in c.path.name)
CLAIMS = {id: claim for id, claim in all_claims().items() if id.startswith("later-")}
GAUSSIAN = {"name": "Gaussian"}


def narrowed(n, beta, problem):
    return {
        "calibration_fits": {"cases": [{"problem": problem, "kernel": GAUSSIAN}], "sizes": [n]},
        "calibration_extremes": {"noise_levels": [0.49], "misses": [0.49]},
        "schedule_map": {"dimensions": [3], "betas": [beta], "sizes": [n, n]},
        "support_shares": {"sizes": [n], "schedule": {"beta": beta}, "control_up_to": 1},
        "narrowing_rates": {"exponents": [10], "sizes": [n], "seeds": 1},
    }


@pytest.mark.parametrize(
    "experiments", [narrowed(1, 0, "noisy-cube"), narrowed(20, 3, "two-atoms")], ids=["0", "3"]
)
def test_a_narrowed_config_runs(experiments, tmp_path, monkeypatch):
    options, shown = {"work": tmp_path / "work", "experiments": experiments}, []
    records = [judge(id, **options) for id in CLAIMS]
    assert {record["verdict"] for record in records} == {"inconclusive"}
    assert not templates_in(*records)

    (tmp_path / "claims.json").write_text(json.dumps(records))
    (tmp_path / "tables").mkdir()
    for id, claim in CLAIMS.items():
        for need, table in zip(claim.needs, tables(id, **options), strict=True):
            if isinstance(need, Experiment):
                (tmp_path / table_path(need.name)).write_text(write_table(table), encoding="utf-8")
    monkeypatch.setenv(RESULTS_VARIABLE, str(tmp_path))
    monkeypatch.setattr(results, "display", lambda content, **_: shown.append(content["text/html"]))
    exec("\n".join(c["source"] for c in CHAPTER.cells_on(CLAIMS) if c["kind"] == "code"), {})
    assert all(f'id="{id}"' in "".join(shown) for id in CLAIMS)


@pytest.mark.parametrize(
    ("problem", "kernel", "message"),
    [
        ("two-atoms", GAUSSIAN, "no flat box or atom"),
        ("apart-1d-wide", GAUSSIAN, "must have noise"),
        ("half-noisy", {"name": "Exponential"}, "Gaussian kernel"),
        ("fading-segment", GAUSSIAN, "mixture of boxes"),
    ],
)
def test_a_case_whose_support_vectors_cannot_be_counted_is_refused(problem, kernel, message):
    section = {"support_shares": {"cases": [{"problem": problem, "kernel": kernel}]}}
    with pytest.raises(ConfigError, match=message):
        load_config(merge(QUICK, {"experiments": section}))
