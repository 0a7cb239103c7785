import json

import pandas as pd
from typesetting_tools import compiled_text

from svm_consistency.checks.wording import number
from svm_consistency.report import results
from svm_consistency.report.latex import escaped, latex_table


def test_text_stays_text_and_a_headers_maths_stays_maths():
    source = latex_table(["a_b", r"$\beta_n$"], [[r"a_1 & 5% $\input", "2"]], [False, True])
    assert r"a\_b & $\beta_n$ \\" in source
    assert r"a\_1 \& 5\% \$\textbackslash{}input & 2 \\" in source
    assert source.startswith(r"\begin{tabular}{lr}")
    assert escaped("Matérn, 1-norm") == r"Mat\'{e}rn, 1-norm"


def test_pdflatex_prints_what_a_user_typed(tmp_path):
    cells = [r"[a] 5% & #1 {x} \input", "*b <c> d|e --f", "Größe Matérn", "σ = λ/Σ", "中"]
    rows = [[cell, number(-2.5e-7)] for cell in cells]
    text = compiled_text([latex_table(["name", "$n$"], rows, [False, True])], tmp_path)
    for shown in [*cells[:-1], "[U+4E2D]", "−2.5 × 10−7"]:
        assert shown.replace(" ", "") in text


def test_pdflatex_compiles_every_letter_and_sign(tmp_path):
    codes = [*range(0x500), *range(0x1E00, 0x2300), *range(0xFF00, 0xFF60), 0x1D4A9, 0x1F600]
    rows = [["".join(map(chr, codes[i : i + 8]))] for i in range(0, len(codes), 8)]
    tables = [latex_table(["all"], rows[i : i + 30], [False]) for i in range(0, len(rows), 30)]
    assert "ABCDEFG" in compiled_text(tables, tmp_path)


def test_a_table_with_a_name_is_kept_and_linked(tmp_path, monkeypatch):
    (tmp_path / "claims.json").write_text(json.dumps([]))
    kept = []
    monkeypatch.setattr(results, "skip_absent_cells", lambda *_: None)
    monkeypatch.setattr(results, "_show", lambda html, latex: kept.append((html, list(latex))))
    for tex in "mine", None:
        results.Results(tmp_path).show_table(pd.DataFrame({"n": [1]}), "The $n$.", tex)
    assert [names for _, names in kept] == [["mine"], []]
    assert 'href="tables/mine.tex"' in kept[0][0] and "href" not in kept[1][0]
