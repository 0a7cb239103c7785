import zipfile

import numpy as np
import pandas as pd
import pytest

from svm_consistency.datasets import DataError, dataset, files, read_dataset

X = [[1.5, 2.25], [-0.5, 1234.5], [3.125, 0.004], [2, 17.5]]
Y = [1, -1, 1, -1]
ROWS = "1.5,2.25,good\n-0.5,1234.5,bad\n3.125,0.004,good\n2,17.5,bad\n"
CLEAN = "width,height,kind\n" + ROWS
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
LIBSVM = "+1 1:1.5 2:2.25\n-1 1:-0.5 2:1234.5\n1 1:3.125 2:4e-3\n-1.0 1:2 2:17.5\n"
ARFF = (
    "% Größe\n@RELATION survey\n\n@attribute 'width (cm)' numeric\n@ATTRIBUTE height REAL\n"
    "@attribute kind {good, bad}\n@data\n% by hand\n" + ROWS
)


def each_line(text, pattern):
    return "".join(pattern.format(line, i) + "\n" for i, line in enumerate(text.splitlines()))


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "my data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dataset(path, **options)

    return read


SAME = {
    "clean": CLEAN,
    "no header": ROWS,
    "decimal commas": GERMAN,
    "decimal commas, no header": GERMAN.partition("\n")[2],
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and blanks": GERMAN.replace(";", " "),
    "quoted decimal commas": each_line(GERMAN.replace(";", '","'), '"{}"'),
    "byte-order mark": ROWS.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": GERMAN.replace("height", "Höhe").replace("good", "größer").encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("bad\n", "bad\n,,\n \n"),
    "title": "Survey of 2024,,\n,,\n" + CLEAN,
    "title, no header": "Survey of 2024\n\n" + ROWS,
    "export details": "sep=;\nRows;4\nBy;me\n" + GERMAN,
    "padding": CLEAN.replace(",", " , "),
    "padding with tabs": CLEAN.replace(",", ",\t"),
    "aligned": "My own survey\n" + each_line(CLEAN.replace(",", "   "), "  {} "),
    "aligned, no header": "A survey of my own\n" + ROWS.replace(",", " \t "),
    "numpy header": "# " + CLEAN.replace(",", " "),
    "table in the second column": each_line(CLEAN, ",{},"),
    "row names": ",width,height,kind\n" + each_line(ROWS, "{1},{0}"),
    "typographic minus": CLEAN.replace("-", "−"),
    "labels with blanks": CLEAN.replace("good", "very good indeed").replace("bad", "not so good"),
    "labels with commas": CLEAN.replace("good", '"good, ""really"""'),
    "labels in apostrophes": CLEAN.replace("good", "'good, 5\" wide'"),
    "labels that are lists": CLEAN.replace("good", "\"good: 'a', 'b', 'c', 'd'\""),
    "labels with other delimiters": CLEAN.replace("good", "good;1|2"),
    "line break in a name": CLEAN.replace("width", '"width\n(cm)"'),
    "two spellings of a label": CLEAN.replace("good", "é", 1).replace("good", "e\u0301"),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "german thousands": GERMAN.replace("1234,5", "1.234,5"),
    "french thousands": GERMAN.replace("1234,5", "1\u202f234,5"),
    "r's write.table": '"width" "height" "kind"\n'
    + each_line(ROWS.replace(",", " "), '"r{1}" {0}'),
    "r's write.table with commas": "width,height,kind\n" + each_line(ROWS, '"{1}",{0}'),
    "r's write.table, with a comma too many": "width,height,kind,\n" + each_line(ROWS, "r{1},{0}"),
    "arff": ARFF,
    "arff with quotes": ARFF.replace(",good", ", 'très, très bon'"),
    "libsvm": LIBSVM,
    "libsvm from windows": ("# title\n\n" + LIBSVM).replace("\n", "\r\n").encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_arrays(read, form):
    data = read(SAME[form])
    assert (data.X.toarray() if "libsvm" in form else data.X).tolist() == X
    assert data.y.tolist() == Y


REFUSED = [
    (CLEAN.replace("0.004", "1e999"), "row 4, column 2 .*not a finite number"),
    (CLEAN.replace("0.004", "1_2"), "row 4, column 2 .*not a finite number"),
    (ROWS.replace("1.5,2.25,good", "1.5"), "row 1, column 3: .*too short"),
    (ROWS.replace("1.5,2.25", "NA,NA"), "header may be data. Set `header`"),
    (CLEAN + "1,2,Good\n", "row 6, column 3 .*'Good' is the rarest of 3 labels"),
    (CLEAN + "1,2,\n", "row 6, column 3 .*missing label"),
    (CLEAN + "1,2\n", "row 6, column 3 .*missing"),
    (CLEAN + "1,2,bad,7\n", "row 6, column 4: '7' stands outside"),
    (CLEAN.replace("bad", "good"), "every row has the label 'good'"),
    (GERMAN.replace("1234,5", "12.5"), "row 3, column 2 .*with the decimal mark ','"),
    (GERMAN.replace("1234,5", "1.234"), "row 3, column 2 .*thousands. Set `decimal`"),
    ("a\tb\n1,234\tx\n5\ty\n", "row 2, column 1 .*thousands. Set `decimal`"),
    ("a;b\n1.234;x\n5;y\n", "row 2, column 1 .*thousands. Set `decimal`"),
    (CLEAN.replace("good", '"good'), "row 2: a quotation mark is left open"),
    (CLEAN + '1,2,"bad', "row 6: a quotation mark is left open"),
    (CLEAN.replace("width", '"a\nb"') + "\n1,x,bad", "row 8, column 2 .*'x' is not"),
    (ARFF.replace("0.004", "x"), r"row 11, column 2 \('height'\): 'x' is not"),
    (ARFF.replace("@attribute kind {good, bad}", ""), "2 columns are named"),
    (ARFF.replace("@data", "@attribute more real\n@data"), "4 columns are named"),
    (each_line(CLEAN.replace("width,", ""), ",{},"), "3 columns are named"),
    (CLEAN.encode("utf-16-le"), "NUL.*`encoding`"),
    ("0,1,2\n" + ROWS, "row 1 .*`header: true`"),
    ("400,500,kind\n" + ROWS, "row 1, column 3.*`header`"),
    (CLEAN.replace("width,", ""), "2 columns are named"),
    ("width,height,kind\n", "no rows"),
    ("", "no rows"),
    (ARFF.replace(ROWS, '"",""'), "no number"),
    (CLEAN.replace("good", "good\0", 1), "NUL"),
    ("1\n2\n3\n", "no rows of numbers"),
    (bytes(range(256)) * 9, "cannot be read as text"),
    (LIBSVM.replace("4e-3", "nan"), "row 3: .*finite"),
    ("\n" + LIBSVM.replace("1:2 2:", "2:2 1:"), "row 5: .*rising ind"),
    (LIBSVM + "2 1:1\n", "row 5, column 1: '2' is the rarest"),
    (LIBSVM + "1 999999999:1\n", "indices go past the limit"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[m for _, m in REFUSED])
def test_what_is_ambiguous_is_refused_with_its_place(read, content, message):
    with pytest.raises(DataError, match=r"my data\.csv: .*" + message):
        read(content)


@pytest.mark.parametrize("label", ["kind", " KIND", 3, "3", -2])
def test_columns_are_given_by_name_or_position(read, label):
    data = read(each_line(CLEAN, "{0},note {1}"), label=label, ignore=["note 0"])
    assert (data.X.tolist(), data.y.tolist(), data.labels) == (X, Y, ("bad", "good"))


def test_an_unknown_label_column_is_answered_with_the_columns(read):
    with pytest.raises(DataError, match=r"`label` .*'class'.*column 3 \('kind'\)"):
        read(CLEAN, label="class")


def test_options_settle_what_is_ambiguous(read):
    numbered = "0,1,2\n1,5,6\n0,7,8\n1,9,9\n"
    assert read(numbered, header=True, label=1).X.tolist() == [[5, 6], [7, 8], [9, 9]]
    for label in ("0", "1", 0, -3):
        assert read(numbered, header=True, label=label).y.tolist() == [1, -1, 1]
    assert read(numbered, header=False, label=1).X.tolist() == [[1, 2], [5, 6], [7, 8], [9, 9]]
    assert read("400,500,kind\n" + ROWS, header=True).X.tolist() == X
    assert read("a\tb\n1,234\tx\n5\ty\n", decimal=",").X.tolist() == [[1.234], [5]]


@pytest.mark.parametrize("top", ["", "two words\n"])
def test_a_comma_that_may_be_decimal_or_a_delimiter_is_not_guessed(read, top):
    rows = "a 1,5\nb 2,0\n" * 2
    with pytest.raises(DataError, match=r"'b 2,0' may have a comma .* Set `decimal`"):
        read(top + rows)
    assert read(top + rows, decimal=",", label=1).X[:2].tolist() == [[1.5], [2]]
    for content, options in [(top + rows, {"decimal": "."}), ("x,y\n" + rows, {})]:
        assert read(content, **options).X[:2].tolist() == [["a 1"], ["b 2"]]
    assert read("1 1,5 a\n3 2,0 b\n" * 2).X[:2].tolist() == [[1, 1.5], [3, 2]]


def test_the_reading_accounts_for_every_row(read):
    reading = " ".join(read("Survey\n\n" + GERMAN).reading)
    for fact in ("semicolons", "decimal comma", "Row 1 is a title", "Row 3 names", "4 rows"):
        assert fact in reading


@pytest.mark.parametrize("delimiter", ",;\t ")
@pytest.mark.parametrize(("separator", "decimal"), [",.", ".,"])
def test_what_may_separate_thousands_is_refused_until_decimal_is_set(
    read, delimiter, separator, decimal
):
    rows = [("a", "y"), ("699", 0), (f'"1{separator}392"', 1), (f'"12{separator}500"', 0)]
    content = "".join(f"{a}{delimiter}{y}\n" for a, y in rows)
    with pytest.raises(DataError, match=r"row 3, column 1 .*thousands.*`decimal`"):
        read(content)
    assert read(content, decimal=decimal).X.ravel().tolist() == [699, 1392, 12500]
    assert read(content, decimal=separator).X.ravel().tolist() == [699, 1.392, 12.5]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "labels", [("touché", "évité"), ("no", "sí"), ("bénin", "malin"), ("groß", "€")]
)
@pytest.mark.parametrize("rows", [2, 100, 2500])
def test_labels_and_names_keep_their_letters(read, encoding, labels, rows):
    content = "âge,año,aprobó\n" + f"1.5,2,{labels[0]}\n3,4.5,{labels[1]}\n" * rows
    assert read(content.encode(encoding), label="aprobó").labels == labels


def test_any_other_encoding_is_named(read):
    content = CLEAN.replace("good", "хорошо").encode("cp1251")
    assert read(content, encoding="cp1251").labels == ("bad", "хорошо")
    for encoding, message in [("utf-8", "cannot be read as text"), ("rot", "unknown")]:
        with pytest.raises(DataError, match=message):
            read(content, encoding=encoding)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("time", ["2020-01-02 10:0{1}", "1/2/2020 9:0{1}", "20200102 10:0{1}:00"])
def test_a_time_in_the_first_column_is_not_libsvm_text(read, delimiter, time):
    content = "time,width,height,kind\n" + each_line(ROWS, time + ",{0}")
    assert read(content.replace(",", delimiter), ignore=["time"]).X.tolist() == X


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
def test_compressed_files_open(tmp_path, suffix, monkeypatch):
    path = tmp_path / f"data.csv.{suffix}"
    pd.DataFrame(X * 50, columns=["a", "b"]).assign(y=Y * 50).to_csv(path, index=False)
    assert read_dataset(path).X.tolist() == X * 50
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(DataError, match="past the limit"):
        read_dataset(path)
    monkeypatch.undo()
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(DataError, match=r"data\.csv"):
        read_dataset(path)


RNG = np.random.default_rng(0)
SPARSE = np.sort(RNG.choice(10**7, 200, replace=False))


def with_first_column(name, values):
    header = f"{name},a,y\n" if name else ""
    return header + "".join(f"{value},{i % 7}.5,{i // 100}\n" for i, value in enumerate(values))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        (None, np.arange(200)),
        ("x", np.delete(np.arange(201), 17)),
        ("x", 1000 + 7 * RNG.permutation(200)),
        ("Unnamed: 0", RNG.permutation(SPARSE)),
        ("Sample code number", RNG.permutation(SPARSE)),
        ("PassengerId", RNG.permutation(SPARSE)),
        ("patient_id", np.arange(200) // 5),
    ],
)
def test_an_identifier_is_left_out_unless_kept(read, name, values):
    data = read(with_first_column(name, values))
    assert data.X.shape == (200, 1)
    assert "identifier (see `keep`): column 1" in " ".join(data.reading)
    kept = read(with_first_column(name, values), keep=[name or 1])
    assert np.array_equal(kept.X[:, 0], values)


@pytest.mark.parametrize(("name", "values"), [("x", SPARSE), (None, RNG.permutation(SPARSE))])
def test_a_possible_identifier_is_asked_about(read, name, values):
    content = with_first_column(name, values)
    with pytest.raises(DataError, match=r"column 1.*`ignore`.*`keep`"):
        read(content)
    assert read(content, ignore=[1]).X.shape == (200, 1)
    assert read(content, keep=[1]).X.shape == (200, 2)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", RNG.permutation(SPARSE)),
        ("age", np.sort(RNG.integers(18, 90, 200))),
        ("cylinder number", RNG.integers(3, 9, 200)),
        ("lipid", RNG.integers(100, 400, 200)),
        ("x", np.linspace(0, 1, 200)),
    ],
)
def test_a_measurement_stays_a_feature(read, name, values):
    assert np.array_equal(read(with_first_column(name, values)).X[:, 0], values)


def test_random_tables_come_back_exactly(read):
    rng = np.random.default_rng(0)
    for trial in range(40):
        shape = rng.integers(4, 30), rng.integers(1, 6)
        values = (rng.normal(size=shape) * 10.0 ** rng.integers(0, 4)).round(rng.choice([1, 2, 6]))
        signs = np.resize([1, -1], len(values))
        delimiter, mark = [",.", ";,", ";.", "\t.", "\t,", " .", "|."][trial % 7]
        rows = [[f"x{i}" for i in range(shape[1] + 1)]] * (trial % 2)
        rows += [[*map(str, row), str(sign)] for row, sign in zip(values, signs, strict=True)]
        data = read("\n".join(delimiter.join(row).replace(".", mark) for row in rows))
        assert np.array_equal(data.X, values)
        assert np.array_equal(data.y, signs)


@pytest.mark.parametrize(("content", "row"), [(ROWS, "1,x,bad"), (LIBSVM, "1 1:x")])
def test_a_fault_far_down_is_placed(read, content, row):
    with pytest.raises(DataError, match=r"row 10001[,:]"):
        read(content * 2500 + row)


@pytest.mark.parametrize(("module", "limit"), [(files, "MAX_BYTES"), (dataset, "MAX_VALUES")])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 7)
    with pytest.raises(DataError, match="past the limit of 7"):
        read(CLEAN)


@pytest.mark.parametrize(
    ("name", "options", "shape", "positives"),
    [
        ("svmguide1", {"header": True, "label": 1}, (3089, 4), 2000),
        ("svmguide1.t", {"header": True, "label": "0"}, (4000, 4), 2000),
        ("magic04.data", {}, (19020, 10), 6688),
        ("synth.tr", {}, (250, 2), 125),
        ("synth.te", {"label": "yc"}, (1000, 2), 500),
        ("fourclass.txt", {}, (862, 2), 307),
        ("HTRU_2.csv", {}, (17898, 8), 1639),
        ("SAheart.data", {}, (462, 9), 160),
        ("a9a", {}, (32560, 122), 7841),
        ("banknote_authentication.csv", {}, (1372, 4), 610),
        ("bcw.data", {}, (699, 9), 241),
        ("mnist_5k.csv.gz", {}, (5000, 784), 500),
        ("heart_scale", {}, (270, 13), 120),
        ("ionosphere.arff", {}, (351, 34), 225),
        ("kaggle-wdbc.csv", {"label": "diagnosis"}, (569, 30), 212),
        ("occupancy-train.txt", {"ignore": ["date"]}, (8143, 5), 1729),
        ("occupancy-test.txt", {"ignore": ["date"]}, (2665, 5), 972),
    ],
)
def test_public_files(shared, name, options, shape, positives):
    data = read_dataset(shared / "data" / name, **options)
    assert (data.X.shape, np.sum(data.y == 1)) == (shape, positives)


def test_an_archive_is_refused_and_its_content_read(shared, tmp_path):
    archive = shared / "data" / "rna_dataset.zip"
    with pytest.raises(DataError, match="Unpack"):
        read_dataset(archive)
    with zipfile.ZipFile(archive) as opened:
        assert read_dataset(opened.extract("cod-rna.txt", tmp_path)).X.shape == (59535, 8)
