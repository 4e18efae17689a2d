"""`read_table`: a file as people save it gives the table that a clean file gives."""

import numpy as np
import openpyxl  # noqa: F401  (writes the test workbooks; without it, this file is skipped)
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib.tables import cells, fit_table, grid, read_table

TABLE = pd.DataFrame(
    {
        "income": [1250.5, 980.25, 31000.0, np.nan, 4400.75, 12.5, 2100.0, 765.5],
        "age": [31, 45, 27, 52, 38, 64, 29, 41],
        "city": ["New York", "Leeds", "Leeds", "York; UK", np.nan, "Paris, TX", "Leeds", "Leeds"],
        "ill": ["yes", "no", "no", "yes", "no", "yes", "yes", "no"],
    }
)


def saved(table=TABLE, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def assert_same(found, expected=TABLE):
    assert list(found.columns) == list(expected.columns)
    np.testing.assert_equal(found.to_numpy().tolist(), expected.to_numpy().tolist())


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return write_and_read


def with_income(style):
    return TABLE.assign(income=TABLE["income"].map(style, na_action="ignore"))


FORMS = {
    "clean": saved(),
    "semicolons": saved(sep=";"),
    "decimal commas": saved(sep=";", decimal=","),
    "quoted decimal commas": saved(decimal=","),
    "tabs": saved(sep="\t"),
    "tabs and decimal commas": saved(sep="\t", decimal=","),
    "bars": saved(sep="|"),
    "all quoted": saved(quoting=1),
    "BOM": saved().encode("utf-8-sig"),
    "Excel's Unicode text": saved(sep="\t").encode("utf-16"),
    "Windows line ends": saved(lineterminator="\r\n"),
    "old Mac line ends": saved(lineterminator="\r"),
    "title": "Survey of 2024, second wave\n\n" + saved(),
    "title as Excel pads it": "Survey;;;\nWave;2;;\n;;;\n" + saved(sep=";", decimal=","),
    "title as wide as the table": "Incomes, ages, cities, and illness\n" + saved(),
    "separator hint": "sep=;\n" + saved(sep=";"),
    "empty rows": saved().replace("\n", "\n,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in saved().splitlines()),
    "comma after the header": saved().replace("ill\n", "ill,\n"),
    "padding": saved(sep="|").replace("|", " |  "),
    "NA": saved(na_rep="NA"),
    "padded NA": saved(na_rep=" n/a "),
    "thousands": saved(with_income("${:,.2f}".format)),
    "German thousands": saved(
        with_income(lambda x: f"{x:,.2f} €".translate(str.maketrans(".,", ",."))), sep=";"
    ),
    "units": saved(with_income("{} kg".format)),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it(read, form):
    assert_same(read(FORMS[form]))


@pytest.mark.parametrize(
    "encoding, names, city",
    [
        ("cp1252", ["Größe", "Alter", "Stadt", "erkältet"], "München"),
        ("cp1252", ["revenu (€)", "âge", "ville", "guéri"], "Genève"),
        ("gbk", ["收入", "年龄", "城市", "患病"], "北京"),
        ("utf-8", ["收入", "âge", "$<b>$", "ill"], "Київ"),
    ],
)
def test_what_excel_writes_abroad(read, encoding, names, city):
    table = TABLE.replace("Leeds", city).set_axis(names, axis=1)
    assert_same(read(saved(table, sep=";", decimal=",").encode(encoding)), table)


def test_rows_are_numbered_as_in_a_spreadsheet(read):
    assert list(read("Title\n\nx,y\n1.5,0\n\n2.5,1\n3.5,0\n").index) == [4, 6, 7]


@pytest.mark.parametrize("names", [["income", "age"], ["age", "city", "ill"], ["city", "ill"]])
def test_no_header_loses_no_row(read, names):
    table = TABLE[names][1:]
    expected = table.set_axis([f"column_{j + 1}" for j in range(len(names))], axis=1)
    assert_same(read(saved(table, header=False)), expected)


@pytest.mark.parametrize("names", [["city", "ill"], ["age", "ill"]])
@pytest.mark.parametrize("index_label", [None, False])
def test_row_labels_from_r_or_pandas(read, names, index_label):
    table = TABLE[names].set_axis([3, 8, 21, 22, 40, 57, 90, 91])
    found = read(saved(table, index=True, index_label=index_label))
    assert_same(found, table.reset_index(names="row.names"))


@pytest.mark.parametrize("header", ["0,1,2,3", "town,2021,2022,2023"])
def test_numbers_as_names(read, header):
    assert list(read(f"{header}\n7,5,9,1\n8,3,4,0\n9,6,2,1\n")) == header.split(",")


def test_a_stray_word_in_the_first_row_is_not_a_header(read):
    assert list(read("x,y\nhigh,no\n1,yes\n2,no\n3,yes\n")) == ["x", "y"]


def test_repeated_names_stay_apart(read):
    assert list(read("x,x,y\n1,2,a\n3,4,b\n")) == ["x", "x (column 2)", "y"]


@pytest.mark.parametrize(
    "content, cause, option, first",
    [
        ("x\ty\n1,250\ta\n2,500\tb\n", "1250 or 1.25.*decimal=", {"decimal": ","}, 1.25),
        ("x;y\n1.250;a\n2.500;b\n", "1.25 or 1250.*decimal=", {"decimal": ","}, 1250),
        ("x;y\n1,250;a\n980;b\n", "1250 or 1.25.*decimal=", {"decimal": "."}, 1250),
        ("x,5,10\n1,2,3\n4,5,6\n7,8,9\n", "Row 1 mixes.*header=1", {"header": 1}, 1),
    ],
)
def test_an_option_settles_an_ambiguous_file(read, content, cause, option, first):
    with pytest.raises(ValueError, match=cause):
        read(content)
    assert read(content, **option)["x"].iloc[0] == first


def test_semicolons_imply_decimal_commas(read):
    assert list(read("x;y\n1,250;a\n2,500;b\n")["x"]) == [1.25, 2.5]


def test_options_override_detection(read):
    found = read("да:1\nнет:2\n".encode("cp1251"), encoding="cp1251", separator=":", header=None)
    assert found.to_numpy().tolist() == [["да", 1], ["нет", 2]]


@pytest.mark.parametrize(
    "content, options, cause",
    [
        ("", {}, "no rows of data"),
        ("x,y\n", {}, "no rows of data"),
        ("x,y\n1,a\n2,b,c\n3,a\n", {}, "Row 3 has more cells"),
        ("x,y\n" + "1,a\n" * 300 + "2,b,c\n", {}, "stray separator.*line 302"),
        ('x,y\n1,a\n2,b\n3,"a\n4,b\n', {}, "unclosed quote"),
        (bytes(range(256)) * 4, {}, "not plain text"),
        ("x,y\n1,é\n".encode("cp1252"), {"encoding": "utf-8"}, "not utf-8 text"),
        ("x,y\n1,a\n", {"name": "table.xlsx"}, "cannot be opened as a workbook"),
        ("x,y\n1,a\n", {"header": 0}, "header must be a row number"),
        ("x,y\n1,a\n", {"decimal": ";"}, "decimal must be"),
        ("1," * 2500 + "\n" + "2," * 2500, {}, "limit of 2,000 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_a_message(read, content, options, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, **options)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(grid.SIZE_LIMIT + 1)
    with pytest.raises(ValueError, match="the limit is 500,000,000"):
        read_table(tmp_path / "big.csv")


def test_a_stray_word_far_down_a_long_file_is_found(read):
    table = read("x,y\n" + "1.5,0\n2.5,1\n" * 150_000 + "lost,1\n")
    with pytest.raises(ValueError, match="row 300002 has 'lost'"):
        fit_table(table, "y")


def test_a_long_file_gives_the_model_of_its_short_pattern(read):
    pattern = ["1.5, a ,0", "2.5,b,1", "3.5,a,1", "2,b,0", "4,a,0", "1,b,1", "NA,a,1"]
    short, long = (
        fit_table(read("who,x,g,y\n" + "".join(f"P{k},{pattern[k % 7]}\n" for k in range(m))), "y")
        for m in (70, 105_000)
    )
    assert list(long.columns.left_out) == ["who"]
    np.testing.assert_allclose(*(f.coefficients["coefficient"] for f in (short, long)), rtol=1e-6)


def test_a_workbook_with_a_title_a_margin_and_a_note(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame(["See the next sheet"]).to_excel(book, sheet_name="Note", index=False)
        TABLE.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
        book.sheets["Data"]["A1"] = "Survey"
    found = read_table(tmp_path / "book.xlsx")
    assert_same(found)
    assert found.index[0] == 5


def test_a_workbook_with_two_tables_needs_a_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        TABLE[:4].to_excel(book, sheet_name="Pilot", index=False)
        TABLE.to_excel(book, sheet_name="Main", index=False)
    with pytest.raises(ValueError, match="'Pilot', 'Main'.*sheet="):
        read_table(tmp_path / "book.xlsx")
    assert_same(read_table(tmp_path / "book.xlsx", sheet="Main"))


@pytest.mark.parametrize("decimal", [None, ","])
def test_typed_commas_leave_a_workbooks_true_numbers_alone(tmp_path, decimal):
    table = pd.DataFrame({"true": [1.234, 2.345, 3.456], "typed": ["1,5", "2,5", "3,5"]})
    table.to_excel(tmp_path / "book.xlsx", index=False)
    found = read_table(tmp_path / "book.xlsx", decimal=decimal)
    assert_same(found, table.assign(typed=[1.5, 2.5, 3.5]))


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    TABLE.to_excel(tmp_path / "book.xlsx", index=False)
    monkeypatch.setattr(grid, "SIZE_LIMIT", (tmp_path / "book.xlsx").stat().st_size)
    with pytest.raises(ValueError, match="the limit is"):
        read_table(tmp_path / "book.xlsx")


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_formatted_number_reads_back(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert cells.number(text, marks[1]) == cents / 100
