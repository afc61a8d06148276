import io
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import openpyxl
import pytest

import sim
from sim import InputError
from sim.config.grids import MOST_UNZIPPED
from sim.config.rules import rule_values
from sim.config.spreadsheet import read_table
from sim.games import pig
from sim.kernel import BaseRules, column, printed
from sim.plugins.registry import find_game, installed_games
from sim.records.declarations import declared
from sim.system.files import MOST_BYTES


class Card:
    name: str
    gold_cost: int = column("", 0, 5000)
    weight: float = column("")


CLEAN = "card,gold_cost,weight\nCafé,2,0.5\nMill,1200,3\n"
NOTED = "card,gold_cost,weight,note\nA,1,1,{}\nB,2,2,{}\nC,3,3,{}\n"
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
        'card,gold_cost,weight,note\nCafé,2,0.5,"cheap,\ngood, 2 of, them"\nMill,1200,3,6" tall\n',
        'note,card,gold_cost,weight\n"cheap,\ngood",Café,2,0.5\n,Mill,1200,3\n',
        CLEAN.replace("é", "e\N{COMBINING ACUTE ACCENT}"),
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
        (NOTED.format('"check', "", ""), "row 2: a quotation mark"),
        (NOTED.format("new", '"', '"'), "row 3: a quotation mark"),
        (NOTED.format('"', '"', ""), "row 2: a quotation mark"),
        (NOTED.format('"check', '"quoted, too"', ""), "row 2: a quotation mark"),
        (NOTED.format('"', "", "").replace("note", '"note'), "row 1: a quotation mark"),
        ('note;card;gold_cost;weight\n";A;1;1\n";B;2;2\n', "row 2: a quotation mark"),
        pytest.param(NOTED.format('"', "x" * 200_000, ""), "row 2: a quotation mark", id="long"),
        (NOTED.format("", "", "").replace("B,2", "B,1,200"), "row 3: there are more cells"),
        (CLEAN + "\nSecond printing\n", 'row 5 has "Second printing" and no values'),
        (CLEAN.replace("Mill", "Rare,,\nMill"), 'row 3 has "Rare" and no values'),
        (CLEAN.replace("Mill", "Subtotal,2,0.5\nMill"), "row 3 looks like a row of totals"),
        (NOTED.format("", "", "") + "Sum,6,6,\n,,,checked\n", "row 5 looks like a row of totals"),
        (CLEAN.replace("Café", "Гауда").encode("cp1251"), "row 2, column card: .* is garbled"),
        (CLEAN.replace("Café", "Σπαθί").encode("cp1253"), "row 2, column card: .* is garbled"),
        pytest.param(CLEAN + "".join(f"c{n},1,1\n" for n in range(10_000)), "10,000", id="tall"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504), "Save the sheet as CSV"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        pytest.param(b" " * (MOST_BYTES + 1), "over the limit", id="huge"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(contents, message):
    with pytest.raises(InputError, match=message) as raised:
        read(contents)
    assert "cards.csv" in str(raised.value)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_the_manuals_encodings_are_read_in_short_files_too(encoding):
    for name in ["É", "Øl", "Größe", "à la carte", "£5", "“x”", "ÄÖÜ", "Hyvää yötä", "Œuf"]:
        assert read(f"card,gold_cost,weight\n{name},1,1".encode(encoding))[0]["name"] == name


def test_a_column_may_hold_text():
    class Spell:
        effect: str = column("")
        cost: int = column("")

    Path("spells.csv").write_text("name,effect,cost\nZap,1.200,1\nFizz,,2\nPop,'+2  cards,3\n")
    effects = [row["effect"] for row in read_table(Path("spells.csv"), Spell)]
    assert effects == ["1.200", "", "+2 cards"]


def test_other_fractions_show_which_mark_is_the_decimal_one():
    assert read("card;gold_cost;weight\nA;1;1,125\nB;1;0,5\n")[0]["weight"] == 1.125
    for other in ("3", "0.5"):
        with pytest.raises(InputError, match="two ways"):
            read(f"card;gold_cost;weight\nA;1;1,125\nB;1;{other}\n")


CELLS = [["card", "gold_cost", "weight"], ["Café", 2, 0.5], ["Mill", 1200.0, 3]]


RENAMED = [["card", "price", "mass"], ["Mill", 9, 9]]
SAVED_AS_EMPTY = b'<c r="A4">', b'<c r="A4" t="str">'


def workbook(**sheets):
    book, contents = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title.removeprefix("hidden_"))
        sheet.sheet_state = "hidden" if title.startswith("hidden_") else "visible"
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
        workbook(New=CELLS, hidden_Cards=[CELLS[0], ["Mill", 9, 9]]),
        workbook(Sheet1=CELLS, hidden_Old=CELLS[:2], Events=[["name", "weight"], ["Rain", 1]]),
        with_part(
            workbook(Sheet1=[*CELLS, ['=""']]), "sheet1.xml", lambda x: x.replace(*SAVED_AS_EMPTY)
        ),
    ],
    ids=["plain", "titled", "named sheet", "typed", "wrong size", "hidden", "others", "filler"],
)
def test_a_workbook_reads_as_the_clean_file(contents):
    assert read(contents) == ROWS


def test_a_games_own_workbook_may_hold_several_tables():
    Path("parts.xlsx").write_bytes(workbook(Tools=CELLS, Pests=[CELLS[0], ["Slug", 4, 1]]))

    class Rules(BaseRules):
        pests: Annotated[list[Card], 1] = printed(Path("parts.xlsx"), "")

    pests = rule_values(replace(pig.GAME, rules=Rules), 2, {})["pests"]
    assert pests == [{"name": "Slug", "gold_cost": 4, "weight": 1}]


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
        (workbook(Old=CELLS, Cards=RENAMED), 'sheet "Cards" has no header row'),
        (
            workbook(Old=CELLS, Cards=[["card", "weight"]]),
            'sheet "Cards": .* no column "gold_cost"',
        ),
        (workbook(Old=CELLS, Cards_v2=RENAMED), 'in both "Old" and "Cards_v2"'),
        (workbook(New=RENAMED, hidden_Old=CELLS), '"Old" is hidden'),
        (workbook(Tools=CELLS, hidden_Cards=[CELLS[0], ["Inn", 9, 9]]), '"Cards" is hidden'),
        (workbook(A=[*CELLS, ["=B1", "=1", "=2"]]), "row 4, column card is a formula"),
        (
            with_part(workbook(A=CELLS), "sheet1.xml", lambda x: x + b" " * MOST_UNZIPPED),
            "unzipped",
        ),
    ],
    ids=[
        "two sheets",
        "formula",
        "fraction",
        "cut short",
        "named",
        "named in part",
        "namesake",
        "hidden",
        "hidden and named",
        "all formulas",
        "small only when zipped",
    ],
)
def test_a_bad_workbook_is_refused_with_its_place(contents, message):
    assert len(contents) < MOST_BYTES
    with pytest.raises(InputError, match=message):
        read(contents)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("game", installed_games().values(), ids=installed_games())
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
    read_back = rule_values(find_game("tulpenmania"), 4, {"tulips": path})
    assert read_back["tulips"][7]["name"] == "=1+1"
