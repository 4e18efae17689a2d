"""`read_table`: a file as people save it gives the table that a clean file gives."""

import numpy as np
import openpyxl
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


def column(texts, separator=",", beside="a"):
    """A file whose column x holds these texts."""
    return saved(pd.DataFrame({"x": texts, "other": beside}), sep=separator)


@pytest.mark.parametrize(
    "texts, separator, beside, values",
    [
        (["3,462", "980"], ",", "a", [3462, 980]),
        (["3,462", "1,980"], ",", "28.2", [3462, 1980]),
        (["3.462", "980"], ";", "a", [3462, 980]),
        (["3.462", "980"], "\t", "28,2", [3462, 980]),
        (["3.462", "2"], ",", "a", [3.462, 2]),
        (["3.462", "0.125"], "\t", "28,2", [3.462, 0.125]),
        (["$3,462", "$1,980"], ",", "a", [3462, 1980]),
        ([" $-   ", " $2,693.00 ", "($5.00)"], ",", "a", [0, 2693, -5]),
        (["3462元", "５４７元"], ",", "a", [3462, 547]),
        (["₹12,50,000", "₹980"], ",", "a", [1_250_000, 980]),
        (["70kg", "81.5 Kg"], ",", "a", [70, 81.5]),
        (["CHF 5", "CHF 1'200"], ",", "a", [5, 1200]),
        (["35 years", "1 year"], ",", "a", [35, 1]),
        (["28.2 kg/m2", "30 kg/m2"], ",", "a", [28.2, 30]),
        (["1,5", "2", "2,5"], ";", "a", [1.5, 2, 2.5]),
    ],
)
def test_numbers_that_the_file_settles(read, texts, separator, beside, values):
    assert list(read(column(texts, separator, beside))["x"]) == values


@pytest.mark.parametrize(
    "texts",
    [
        ["10³", "10³"],
        ["1", "2", "1,2"],
        ["1st", "2nd"],
        ["4th", "5th"],
        ["Q1", "Q2"],
        ["5-year", "10-year"],
        ["70 kg", "154 lb"],
    ],
)
def test_lookalikes_of_numbers_stay_text(read, texts):
    assert list(read(column(texts))["x"]) == texts


@pytest.mark.parametrize(
    "texts, separator, beside",
    [
        (["3.462", "980"], "\t", "a"),
        (["3.462", "980"], ",", "28.2"),
        (["3.462", "1.980"], "\t", "a"),
        (["3.462", "1.980"], ",", "28,2"),
        (["980"] * 250 + ["3.000"], "\t", "a"),
    ],
)
def test_a_point_that_could_be_either_is_refused(read, texts, separator, beside):
    content = column(texts, separator, beside)
    with pytest.raises(ValueError, match="'x'.*could mean.*decimal="):
        read(content)
    assert list(read(content, decimal=".")["x"]) == [float(text) for text in texts]
    assert list(read(content, decimal=",")["x"]) == [int(t.replace(".", "")) for t in texts]


def test_ticked_boxes_say_nothing_about_the_decimal_mark(read):
    incomes, boxes = ["3,462", "980", "1,500"], ["1", "2", "1,2"]
    assert list(read(column(incomes, ",", boxes))["x"]) == [3462, 980, 1500]
    with pytest.raises(ValueError, match="list choices or mark decimals"):
        read(column(boxes, ";"))


def test_a_typed_point_in_a_workbook_is_refused(tmp_path):
    pd.DataFrame({"x": ["3.462", 980], "y": [0, 1]}).to_excel(tmp_path / "a.xlsx", index=False)
    with pytest.raises(ValueError, match="could mean"):
        read_table(tmp_path / "a.xlsx")
    assert list(read_table(tmp_path / "a.xlsx", decimal=",")["x"]) == [3462, 980]


ROWS = [[1.5, 7, "u"], [2.5, 8, "v"], [3.5, 9, "u"]]
BODY = "1.5,7,u\n2.5,8,v\n3.5,9,u\n"


@pytest.mark.parametrize(
    "content, names",
    [
        ("a,,\n" + BODY, "column_1 column_2 column_3"),
        ("a,,c\n" + BODY, "a column_2 c"),
        ("a,b,c\nYour a?,b,Your c?\n{a},{b},{c}\n" + BODY, "a b c"),
        ("a,b,c\nkg,cm,\n" + BODY, "a b c"),
        (("a,b,c\n" + BODY).replace("\n", ";;;\n"), "a b c"),
        ("'a','b','c'\n1.5,'7','u'\n2.5,'8','v'\n3.5,'9','u'\n", "a b c"),
    ],
)
def test_the_names_are_found(read, content, names):
    assert_same(read(content), pd.DataFrame(ROWS, columns=names.split()))


def test_half_a_header_is_kept(read):
    found = read(",size,,passed\n0,7.5,u,1\n3,2.5,v,0\n3,5.5,v,1\n")
    assert list(found) == ["column_1", "size", "column_3", "passed"]


def test_write_table_with_a_gap_in_the_last_column(read):
    found = read('"a" "b"\n"1" 1.5 0\n"2" 2.5 NA\n"3" 3.5 1\n')
    assert_same(
        found, pd.DataFrame({"row.names": [1, 2, 3], "a": [1.5, 2.5, 3.5], "b": [0, np.nan, 1]})
    )


@pytest.mark.parametrize(
    "content, cause, option",
    [
        ("ab,c\n" + BODY, r"Row 2 has more.*header=\[", {"header": ["a", "b", "c"]}),
        ("a,kg,b,c\n" + BODY, r"Row 2 has fewer.*header=\[", {"header": ["a", "b", "c"]}),
        ("a,b,c\n" + BODY.replace("\n", ",\n"), "Row 2 has more.*header=1", {"header": 1}),
        (
            "1.5\t7\tu\n2.5\t\t8\tv\n3.5\t9\tu\n",
            'Row 2 has more.*separator=" "',
            {"separator": " "},
        ),
    ],
)
def test_cells_out_of_place_are_refused_until_an_option_places_them(read, content, cause, option):
    with pytest.raises(ValueError, match=cause):
        read(content)
    assert read(content, **option).to_numpy().tolist() == ROWS


@pytest.mark.parametrize("first", [["Ann", "Bob", "Cy"], [1, 2, 3]])
def test_a_split_cell_in_every_row_is_not_taken_for_row_names(read, first):
    with pytest.raises(ValueError, match="Row 2 has more"):
        read("id,weight,y\n" + "".join(f"{name},61,5,1\n" for name in first))


def test_stray_quotes_swallow_no_rows(read):
    content = 'note\tx\ty\nok\t1\t0\n"Best\t2\t1\nok\t3\t0\n27"\t4\t1\nok\t5\t1\n'
    with pytest.raises(ValueError, match='row 3.*quote=""'):
        read(content)
    assert list(read(content, quote="")["x"]) == [1, 2, 3, 4, 5]
    assert list(read(content, quote='"')["x"]) == [1, 4, 5]
    assert list(read('note,x,y\n"two\nlines, ok",1,0\nok,2,1\nok,3,1\n')["x"]) == [1, 2, 3]


@pytest.mark.parametrize(
    "encoding, words",
    [
        ("gbk", ["阳性", "阴性"]),
        ("gbk", ["有", "无"]),
        ("gbk", ["患病", "健康"]),
        ("cp1252", ["não", "sim"]),
        ("cp1252", ["guéri", "décédé"]),
        ("cp1252", ["Größe", "klein"]),
        ("utf-8", ["✅", "❌"]),
    ],
)
def test_a_short_file_with_few_foreign_words(read, encoding, words):
    assert list(read(column(words * 3).encode(encoding))["x"]) == words * 3


REGIONS = "Title\nx,region,y\n" + "1,NA,0\n2,EU,1\n3,NA,1\n4,EU,0\n5,UK,0\n6,UK,1\n" * 2


def test_skipped_and_lost_rows_are_in_the_notes(read):
    notes = " ".join(fit_table(read(REGIONS + "7,#NULL!,1\n"), "y").notes)
    assert "above the data: row 1." in notes
    assert "cost 5 of 13 rows" in notes
    assert "In region, NA counts as missing" in notes and "missing=[]" in notes


def test_an_option_keeps_a_value_called_na(read):
    fit = fit_table(read(REGIONS + "NA,EU,1\n", missing=[]), "y")
    assert fit.design.levels == {"region": ["EU", "NA", "UK"]}
    assert len(fit.target.y) == 12
    assert fit.predict({"x": 1, "region": "NA"})["problem"].item() == ""


def test_an_option_names_codes_for_missing(read):
    found = read("x,z,g\n-99,lost,none\n1,2,a\n2,3,a\n3,4,b\n", missing=[-99, "lost", "none"])
    assert list(found.index) == [3, 4, 5]


def test_predictions_keep_to_the_unit_of_training(read):
    def weighed(unit):
        return read("w;y\n" + "".join(f"{60 + k},5 {unit};{k % 3 == 0}\n" for k in range(12)))

    fit = fit_table(weighed("kg"), "y")
    found = fit.predict({"w": [70.5, "70,5 kg", "154 lb", "12%"]})
    assert found["probability"][0] == found["probability"][1]
    assert found["probability"].isna().tolist() == [False, False, True, True]
    assert found["problem"][2] == "w=154 lb is not a number in kg"
    assert fit.predict(weighed("lb"))["probability"].isna().all()


def test_a_far_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["CQ1048576"] = "x", 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ValueError, match="column CQ and row 1,048,576"):
        read_table(tmp_path / "far.xlsx")


def test_a_file_that_is_not_found(tmp_path):
    (tmp_path / "survey.csv").touch()
    with pytest.raises(FileNotFoundError, match="folder: survey.csv. Drag") as error:
        read_table(tmp_path / "survey")
    assert str(tmp_path / "survey") in str(error.value)


@pytest.mark.parametrize(
    "encoding, words",
    [
        ("cp1251", ["да", "нет"]),
        ("cp1253", ["ναι", "όχι"]),
        ("cp1250", ["złoty", "euro"]),
        ("cp1254", ["evet", "hayır"]),
        ("cp1252", ["maður", "kona"]),
        ("cp932", ["はい", "いいえ"]),
        ("cp949", ["합격자", "아니오"]),
        ("big5", ["陽性", "陰性"]),
        ("mac_roman", ["durée", "âge"]),
        ("utf-16-le", ["yes", "no"]),
    ],
)
def test_words_that_would_be_garbled_are_refused(read, encoding, words):
    content = column(words * 3).encode(encoding)
    with pytest.raises(ValueError, match="encoding="):
        read(content)
    assert list(read(content, encoding=encoding)["x"]) == words * 3


@pytest.mark.parametrize("lines, header", [("Site,Leeds\nx,y\n", 2), ("x,y\nkg,yes/no\n", 1)])
def test_two_rows_that_could_be_the_names_are_refused(read, lines, header):
    content = lines + "1.5,a\n2.5,b\n3.5,a\n"
    with pytest.raises(ValueError, match="header=1 or header=2"):
        read(content)
    assert read(content, header=header).to_dict("list") == {"x": [1.5, 2.5, 3.5], "y": list("aba")}


@pytest.mark.parametrize("first", ["1,2,3", '1,2,"3"'])
@pytest.mark.parametrize("repeats", [3, 300])
def test_a_short_row_is_refused_wherever_it_is(read, first, repeats):
    content = "a,b,c\n" + f"{first}\n" * repeats + ",\n4,6\n"
    with pytest.raises(ValueError, match=f"Row {repeats + 3} has fewer.*header=1"):
        read(content)
    np.testing.assert_equal(read(content, header=1).iloc[-1].tolist(), [4, 6, np.nan])


def test_a_row_with_no_value_is_in_the_notes(read):
    assert "no value: row 15." in str(fit_table(read(REGIONS + "NA,NA,NA\n"), "y").notes)


def test_a_first_row_with_gaps_is_not_a_header(read):
    assert list(read("NA,NA,a\n1,2,b\n3,4,a\n5,6,b\n").index) == [1, 2, 3, 4]


def test_a_mark_that_hints_settled_is_in_the_notes(read):
    content = "x;y\n1.250;a\n980;b\n3.100;b\n500;a\n"
    assert "'1.250' is read as 1250." in str(fit_table(read(content), "y").notes)
    assert "is read as" not in str(fit_table(read(content, decimal=","), "y").notes)


SCORES = "name,hours,passed\nAnn,2,0\nBen,7.5,1\nCy,4,1\nDi,5,0\n"


@pytest.mark.parametrize(
    "footer",
    ["Max,7.5,1\n", "Total:,18.5,2\n\nMEAN,4.6,0.5\nmin,2,0\n", "合计,18.5,\n", "n,4,4\n"],
)
def test_rows_that_sum_the_table_up_are_skipped(read, footer):
    found = read(SCORES + footer)
    assert_same(found, read(SCORES))
    assert "summing up the rows above: row 6" in " ".join(found.attrs["notes"])


def test_a_person_called_max_is_data(read):
    assert list(read(SCORES + "Max,3,1\nTotal,21.5,3\n")["hours"]) == [2, 7.5, 4, 5, 3]


def test_a_total_in_a_column_of_numbers_leaves_it_numbers(read):
    assert list(read("age,y\n30,1\n40,0\n50,1\nTotal,2\n")["age"]) == [30, 40, 50]


def notes_on(read, values):
    rows = "".join(f"{value},{k % 3 == 0}\n" for k, value in enumerate(values))
    return " ".join(fit_table(read("x,y\n" + rows), "y").notes)


def test_a_value_far_from_all_the_others_is_questioned(read):
    ages = [18, 90, 35, 44, 61, 27, 73, 52]
    assert "-999 (2 rows)" in notes_on(read, [-999, -999, *ages])
    assert "999 (row 3) is taken" in notes_on(read, [40, 999, *ages])
    assert "missing=" not in notes_on(read, ages) + notes_on(read, [0, 0, 1, 1, 0, 0, 0, 1])


def test_zeros_in_front_suggest_codes(read):
    assert "could be codes: x" in notes_on(read, ["007", "120", "033", "210", "007", "120"] * 2)


def test_milli_is_not_mega(read):
    with pytest.raises(ValueError, match="row 14 has '5 mW'"):
        notes_on(read, [*(f"{k} MW" for k in range(12)), "5 mW"])


def test_a_column_that_could_list_choices_settles_no_other(read):
    with pytest.raises(ValueError, match="'1,250' could mean"):
        read("boxes\tx\n1,2\t1,250\n2,3\t2,500\n1,3\t3,750\n")


def test_a_short_row_is_found_below_a_cell_that_spans_lines(read):
    with pytest.raises(ValueError, match="Row 4 has fewer"):
        read('a,b,c\n"two\nlines",1,2\nx,2,\ny,3\nz,4,5\n')


@pytest.mark.parametrize("late, value", [("", np.nan), ("3.000", 3000), ("2,5", 2.5)])
def test_whole_numbers_that_change_far_down(read, late, value):
    found = read("x;y\n" + "980;a\n120;b\n" * 150 + f"{late};a\n")
    np.testing.assert_equal(found["x"].iloc[-1], value)
