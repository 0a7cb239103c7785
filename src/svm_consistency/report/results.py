"""A run's results as the notebooks read and show them."""

import base64
import json
import math
import os
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from svm_consistency.checks.judge import FITS, select_curves, table_path
from svm_consistency.checks.tables import read_written_table
from svm_consistency.checks.wording import number
from svm_consistency.report.chapters import RESULTS_VARIABLE
from svm_consistency.report.images import figure_files, picture, stacked
from svm_consistency.report.in_place import results_folder, skip_absent_cells
from svm_consistency.report.latex import latex_table
from svm_consistency.report.plots import data_panels
from svm_consistency.report.templates import fragment
from svm_consistency.report.typesetting import typeset


class Results:
    def __init__(self, folder: str | Path | None = None) -> None:
        """In the workflow, the environment names the archive that takes the folder's place."""
        path = Path(os.environ.get(RESULTS_VARIABLE) or results_folder(folder))
        self._root = zipfile.Path(path) if path.is_file() else path
        claims = json.loads((self._root / "claims.json").read_bytes())
        self.claims: dict[str, dict[str, Any]] = {claim["id"]: claim for claim in claims}
        if path.is_dir():
            skip_absent_cells(path, self.claims)

    def has_table(self, name: str) -> bool:
        return (self._root / table_path(name)).exists()

    def table(self, name: str, **options: Any) -> pd.DataFrame:
        """tables/<name>.csv. The options are those of `pandas.read_csv`."""
        return read_written_table((self._root / table_path(name)).read_bytes(), **options)

    def curves(self, pattern: str) -> pd.DataFrame:
        return select_curves(self.table(FITS), pattern)

    def values(self, id: str) -> dict[str, float]:
        """The claim's numbers; NaN for one that the run could not measure."""
        return defaultdict(lambda: math.nan, self.claims[id]["values"])

    def statement(self, id: str) -> None:
        """Open the claim's section."""
        _show(fragment("statement", self.claims[id]))

    def finding(self, id: str) -> None:
        """What the run found, with the control, the numbers and their sources."""
        _show(fragment("finding", self.claims[id]))

    def say(self, markdown: str) -> None:
        """Prose that depends on the results. Pass the user's text through `plain`."""
        _show(typeset(markdown))

    def show_table(self, table: pd.DataFrame, caption: str, tex: str | None = None) -> None:
        """The caption and the column names are Markdown; the cells are plain text.

        The report also keeps it as tables/<tex>.tex. A run is planned from the notebooks' text,
        so a cell gives that name as `tex="name"`.
        """
        rows = [[number(cell) for cell in row] for row in table.astype(object).to_numpy()]
        numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in table.dtypes]
        columns = list(map(str, table.columns))
        latex = {tex: latex_table(columns, rows, numeric)} if tex else {}
        _show(fragment("table", columns, rows, numeric, caption, tex), latex=latex)

    def figure(
        self, name: str, figure: Figure, caption: str, *, alt: str, stack: bool = True
    ) -> None:
        """Show the figure. The report also keeps it as figures/<name>.svg, .pdf and .csv.

        The caption is Markdown. `alt` is plain text that tells a reader who cannot see the
        figure what it shows. With `stack`, a phone gets the panels one under another.
        """
        for axes in data_panels(figure):
            if axes.axison and not (axes.get_xlabel() or axes.get_ylabel() or axes.get_title()):
                raise ValueError(f"the figure {name} has a panel without labels")
        files = figure_files(figure)
        pictures = picture(figure), picture(stacked(figure)) if stack else ""
        html = fragment("figure", name, *pictures, len(data_panels(figure)), caption, alt)
        kept = {format: base64.b64encode(content).decode() for format, content in files.items()}
        _show(html, figure={"name": name} | kept)


def _show(html: str, **metadata: Any) -> None:
    display({"text/html": html}, raw=True, metadata=metadata)
