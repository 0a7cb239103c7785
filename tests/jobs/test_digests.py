from svm_consistency.jobs.digests import file_digest, imported_files, source_files
from svm_consistency.study.paths import PACKAGE


def test_a_digest_follows_code_but_not_comments_or_layout(tmp_path):
    def of(source):
        (tmp_path / "a.py").write_text(source)
        return file_digest(tmp_path / "a.py")

    original = of("def f(x):\n    return x + 1\n")
    assert of('"""Doc."""\ndef f(x):\n  "Doc."\n  return (x+1)  # why\n') == original
    assert of("def f(x):\n    return x + 2\n") != original


def test_imports_are_followed_however_they_are_written(tmp_path, monkeypatch):
    sources = {
        "entry_point.py": "import numpy, toolbox.first\ndef later():\n    from beside import x\n",
        "beside.py": "x = 1",
        "unused.py": "",
        "toolbox/__init__.py": "from . import setup",
        "toolbox/setup.py": "",
        "toolbox/first.py": "from .second import y\nfrom . import third",
        "toolbox/second.py": "y = 1",
        "toolbox/third.py": "",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    found = {file.relative_to(tmp_path).as_posix() for file in source_files("entry_point")}
    assert found == sources.keys() - {"unused.py"}


def test_fits_depend_on_the_whole_solver_and_on_no_claim_or_figure():
    files = set(source_files("svm_consistency.checks.curves"))
    for_several_classes = {"training_set.py", "subset.py", "shared.py"}  # only estimators use them
    missing = set(PACKAGE.glob("solvers/**/*.py")) - files
    assert {file.name for file in missing} == for_several_classes
    assert not {file.relative_to(PACKAGE).parts[0] for file in files} & {
        "paper",
        "report",
        "study",
    }


def test_a_notebook_depends_on_the_figures_that_it_imports():
    files = imported_files("%time\nfrom svm_consistency.report import plots", PACKAGE)
    assert PACKAGE / "report/plots.py" in files


def test_a_helper_in_another_folder_is_followed(tmp_path, monkeypatch):
    for folder, name, source in [("a", "near", "import far"), ("b", "far", "import numpy")]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path / folder)
    assert {file.name for file in source_files("near")} == {"near.py", "far.py"}
