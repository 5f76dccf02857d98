import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from openarm_pipeline import InputError
from openarm_pipeline.description import read_weighings

PARTS = ["rail", "left_jaw", "right_jaw", "screws"]
PLAIN = """name,mass,unit,uncertainty,parts,note
Rail,48,g,0.5,rail,
Whole,112.5,g,0.5,Rail + *_jaw + 4 x screws,café
"""
EXPECTED = [
    ("Rail", 0.048, 0.0005, {"rail": None}, ""),
    ("Whole", 0.1125, 0.0005, {"rail": None, "left_jaw": None, "right_jaw": None, "screws": 4}, "café"),
]
GERMAN = PLAIN.replace(",", ";").replace(".", ",")


def read(folder, content, name="weighings.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return rows_of(folder / name)


def rows_of(path):
    return [(w.name, w.mass, w.uncertainty, dict(w.parts), w.note) for w in read_weighings(path, PARTS).rows]


SAVED = {
    "plain": PLAIN,
    "semicolons and decimal commas": GERMAN,
    "sep line": "sep=;\n" + GERMAN,
    "tabs": PLAIN.replace(",", "\t"),
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": PLAIN.encode("utf-16-le"),
    "windows-1252": PLAIN.encode("cp1252"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "title and empty rows": "Weighings, October\n,,,,,\n\n" + PLAIN.replace("\nWhole", "\n,,,,,\nWhole") + "\n\n",
    "letter case": PLAIN.replace("name,mass", "Name,MASS").replace(",g,", ",G,").replace("screws", "Screws"),
    "extra columns": "".join(f"{i},{line},x{i}\n" for i, line in enumerate(PLAIN.splitlines())),
    "unit in the cell": PLAIN.replace("48,g,0.5", "48 g,,±0.5 g").replace("112.5,g,0.5", "0.1125 kg,,500 mg"),
    "unit in the header": PLAIN.replace("mass,unit", "Mass (g)").replace(",g,", ","),
    **{
        header: PLAIN.replace("mass,unit", header).replace(",g,", ",")
        for header in ("Weight (g)", "Mass / g", "mass_g", "Mass in grams", '"Weight, g"', "weight [g]")
    },
    "a row of units": PLAIN.replace("unit,", "").replace(",g,", ",").replace("note\n", "note\n,[g],g,-,\n"),
    "plurals": PLAIN.replace("unit", "Units").replace("note", "Notes"),
    "comments": PLAIN.replace("Whole", "#Rail,50,g,0.5,rail,\n# a, b, c, d, e, f, g, h\n# 2,1,g,1,screws\nWhole"),
    "spaces and quotes": PLAIN.replace(",", ", ").replace("112.5", '"112,5"'),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


def workbook(path, *rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet()
    for row in (["Weighings"], [], PLAIN.splitlines()[0].split(","), *rows):
        sheet.append(row)
    change(sheet)
    book.save(path)
    return path


def test_a_workbook_reads_the_same(tmp_path):
    rows = ["Rail", 48, "g", 0.5, "rail"], ["Whole", "112,5", "g", 0.5, "Rail + *_jaw + 4 x screws", "café"]
    assert rows_of(workbook(tmp_path / "w.xlsx", *rows)) == EXPECTED


def doubts(path):
    return [(warning.rule, warning.subject, warning.message) for warning in read_weighings(path, PARTS).warnings]


@pytest.mark.parametrize("name", [name for name in SAVED if name != "extra columns"])
def test_ordinary_habits_raise_no_doubt(tmp_path, name):
    read(tmp_path, SAVED[name])
    assert doubts(tmp_path / "weighings.csv") == []


@pytest.mark.parametrize("note", ["ブラケット", "重さ", "腕", "M3ねじ", "±0.5"])
def test_shift_jis_is_read(tmp_path, note):
    assert read(tmp_path, PLAIN.replace("café", note).encode("cp932"))[1][4] == note


@pytest.mark.parametrize("note", ["l’arbre", "éléments", "ação", "Größe", "Bob’s “own”x", "±0.5 °C"])
def test_western_text_is_not_taken_for_it(tmp_path, note):
    assert read(tmp_path, PLAIN.replace("café", note).encode("cp1252"))[1][4] == note


def with_column(heading, first, second):
    return "".join(f"{line},{cell}\n" for line, cell in zip(PLAIN.splitlines(), (heading, first, second), strict=True))


@pytest.mark.parametrize(("heading", "cell"), [("tare", "10"), ("Tare (kg)", "0.01"), ("tare weight", "10 g")])
def test_a_tare_is_subtracted(tmp_path, heading, cell):
    rail, whole = read(tmp_path, with_column(heading, cell, "").replace("48", "58"))
    assert (rail[1], rail[4], whole[1]) == (0.048, "Less a tare of 10 g.", 0.1125)


@pytest.mark.parametrize(
    ("content", "rule", "subject", "words"),
    [
        (PLAIN.replace(" + 4 x screws,café", ", screws"), "sheet-cell", "Whole", "'screws' is in the column after"),
        (
            GERMAN.replace(" + *_jaw + 4 x screws;café", ";*_jaw + 2 x screws"),
            "sheet-cell",
            "Whole",
            "not on the scale",
        ),
        ("name,parts,mass (g),uncertainty,note\nRail,rail,48,5,1", "sheet-cell", "Rail", "decimal comma"),
        (PLAIN.replace("48,g,0.5", "0.048,kg,0.5"), "sheet-cell", "Rail", "500 g, is above the mass"),
        (with_column("tare", "tray", ""), "sheet-cell", "Rail", "tare is not subtracted"),
        (with_column("tare", "60", ""), "sheet-cell", "Rail", "tare is not subtracted"),
        (with_column("quantity", "1", "2"), "sheet-column", "quantity", "holds numbers"),
        (with_column("units", "1", "2 pcs"), "sheet-column", "units", "holds numbers"),
        (with_column("mass 2", "", "113 g"), "sheet-column", "mass 2", "holds numbers"),
        (with_column("Weight (g)", "49", ""), "sheet-column", "Weight (g)", "holds numbers"),
        (PLAIN.replace("Whole", "#2 whole"), "sheet-row", "#2 whole", "this row counts"),
        (PLAIN.replace("café", "Кронштейн").encode("cp1251"), "sheet-encoding", "weighings.csv", "garbled"),
    ],
)
def test_a_doubtful_sheet_opens_as_before_with_a_warning(tmp_path, content, rule, subject, words):
    assert read(tmp_path, content)[0][1] == 0.048
    ((*found, message),) = doubts(tmp_path / "weighings.csv")
    assert found == [rule, subject] and words in message


@pytest.mark.parametrize("column", [("date", "2024-05-01", "1.5.2024"), ("id", "1", "2"), ("scale", "A", "B2")])
def test_labels_are_no_doubt(tmp_path, column):
    read(tmp_path, with_column(*column))
    assert doubts(tmp_path / "weighings.csv") == []


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    def change(sheet):
        sheet["D4"].number_format = "0%"
        sheet["D5"].number_format = '0 "mg"'
        sheet.merge_cells("C4:C6")
        sheet.row_dimensions[5].hidden = True
        sheet["A6"].font = Font(strike=True)

    rows = ["Rail", 48, "g", 0.05, "rail"], ["Jaws", 60, None, 500, "*_jaw"], ["Screws", 4.5, None, 1, "screws"]
    path = workbook(tmp_path / "w.xlsx", *rows, change=change)
    assert [x for row in rows_of(path) for x in row[1:3]] == pytest.approx([0.048, 0.0024, 0.06, 5e-4, 0.0045, 1e-3])
    assert [(subject, text.split(",")[0]) for _, subject, text in doubts(path)] == [
        ("Jaws", "this row is hidden"),
        ("Screws", "this row is struck through"),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: sheet.merge_cells("B4:B5"), "xlsx:5: .*the mass is merged"),
        (lambda sheet: setattr(sheet["B4"], "number_format", "d-mmm"), "xlsx:4: .*'a date or time' is not a number"),
    ],
)
def test_a_mass_that_is_merged_or_a_date_is_refused(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        rows_of(workbook(tmp_path / "w.xlsx", ["Rail", 48, "g", 1, "rail"], ["S", 4, "g", 1, "screws"], change=change))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (b'<row r="2000000000"><c><v>1</v></c></row>', "row 2000000000 is beyond"),
        (b"<row><c><v>1</v></c></row>" * 20_000 + b"<never read", "limit of 10000 rows"),
    ],
    ids=["far", "many"],
)
def test_a_huge_workbook_is_refused_without_being_read(tmp_path, rows, message):
    with zipfile.ZipFile(workbook(tmp_path / "small.xlsx")) as small, zipfile.ZipFile(tmp_path / "w.xlsx", "w") as huge:
        for name in small.namelist():
            end = b"</sheetData>"
            huge.writestr(name, small.read(name).replace(end, rows + end) if "sheet2" in name else small.read(name))
    with pytest.raises(InputError, match=message):
        rows_of(tmp_path / "w.xlsx")


def test_a_number_cell_is_never_ambiguous(tmp_path):
    assert rows_of(workbook(tmp_path / "w.xlsx", ["Rail", 1.234, "kg", "0,5 g", "rail"]))[0][1] == 1.234


def test_an_uncomputed_formula_and_a_damaged_workbook_are_named(tmp_path):
    with pytest.raises(InputError, match=r"w.xlsx:4: row 'Rail': '=40\+8' is not a number"):
        rows_of(workbook(tmp_path / "w.xlsx", ["Rail", "=40+8", "g", 0.5, "rail"]))
    with pytest.raises(InputError, match=r"not a readable \.xlsx"):
        read(tmp_path, PLAIN, "w.xlsx")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("112.5", '"1,234"', r"csv:3: row 'Whole': '1,234' is ambiguous"),
        ("112.5", "112,5", "csv:3: 'café' stands beyond the last column"),
        ("48,g,0.5,rail,", "48,5,g,0.5,rail", "csv:2: row 'Rail': '5' is not a unit of mass"),
        ("48,g", "48,", "has no unit"),
        ("48,g", "48 kg,g", "'kg' and 'g' contradict"),
        ("48", "", "the mass is empty"),
        ("48", "-48", "above zero"),
        ("48,g,0.5", "48,g,", "uncertainty is empty"),
        ("screws", "screw", r"unknown part or row 'screw' \(did you mean 'screws'"),
        ("Rail + ", "Rail + rail + ", "'rail' is on the scale twice"),
        ("Rail + ", "Whole + ", "contain each other"),
        ("0.5,rail,", "0.5,rail + screws,", "'Rail' is both a part and a row"),
        ("0.5,rail,", "0.5,,", "`parts` is empty"),
        ("Whole", "RAIL", "csv:3: the name 'RAIL' is taken"),
        ("Whole", "", "csv:3: the row has no name"),
        ("mass", "grams", "no row names the columns name, mass, parts"),
        ("Rail", "Ra\0il", "not text"),
        ("note", "mass", "'mass' is there twice"),
        (",rail,\n", ',rail,"open quote\n', "csv:2: "),
    ],
)
def test_a_bad_row_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, PLAIN.replace(old, new, 1))


def test_sizes_beyond_the_limits_are_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 10000 rows"):
        read(tmp_path, PLAIN + "x,1,g,1,rail,\n" * 10_000)
    with pytest.raises(InputError, match="limit of 4 MB"):
        read(tmp_path, PLAIN + " " * 4_000_000)


@given(
    st.lists(st.integers(1, 99_999), min_size=1, max_size=6),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", ".")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]),
    st.sampled_from(["\n", "\r\n"]),
    st.permutations(range(5)),
)
def test_any_mix_of_habits_gives_the_typed_masses(tmp_path_factory, centigrams, marks, encoding, newline, order):
    delimiter, point = marks
    rows = [["name", "mass", "unit", "uncertainty", "parts"]]
    rows += [[f"r{i}", f"{n // 100}{point}{n % 100:02}", "g", "1", "rail"] for i, n in enumerate(centigrams)]
    text = newline.join(delimiter.join(row[column] for column in order) for row in rows)
    masses = [row[1] for row in read(tmp_path_factory.mktemp("sheet"), text.encode(encoding))]
    assert masses == pytest.approx([n * 1e-5 for n in centigrams], rel=1e-15)
