"""The source notebooks. A cell's tags name the claims without which it is left out."""

import base64
import json
import os
import re
import tempfile
from collections.abc import Collection
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

# Planning reads the chapters too, and is quicker without Jupyter.
lazy import nbformat
lazy from jupyter_client import AsyncKernelManager
lazy from jupyter_client.kernelspec import KernelSpecManager
lazy from nbclient import NotebookClient

from svm_consistency.checks.tables import pack

RESULTS_VARIABLE = "SVM_CONSISTENCY_RESULTS"
USERS_SETTINGS = ("MPLBACKEND", "PYTHONSTARTUP")
FOLDED = "folded"  # the one tag that names no claim: the report folds such cells away
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
FORMATS = ("svg", "pdf", "csv")
FIGURE_CALL = re.compile(r"""^( *)results\.figure\(\s*"([\w-]+)",""", flags=re.MULTILINE)
TABLE_NAME = re.compile(r'\btex="([\w.-]+)"')
NO_TABLE = b"% Under this config, the table has no rows.\n"


class DrawnFigure(NamedTuple):
    name: str
    topics: list[str]
    certain: bool
    """False if the call is indented, as under an `if`."""


def figure_paths(name: str) -> list[str]:
    return [f"figures/{name}.{format}" for format in FORMATS]


def latex_path(name: str) -> str:
    return f"tables/{name}.tex"


@dataclass(frozen=True)
class Chapter:
    path: Path
    cells: list[dict[str, Any]]
    """Without the outputs and counters that Jupyter saves, which change no result."""

    @property
    def topics(self) -> list[str]:
        return [tag for cell in self.cells for tag in cell["tags"]]

    def cells_on(self, topics: Collection[str]) -> list[dict[str, Any]]:
        """None at all, if the chapter has nothing to say on these topics."""
        sections: list[list[dict[str, Any]]] = [[]]
        for cell in self.cells:
            if cell["kind"] == "markdown" and cell["source"].startswith("## "):
                sections.append([])
            sections[-1].append(cell)
        cells = []
        for section in sections:
            kept = [cell for cell in section if all(tag in topics for tag in cell["tags"])]
            # A heading goes with the last of its cells.
            if section is sections[0] or kept == section or len(kept) > 1:
                cells += kept
        return cells if any(cell["tags"] for cell in cells) else []

    def figures(self, topics: Collection[str]) -> list[DrawnFigure]:
        return [
            DrawnFigure(name, cell["tags"], certain=not indent)
            for cell in self.cells_on(topics)
            for indent, name in FIGURE_CALL.findall(cell["source"])
        ]

    def tables(self, topics: Collection[str]) -> dict[str, list[str]]:
        """The name of each LaTeX table, with the tags of its cell."""
        cells = self.cells_on(topics)
        return {name: cell["tags"] for cell in cells for name in TABLE_NAME.findall(cell["source"])}

    @property
    def published_path(self) -> str:
        return f"notebooks/{self.path.name}"

    @property
    def code(self) -> str:
        return "\n".join(cell["source"] for cell in self.cells if cell["kind"] == "code")


def read_chapters(folder: Path) -> list[Chapter]:
    return [
        Chapter(path, [_essentials(cell) for cell in json.loads(path.read_bytes())["cells"]])
        for path in sorted(folder.glob("*.ipynb"))
    ]


def _essentials(cell: dict[str, Any]) -> dict[str, Any]:
    tags = cell["metadata"].get("tags", [])
    return {
        "kind": cell["cell_type"],
        "source": "".join(cell["source"]),
        "tags": [tag for tag in tags if tag != FOLDED],
        FOLDED: FOLDED in tags,
    }


def execute_chapter(
    verdicts: Path, *, path: str, cells: list[dict[str, Any]], tables: list[str]
) -> bytes:
    """An archive of the executed notebook, under `path`, its figures and its LaTeX `tables`."""
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
    for index, cell in enumerate(cells):
        new_cell = getattr(nbformat.v4, f"new_{cell['kind']}_cell")
        tags = [*cell["tags"], FOLDED] if cell.get(FOLDED) else cell["tags"]
        notebook.cells.append(new_cell(cell["source"], id=f"cell-{index}", metadata={"tags": tags}))
    environment = {key: value for key, value in os.environ.items() if key not in USERS_SETTINGS}
    environment[RESULTS_VARIABLE] = str(verdicts.absolute())
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        Path("matplotlibrc").touch()  # matplotlib reads this one in place of the user's
        # Sockets cannot collide as TCP ports do. Their path is relative, since a long one is
        # refused. No user's kernelspec can point elsewhere.
        manager = AsyncKernelManager(
            transport="ipc", ip="kernel", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
        )
        client = NotebookClient(
            notebook, km=manager, record_timing=False, shutdown_kernel="immediate"
        )
        client.execute(env=environment | {"IPYTHONDIR": scratch}, cleanup_kc=True)
    files = _take_files(notebook, tables)
    return pack({path: nbformat.writes(notebook)} | files)


def _take_files(notebook: Any, tables: list[str]) -> dict[str, bytes]:
    # Snakemake expects every planned table, even one that its cell finds no rows for.
    files = dict.fromkeys(map(latex_path, tables), NO_TABLE)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if figure := output.get("metadata", {}).pop("figure", None):
                for format, path in zip(FORMATS, figure_paths(figure["name"]), strict=True):
                    files[path] = base64.b64decode(figure[format])
            for name, source in output.get("metadata", {}).pop("latex", {}).items():
                if name not in tables:
                    raise ValueError(f'the table {name} is not planned: write tex="{name}"')
                files[latex_path(name)] = source.encode()
    return files
