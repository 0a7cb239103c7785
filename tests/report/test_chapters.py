import ast
from pathlib import Path

import pytest

from svm_consistency.report.chapters import TABLE_NAME, Chapter, execute_chapter, read_chapters
from svm_consistency.study.paths import PROJECT

CELLS = [
    ("# Title", []),
    ("## A", []),
    ("on a", ["a"]),
    ("## B", []),
    ("on b", ["b"]),
    ("on both", ["a", "b"]),
    ("## End", []),
]
CHAPTER = Chapter(
    Path(), [{"kind": "markdown", "source": text, "tags": tags} for text, tags in CELLS]
)


def shown(*topics):
    return [cell["source"] for cell in CHAPTER.cells_on(topics)]


def test_a_chapter_shows_only_the_claims_of_the_run():
    assert shown("a", "b") == [text for text, _ in CELLS]
    assert shown("b") == ["# Title", "## B", "on b", "## End"]
    assert shown("c") == []


def test_no_two_figures_share_a_name():
    names = [
        figure.name
        for chapter in read_chapters(PROJECT / "notebooks")
        for figure in chapter.figures(chapter.topics)
    ]
    assert len(names) == len(set(names)) > 0


def test_no_two_tables_share_a_name():
    names = TABLE_NAME.findall("\n".join(c.code for c in read_chapters(PROJECT / "notebooks")))
    assert len(names) == len(set(names)) > 0


def test_a_table_that_the_plan_cannot_know_stops_its_chapter(tmp_path):
    code = "display({'text/html': ''}, raw=True, metadata={'latex': {'computed': ''}})"
    cells = [{"kind": "code", "source": code, "tags": []}]
    with pytest.raises(ValueError, match='write tex="computed"'):
        execute_chapter(tmp_path, path="a.ipynb", cells=cells, tables=[])


def test_each_figure_of_a_claim_says_what_it_draws():
    code = "\n".join(
        c.code for c in read_chapters(PROJECT / "notebooks") if "own" not in c.path.name
    )
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    figures = [call for call in calls if ast.unparse(call.func) == "results.figure"]
    assert figures and all("alt" in {word.arg for word in call.keywords} for call in figures)
