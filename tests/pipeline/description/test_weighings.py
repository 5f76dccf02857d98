import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
    return [(w.name, w.mass, w.uncertainty, dict(w.parts), w.note) for w in read_weighings(path, PARTS)]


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
    "spaces and quotes": PLAIN.replace(",", ", ").replace("112.5", '"112,5"'),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


def workbook(path, *rows):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet()
    for row in (["Weighings"], [], PLAIN.splitlines()[0].split(","), *rows):
        sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_reads_the_same(tmp_path):
    rows = ["Rail", 48, "g", 0.5, "rail"], ["Whole", "112,5", "g", 0.5, "Rail + *_jaw + 4 x screws", "café"]
    assert rows_of(workbook(tmp_path / "w.xlsx", *rows)) == EXPECTED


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
