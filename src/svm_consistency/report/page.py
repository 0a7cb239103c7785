"""The report: executed notebooks merged into one page, with the files that it links to."""

import base64
import json
import re
from pathlib import Path
from typing import Any

# Planning imports this module too, and is quicker without Jupyter and Beautiful Soup.
lazy import nbformat
lazy from nbconvert import TemplateExporter

from svm_consistency.checks.fitting import CERTIFIED
from svm_consistency.checks.judge import FITS, table_path
from svm_consistency.checks.tables import pack, read_written_table, unpack
from svm_consistency.report.reproduction import compare
from svm_consistency.report.tally import tallies
from svm_consistency.report.templates import ASSETS, environment
from svm_consistency.report.typesetting import typeset
lazy from svm_consistency.report import cross_references, downloads, markup, terms, wide_tables

OPENING = "notebooks/00-"  # such a chapter stands before the summary


def build_report(
    judged: Path,
    *notebooks: Path,
    provenance: dict[str, Any],
    reference: list[dict[str, Any]],
    glossary: dict[str, Any],
    parts: dict[str, str],
) -> bytes:
    """An archive of all that a reader gets. `parts` gives the claim for each numbered part."""
    files = unpack(judged)
    claims = json.loads(files["claims.json"])
    exporter = TemplateExporter(
        template_name="base",
        raw_template=(ASSETS / "chapter.html").read_text(encoding="utf-8"),
        filters={"typeset": typeset},
    )
    chapters = []
    for path in notebooks:
        archive = unpack(path)
        if shared := archive.keys() & files.keys():
            raise ValueError(f"two chapters draw {min(shared)}")
        files |= archive
        (name,) = (name for name in archive if name.endswith(".ipynb"))
        notebook = nbformat.reads(archive[name].decode(), as_version=4)
        chapters.append(_chapter(exporter.from_notebook_node(notebook)[0], name, claims))

    comparison = compare(claims, reference, numbers=provenance["default_experiments"])
    template = environment().get_template("page.html")
    html = template.render(
        claims=claims,
        tallies=tallies(claims),
        fits=_count_fits(files.get(table_path(FITS))),
        chapters=chapters,
        glossary=glossary,
        provenance=provenance,
        comparison=comparison.describe(),
        font=base64.b64encode((ASSETS / "maths.woff2").read_bytes()).decode(),
    )

    page = markup.parse(html)
    cross_references.add_permalinks(page)
    wide_tables.label_wide_tables(page)
    cross_references.link_mentions(page, parts | cross_references.number_figures(page))
    terms.Terms(glossary).link(page)
    downloads.carry_files(page, files)  # last, since it takes the room that is left
    return pack(files | {"report.html": markup.written(page)})


def _chapter(body: str, notebook: str, claims: list[dict[str, Any]]) -> dict[str, Any]:
    heading = re.search(r'<h2 id="(.*?)">(.*?)</h2>', body)
    if heading is None:
        raise ValueError(f"{notebook} needs a title: start it with a line `# Title`")
    return {
        "anchor": heading[1],
        "title": heading[2],
        "body": body,
        "opens": notebook.startswith(OPENING),
        "notebook": notebook,
        "claims": [claim for claim in claims if f'<h3 id="{claim["id"]}">' in body],
    }


def _count_fits(table: bytes | None) -> dict[str, int] | None:
    if table is None:
        return None
    fits = read_written_table(table)
    return {
        "count": len(fits),
        "largest": int(fits["n"].max()),
        "certified": int(fits["status"].str.startswith(CERTIFIED).sum()),
    }
