import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

import sim
from sim import InputError
from sim.kernel import column
from sim.kernel.declarations import declared
from sim.runs import catalog
from sim.runs.components import read_table
from sim.runs.files import MOST_BYTES
from sim.runs.grids import MOST_UNZIPPED
from sim.runs.settings import rule_values


class Card:
    name: str
    gold_cost: int = column("", 0, 5000)
    weight: float = column("")


CLEAN = "card,gold_cost,weight\nCafé,2,0.5\nMill,1200,3\n"
ROWS = [
    {"name": "Café", "gold_cost": 2, "weight": 0.5},
    {"name": "Mill", "gold_cost": 1200, "weight": 3},
]


def read(contents):
    path = Path("cards.csv")
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return read_table(path, Card, "card", "cards")


@pytest.mark.parametrize(
    "contents",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n") + ",,,,\n\n",
        "sep=,\nMy cards,,\n\n" + CLEAN,
        'Notes,Weight,Gold Cost,CARD\n"cheap, good",0.5,2.0,Café\n,3,1200,Mill\n',
        ",card,gold_cost,weight\n0,Café,2,0.5\n1,Mill,1200,3\n",
        "card,gold_cost,weight,note\nCafé,2,0.5,\n,,,Think again\nMill,1200,3,\n",
        'thing,gold_cost,weight\n"Café","2","0,5"\nMill,1.2e3,3',
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(contents):
    assert read(contents) == ROWS


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "has no header row"),
        ("card,gold_cost\nMill,1\n", 'has no column "weight"'),
        ("card,weight,gold_cost,Weight\nMill,1,1,2\n", 'more than one column "weight"'),
        ("gold_cost,weight\n1,1\n", "names the rows"),
        (CLEAN.replace(",2,", ",two,"), 'row 2, column gold_cost must be a number, not "two"'),
        (CLEAN.replace(",2,", ",,"), "row 2, column gold_cost is empty"),
        (CLEAN.replace(",2,", ",2k,"), "plain number"),
        (CLEAN.replace("1200", "9000"), "row 3, column gold_cost must be from 0 to 5,000"),
        (CLEAN.replace("1200", '"1,200"'), "two ways"),
        (CLEAN.replace("1200", "1.000"), "two ways"),
        (CLEAN.replace("0.5", "0,5"), "row 2: there are more cells than columns"),
        (CLEAN + "Total,1202,3.5\n", "row 4 looks like a row of totals"),
        (CLEAN.replace("Mill", "café"), 'two rows named "café"'),
        (CLEAN.replace("Mill", "\x1b[31m"), "row 3, column card: a row needs a name"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        pytest.param(b" " * (MOST_BYTES + 1), "over the limit", id="huge"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(contents, message):
    with pytest.raises(InputError, match=message) as raised:
        read(contents)
    assert "cards.csv" in str(raised.value)


def test_other_fractions_show_which_mark_is_the_decimal_one():
    assert read("card;gold_cost;weight\nA;1;1,125\nB;1;0,5\n")[0]["weight"] == 1.125
    for other in ("3", "0.5"):
        with pytest.raises(InputError, match="two ways"):
            read(f"card;gold_cost;weight\nA;1;1,125\nB;1;{other}\n")


CELLS = [["card", "gold_cost", "weight"], ["Café", 2, 0.5], ["Mill", 1200.0, 3]]


def workbook(**sheets):
    book, contents = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(contents)
    return contents.getvalue()


def with_part(contents, name, edit):
    changed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(contents)) as old,
        zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for part in old.namelist():
            new.writestr(part, edit(old.read(part)) if part.endswith(name) else old.read(part))
    return changed.getvalue()


@pytest.mark.parametrize(
    "contents",
    [
        workbook(Sheet1=CELLS),
        workbook(Summary=[["Exported"]], Sheet1=[["Table 1"], [], *([None, *r] for r in CELLS)]),
        workbook(Old=CELLS[:2], Cards=CELLS),
        workbook(Sheet1=[CELLS[0], ["Café", "2", "0,5", "a note"], [], ["Mill", 1200, 0.1 * 30]]),
        with_part(workbook(Sheet1=CELLS), "sheet1.xml", lambda xml: xml.replace(b"A1:C3", b"A1")),
    ],
    ids=["plain", "titled", "named sheet", "typed", "wrong size"],
)
def test_a_workbook_reads_as_the_clean_file(contents):
    assert read(contents) == ROWS


def test_a_workbooks_number_has_one_reading():
    assert read(workbook(Sheet1=[CELLS[0], ["Mill", 1, 1.125]]))[0]["weight"] == 1.125


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (workbook(A=CELLS, B=CELLS), 'in both "A" and "B"'),
        (
            workbook(A=[[], *CELLS, ["Inn", "=1+1", 1]]),
            'sheet "A", row 5, column gold_cost is a formula',
        ),
        (workbook(A=[*CELLS, ["Inn", 2.5, 1]]), "row 4, column gold_cost must be a whole number"),
        (workbook(A=CELLS)[:900], "damaged"),
        (
            with_part(workbook(A=CELLS), "sheet1.xml", lambda x: x + b" " * MOST_UNZIPPED),
            "unzipped",
        ),
    ],
    ids=["two sheets", "formula", "fraction", "cut short", "small only when zipped"],
)
def test_a_bad_workbook_is_refused_with_its_place(contents, message):
    assert len(contents) < MOST_BYTES
    with pytest.raises(InputError, match=message):
        read(contents)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("game", catalog.games().values(), ids=catalog.games())
def test_every_table_is_written_and_read_back_unchanged(game, suffix):
    tables = [name for name, rule in declared(game.rules).items() if rule.is_table]
    files = {name: sim.new("data", game.name, name, out=name + suffix) for name in tables}
    players = game.default_players
    assert rule_values(game, players, files) == rule_values(game, players, {})


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_name_that_looks_like_a_formula_stays_text(suffix):
    first = sim.new("data", "tulpenmania", "tulips")
    text = first.read_text("utf-8")
    assert text.count("stand-in") == 8
    first.write_text(text.replace("Semper Augustus", "=1+1"))
    path = sim.new("data", "tulpenmania", "tulips", rules={"tulips": first}, out="mine" + suffix)
    if suffix == ".csv":
        assert "\n'=1+1," in path.read_text("utf-8")
    else:
        assert openpyxl.load_workbook(path).active["A9"].data_type == "s"
    read_back = rule_values(catalog.find_game("tulpenmania"), 4, {"tulips": path})
    assert read_back["tulips"][7]["name"] == "=1+1"
