"""A run destroys nothing that it did not write, and nothing that the user has changed."""

import json
from pathlib import Path

import pytest

from svm_consistency.checks.tables import pack
from svm_consistency.jobs.digests import bytes_digest
from svm_consistency.jobs.files import write_atomically
from svm_consistency.jobs.mistakes import ConfigError
from svm_consistency.study import publish as publishing
from svm_consistency.study.config import load_config
from svm_consistency.study.manifest import MANIFEST, Manifest
from svm_consistency.study.plan import make_plan
from svm_consistency.study.prune import note_work, prune
from svm_consistency.study.publication import Publication
from svm_consistency.study.written_plan import write_down

ONE_CLAIM = {"claims": ["s3-gram-factor"]}
OWN = {"paper": False, "kernels": {"k": {"name": "Gaussian"}}}
OTHER_OWN = {"paper": False, "kernels": {"v": {"name": "Vovk"}}}
BOTH_OWN = {"paper": False, "kernels": OWN["kernels"] | OTHER_OWN["kernels"]}


@pytest.fixture(autouse=True)
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path("results")


def publication(overrides):
    return Publication(make_plan(load_config(overrides)))


def publish(overrides, text="ours", more=()):
    """As a run does, but with the same text in every file."""
    planned = publication(overrides)
    written = write_down(planned.plan, planned.folder)
    note_work(written)
    files = dict.fromkeys([*planned.plan.makers, *more], text)
    write_atomically(Path(written["work"], written["report"]), pack(files))
    publishing.publish(written)
    return planned.folder


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


def test_our_earlier_files_go_and_the_users_stay(results):
    publish(OWN, "old", more=["more/kept.svg", "more/dropped.svg", "more/a.svg", "more/b.svg"])
    for name in ("mine.svg", "a.svg", "b.svg", "a.edited-1.svg"):
        (results / "more" / name).write_text(name)
    assert not publication(OWN).is_all_current
    publish(OWN, "new", more=["more/kept.svg", "more/a.svg"])
    assert contents(results / "more") == {
        "kept.svg": "new",
        "a.svg": "new",
        "mine.svg": "mine.svg",
        "a.edited-1.svg": "a.edited-1.svg",
        "a.edited-2.svg": "a.svg",
        "b.edited-1.svg": "b.svg",
    }
    assert publication(OWN).is_all_current
    assert not publication(OWN | {"seed": 1}).is_all_current


def test_a_publication_that_was_killed_is_finished_without_taking_ours_for_edits(
    results, monkeypatch
):
    def dies_at_tables(path, content):
        if path.parent.name == "tables":
            raise KeyboardInterrupt
        write_atomically(path, content)

    publish(OWN, "old")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(publishing, "write_atomically", dies_at_tables)
        publish(OWN, "new")
    assert not publication(OWN).is_all_current
    publish(OWN, "new")
    assert set(contents(results / "tables").values()) == {"new"}
    assert not list(results.rglob("*edited*"))


@pytest.mark.parametrize(
    "name",
    [
        "report.html",
        "tables/fits.csv",
        "tables/own-kernel-k.approximation.tex",
        "notebooks/08-own.ipynb",
        "figures/own-kernel-k.pdf",
        "tables",
    ],
)
def test_a_users_file_in_the_way_stops_the_run(results, name):
    write_atomically(results / name, b"mine")
    with pytest.raises(ConfigError, match=f"would replace results/{name}, which no run"):
        publication(OWN)


def test_a_manifest_cut_short_vouches_for_nothing(results):
    publish(OWN)
    (results / MANIFEST).write_bytes((results / MANIFEST).read_bytes()[:40])
    with pytest.raises(ConfigError, match="which no run has written"):
        publication(OWN)


def test_snakemakes_backups_stay_in_its_own_folder():
    assert ".." not in publication(OWN | {"results_dir": "../../out"}).folder.parts


def test_a_study_cannot_replace_its_own_input(results):
    publish(OWN, "x,y\n" + "".join(f"{i * 7 % 40 / 3},{i % 2}\n" for i in range(40)))
    with pytest.raises(ConfigError, match=r"the study reads results/tables/fits\.csv"):
        publication(OWN | {"datasets": {"d": "results/tables/fits.csv"}})


@pytest.mark.parametrize(
    ("first", "second", "folder"),
    [
        ({}, ONE_CLAIM, "results/other-studies/s3-gram-factor"),
        ({}, OWN, "results/other-studies/own-kernel-k"),
        (OWN, {}, "results/other-studies/paper"),
        (OWN, OTHER_OWN, "results/other-studies/own-kernel-v"),
        (ONE_CLAIM, {}, "results"),
        (BOTH_OWN, OWN, "results"),
        (ONE_CLAIM, ONE_CLAIM | {"seed": 1}, "results"),
    ],
)
def test_one_study_does_not_replace_another(results, first, second, folder):
    publish(first, "first")
    assert publish(second, "second") == Path(folder)
    assert (results / "report.html").read_text() == ("second" if folder == "results" else "first")
    assert Path(folder, "report.html").read_text() == "second"


def test_pruning_keeps_the_work_of_every_published_study(results):
    publish(ONE_CLAIM | {"seed": 1})
    publish(ONE_CLAIM)
    publish(OWN)
    assert len(contents := list(results.glob("work/page/*"))) == 3
    planned = publication(ONE_CLAIM)
    prune(write_down(planned.plan, planned.folder))
    assert [file.exists() for file in contents].count(True) == 2


def test_a_folder_of_format_version_1_is_known_as_ours(results):
    claims = json.dumps([{"id": "s3-gram-factor"}, {"id": "s2-rkhs"}]).encode()
    files = {"claims.json": claims, "report.html": b"old", "figures/own-kernel-k.svg": b"old"}
    for name, content in files.items():
        write_atomically(results / name, content)
    jobs = ["bounds/margin_bounds.0123456789abcdef.jsonl"]
    digests = {name: bytes_digest(content) for name, content in files.items()}
    (results / MANIFEST).write_text(json.dumps({"stamp": "0" * 16, "files": digests, "jobs": jobs}))

    held = Manifest.read(results)
    assert (held.claims, held.items) == (["s3-gram-factor", "s2-rkhs"], ["own-kernel-k"])
    assert publication(ONE_CLAIM).folder != results
    assert publish(OWN | {"paper": True}, "new") == results
    assert (results / "report.html").read_text() == "new"
    assert not list(results.rglob("*edited*"))
