"""A designer's own list of cards, in the game that is written for it or declared by hand."""

import ast
import csv
import io
import re
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import play, playtest, run, same_rows

import sim
from sim import InputError
from sim.config.rules import rule_values
from sim.config.source_text import field_for, literal
from sim.config.spreadsheet import numbered
from sim.config.table_copy import write_table
from sim.errors import plain
from sim.plugins.registry import find_game
from sim.records.declarations import declared

pytestmark = pytest.mark.xdist_group("own-cards")

# Each list's text, its fields, and its rows as they are meant.
LISTS = {
    "blank_zero": (
        "name,wood,ore,points\nHut,2,,\nForge,,3,1\n",
        "wood ore points",
        [("Hut", 2, 0, 0), ("Forge", 0, 3, 1)],
    ),
    "dash_zero": (
        "name,wood,points\nHut,2,-\nForge,–,1\n",
        "wood points",
        [("Hut", 2, 0), ("Forge", 0, 1)],
    ),
    "blank_word": (
        "name,points,bonus\nRake,1,seed\nHoe,2,\n",
        "points bonus",
        [("Rake", 1, "seed"), ("Hoe", 2, "")],
    ),
    "tick": (
        "name,points,rare\nRake,1,x\nHoe,2,\n",
        "points rare",
        [("Rake", 1, True), ("Hoe", 2, False)],
    ),
    "no_names": ("tier,points\n1,1\n1,2\n", "tier points", [("Card 1", 1, 1), ("Card 2", 1, 2)]),
    "same_name": (
        "name,points\nField,1\nField,2\nBarn,3\n",
        "points",
        [("Field 1", 1), ("Field 2", 2), ("Barn", 3)],
    ),
    "title_third": (
        "Type,Qty,Title,Points\nTool,2,Rake,1\nTool,3,Hoe,2\n",
        "type qty points",
        [("Rake", "Tool", 2, 1), ("Hoe", "Tool", 3, 2)],
    ),
    "text_column": (
        "name,points,effect\nRake,1,Draw two\n",
        "points effect",
        [("Rake", 1, "Draw two")],
    ),
    "odd_header": (
        "name,points,#count,Cost ($)\nRake,1,2,3\n",
        "points count cost",
        [("Rake", 1, 2, 3)],
    ),
    "titled": (
        "My cards, v2\nBy;Me\n\nKarte;Preis;Gewicht;Notes\nÖl;3 €;0,5;new\n;;;Hm\nErz;4 €;1,125;\n",
        "preis gewicht",
        [("Öl", 3, 0.5), ("Erz", 4, 1.125)],
    ),
    "unlabelled": (
        ",cost,ok\nHut,1,Y\nInn,2,n\n",
        "cost ok",
        [("Hut", 1, True), ("Inn", 2, False)],
    ),
    "nameless_text": (
        "points,bonus\n1,seed\n2,\n",
        "points bonus",
        [("Card 1", 1, "seed"), ("Card 2", 2, "")],
    ),
    "cost_of_x": (
        'name,cost,vp,+1 text\n=A,2,-1,"a, b,\nc, d, e, f"\nB,X,2,\'+1\nC,3,,no numbers\n',
        "cost vp column_1_text",
        [("=A", "2", -1, "a, b, c, d, e, f"), ("B", "X", 2, "+1"), ("C", "3", 0, "no numbers")],
    ),
    "numbers_as_headers": ("Name,2,3\nHut,5,6\n", "column_2 column_3", [("Hut", 5, 6)]),
    "currency": ("name,cost\nA,$3\nB,-$2\nC,$-1\n", "cost", [("A", 3), ("B", -2), ("C", -1)]),
}
SHOP = "Name,Type,Price,VP,Qty,Notes\nHut,land,2,1,3,cheap\nInn,land,5,4,2,\nRuin,junk,0,-1,,007\n"
FULL = "name,type,cost,points\nA,x1,1,2\nB,x2,2,2\nC,x1,4,5\n"


@pytest.fixture(autouse=True)
def unchecked(monkeypatch):
    monkeypatch.setattr("sim.execution.worker.quick_check", lambda *_: None)


def game_for(contents, file="mine.csv"):
    Path(file).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return find_game(sim.new("game", "shop", cards=file))


def cards_of(game, **rules):
    return rule_values(game, 2, rules)["cards"]


def typed(rows):
    """So that True is not 1."""
    return [{key: (type(value), value) for key, value in row.items()} for row in rows]


def saved(book):
    book.save(contents := io.BytesIO())
    return contents.getvalue()


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for row in csv.reader(text.splitlines()):
            sheet.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    return book


# The game that is written.


@pytest.mark.parametrize(("text", "fields", "rows"), LISTS.values(), ids=LISTS)
def test_a_list_loads_unchanged_and_plays_and_is_written_back(text, fields, rows):
    game = game_for(text)
    meant = [dict(zip(["name", *fields.split()], row, strict=True)) for row in rows]
    assert typed(cards_of(game)) == typed(meant)
    assert Path("mine.csv").read_bytes() == text.encode()
    table = sim.Table(game)
    assert game.items(table.rules) == [row[0] for row in rows]
    play(game, ["random"] * 2, 3, traced=True, compiled=False)

    last = fields.split()[-1]
    for place, row in enumerate(meant):
        change = {f"cards.{row['name']}.{last}": meant[place - 1][last]}
        changed = [*meant[:place], row | {last: meant[place - 1][last]}, *meant[place + 1 :]]
        for out in f"{place}.csv", f"{place}.xlsx":
            copy = sim.new("data", game=game, rules=change, out=out)
            assert typed(cards_of(game, cards=copy)) == typed(changed)


def test_the_command_says_what_it_assumed_and_the_file_marks_its_stand_ins():
    Path("mine.csv").write_text(SHOP)
    done = playtest("new", "game", "shop", "--cards", "mine.csv", "--out", "games/shop.py")
    assert done.stdout.splitlines()[:-2] == [
        "Read 3 cards.",
        'In "Qty", an empty cell or a dash means 0.',
        'These columns are taken for notes, and not read: "Notes".',
        'The column "Price" is a card\'s cost.',
        'The column "VP" is its victory points.',
        'The column "Qty" fills the deck.',
    ]
    assert "playtest worth shop.py --price cards.price" in Path("games/shop.py").read_text()
    game = find_game("games/shop.py")
    origins = {name: rule.origin for name, rule in declared(game.rules).items()}
    assert [name for name in origins if origins[name] != "stand-in"] == ["max_moves", "cards"]
    Path("mine.csv").write_text(SHOP.replace("Hut,land,2", "Hut,land,3"))
    assert cards_of(game)[0]["price"] == 3


def test_the_deck_the_costs_and_the_points_are_the_lists():
    table = sim.Table(game_for(SHOP), rules={"market_size": 10, "income": 4})
    assert sorted(table.state.market) == ["Hut"] * 3 + ["Inn"] * 2
    assert list(map(repr, table.moves())) == ["buy Hut", "pass"]
    table.play("buy Hut")
    table.play("buy Hut")
    table.play("buy Inn")
    assert (table.state.coins[0], table.state.points[0]) == (4 - 2 + 4 - 5, 1 + 4)


def test_each_cards_picks_are_counted_under_its_name():
    rules = {"cards.Hut.vp": 0, "cards.Inn.vp": 1, "income": 3}
    results = run(game_for(SHOP), bots="random", rules=rules, games=20, trace=20)
    taken = results.items.groupby("item", observed=True)["taken"].sum()
    assert taken["Inn"] == results.seats["score"].sum() > 0


def test_a_list_too_long_for_items_still_plays():
    game = game_for("name,cost\n" + "".join(f"c{n},1\n" for n in range(257)))
    assert not game.taken_by
    play(game, ["random"] * 2, compiled=False)


def test_headers_are_never_code_and_the_game_compiles():
    attack = 'a")\nraise SystemExit  # """\\'
    headers = [
        "Имя",
        "Цена",
        attack,
        "class",
        "column",
        "int",
        "#count",
        "Count",
        "name!",
        "$x",
        "#",
    ]
    text = io.StringIO()
    rows = [[name, cost, *range(1, 10)] for name, cost in (('"); 1/0 #', 0.5), ("$name", 1.5))]
    csv.writer(text).writerows([headers, *rows])
    game = game_for(text.getvalue(), "it's $a {file}.csv")
    fields = "name цена a_raise_systemexit class_ column_ int_ count_2 count name_2 x column_2"
    assert cards_of(game) == [dict(zip(fields.split(), row, strict=True)) for row in rows]
    builds = (play(game, ["random"] * 3, 20, traced=True, compiled=c) for c in (True, False))
    assert same_rows(*builds)


@given(st.text() | st.sampled_from(["None", "ﬁ", "_", "1", "ªb", "İ", "a\u200db", "\u0301"]))
def test_any_text_makes_a_string_and_a_new_field(text):
    assert ast.literal_eval(literal(text)) == text
    first = field_for(text, ["name"])
    second = field_for(text, ["name", first])
    lines = ast.parse(f"name: int\n{first}: int\n{second}: int").body
    assert [line.target.id for line in lines] == ["name", first, second]
    assert len({"name", first, second}) == 3


@given(st.lists(st.sampled_from(["a", "A", "a 1", "a_2", "a 1 1", "b"]), max_size=8))
def test_numbered_names_differ_and_a_lone_name_is_kept(names):
    new, keys = numbered(names), list(map(plain, names))
    assert len(set(map(plain, new))) == len(names)
    assert all(a == b for a, b in zip(names, new, strict=True) if keys.count(plain(a)) == 1)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "shows no table"),
        ("name\nHut\nInn\n", "has only names"),
        ("Hut,1,2\nInn,3,4\n", "plainly its header"),
        ("Hut,1,2\nInn,a,b\nSpa,3,4\n", "plainly its header"),
        ("name,cost,Cost\nHut,1,2\n", "more than one column"),
        (FULL + "\nSecond printing\n", 'row 6 has "Second printing" and no'),
        ("name,type,cost\nA,x1,1\n\nSecond printing, revised\n", 'row 4 has "Second printing"'),
        ("name,type,cost\nA,x1,1\n* Old, revised\nB,x1,\n", 'row 3 has "\\* Old"'),
        (FULL.replace("B,", "Rare,,,\nB,"), 'row 3 has "Rare" and no'),
        ("name,cost,vp,text\nA,1,1,\nRare,,,Page 3\nB,1,1,\nC,3,1,\n", 'row 3 has "Rare" and no'),
        ("type,vp\nTool,1\nRare tools,\nTool,\nTool,2\n", 'row 3 has "Rare tools" and no values'),
        ("tier,vp\n-,-\n1,2\n", 'row 2 has "-" and no values'),
        (FULL + "Gesamt,,7,9\n", "row 5 looks like a row of totals"),
        (FULL + "Total cards,,7,3\n", "row 5 looks like a row of totals"),
        (FULL.replace("C,", "Cheap total,,3,4\nC,"), "row 4 looks like a row of totals"),
        ("tier,qty\n1,2\n1,3\n2,4\n,9\n", "row 5 looks like a row of totals"),
        ("name,a,b\nHut,p,q\nname,a,b\nInn,r,s\n", "row 3 repeats the header"),
        (FULL + ",x1,1,1\n", "row 5, column name: a row needs a name"),
        ('name,vp,text\nA,1,new\nB,2,"\nC,4,"\n', "row 3: a quotation mark"),
        ('name,vp,text\nA,1,"check\nB,2,\n', "row 2: a quotation mark"),
        ("name,vp,text\nA,1,new\nB,2,〃\n", "row 3, column text is a ditto mark"),
        ("name,vp\nA,1\nB,#REF!\n", "row 3, column vp .* a formula's error"),
        ("name;cost\nA;1.200\nB;800\n", "row 2, column cost .* two ways"),
        ("name,cost,vp,text\nA,1,200,2,\nB,1,1,\n", "row 2: there are more cells"),
        ("name,cost\nЛилия,1\nAnvers,2\n".encode("cp1251"), "row 2: .* is garbled"),
        (saved(book_of(prices=FULL, old=FULL)), 'both "prices" and "old". Name the sheet'),
    ],
    ids=lambda value: "file" if isinstance(value, bytes) else value[-24:],
)
def test_what_may_not_be_a_card_is_refused_and_no_game_is_written(contents, message):
    with pytest.raises(InputError, match=message):
        game_for(contents)
    assert not Path("shop.py").exists()


def test_a_workbooks_cards_are_on_the_sheet_of_that_name_and_never_on_a_hidden_one():
    book = book_of(Old=SHOP, Cards=FULL)
    assert cards_of(game_for(saved(book), "mine.xlsx"))[0]["name"] == "A"
    Path("shop.py").unlink()
    book["Cards"].title, book["Old"].sheet_state = "New", "hidden"
    assert cards_of(game_for(saved(book), "mine.xlsx"))[0]["name"] == "A"


@pytest.mark.parametrize(
    ("cells", "place"), [("C2:C3", "3, column cost"), ("C4:D4", "4, column p")]
)
def test_a_merged_cell_is_not_taken_for_a_blank(cells, place):
    book = book_of(Sheet=FULL)
    book["Sheet"].merge_cells(cells)
    with pytest.raises(InputError, match=f"row {place}.* is merged"):
        game_for(saved(book), "mine.xlsx")


@pytest.mark.parametrize("options", [{"kind": "bot"}, {"kind": "game", "template": "dice"}])
def test_cards_are_never_passed_over(options):
    with pytest.raises(InputError, match="cards"):
        sim.new(**options, cards="mine.csv")


# A table that is declared by hand.

BY_HAND = """\
from dataclasses import replace
from enum import IntEnum
from pathlib import Path

from sim.games import pig
from sim.kernel import Pile, column, printed

class Bonus(IntEnum):
    SEED = 0
    NONE = 1

class Card:
    name: str
{}

class Rules(pig.GAME.rules):
    cards: Pile[Card, 9] = printed(Path("mine.csv"), "The cards")

GAME = replace(pig.GAME, name="mine", rules=Rules)
"""


def read_by_hand(text, fields):
    """Declare some fields, and write each line that a refusal gives. Count those lines too."""
    Path("mine.csv").write_text(text, "utf-8")
    kinds = {"rare": "bool", "bonus": "Bonus", "effect": "str"}
    lines = (f'    {field}: {kinds.get(field, "int")} = column("Help")' for field in fields.split())
    scope, code = {"__name__": "mine"}, BY_HAND.format("\n".join(lines))
    for cures in range(5):
        exec(code, scope)
        try:
            return [tuple(row.values()) for row in cards_of(scope["GAME"])], cures
        except InputError as error:
            cure = re.search(r"write this line in class Card: ((\w+): .*)", str(error))
            if cure is None:
                raise
            code = re.sub(rf"(?m)(?<=^    ){cure[2]}: .*", cure[1], code)
    pytest.fail("the cures cure nothing")


@pytest.mark.parametrize(
    ("case", "fields", "rows", "cures"),
    [
        ("blank_zero", None, None, 3),
        ("dash_zero", None, None, 2),
        ("blank_word", None, [("Rake", 1, "seed"), ("Hoe", 2, "none")], 1),
        ("tick", None, None, 1),
        ("no_names", None, None, 1),
        ("same_name", None, None, 1),
        ("title_third", "points qty", [("Rake", 1, 2), ("Hoe", 2, 3)], 1),
        ("text_column", None, None, 0),
        ("odd_header", "points count", [("Rake", 1, 2)], 1),
        ("Type,Title,vp\nTool,Rake,1\nPest,Slug,2\n", "vp", [("Rake", 1), ("Slug", 2)], 1),
        ("Art,Karte,vp\nTool,Rake,1\nTool,Hoe,2\n", "vp", [("Rake", 1), ("Hoe", 2)], 1),
        ("card,vp,note\nInn,1,a\nInn,2,b\n", "vp", [("Inn 1", 1), ("Inn 2", 2)], 1),
        ("name,VP\nRake,1\n", "points", [("Rake", 1)], 1),
    ],
)
def test_a_refusal_gives_the_line_that_cures_it(case, fields, rows, cures):
    text, own_fields, own_rows = LISTS.get(case, (case, None, None))
    assert read_by_hand(text, fields or own_fields) == (rows or own_rows, cures)


def test_an_x_among_ticks_is_refused():
    with pytest.raises(InputError, match=r"row 3, column rare .* may mean yes or no"):
        read_by_hand("name,rare\nRake,✓\nHoe,x\n", "rare")


def test_nobody_is_told_to_edit_a_shipped_game():
    Path("backs.csv").write_text("back,cost\nfirst,-\n")
    with pytest.raises(InputError, match=r"Write a number$"):
        rule_values(find_game("tulpenmania"), 4, {"backs": "backs.csv"})


# Changing cells.


def test_a_copy_keeps_the_designers_own_columns_and_blanks():
    game, rules = game_for(SHOP), {"cards.Inn.price": 6, "income": 3}
    write_table(game, "cards", rules, Path("new.csv"))
    assert Path("new.csv").read_text() == SHOP.replace("land,5", "land,6")
    with pytest.raises(InputError, match="exists already"):
        write_table(game, "cards", {}, Path("new.csv"))
    write_table(
        game, "cards", {"cards": "new.csv", "cards.#1.vp": 2}, Path("new.csv"), overwrite=True
    )
    assert Path("new.csv").read_text() == SHOP.replace("land,5", "land,6").replace("2,1,3", "2,2,3")


def test_a_row_whose_name_cannot_be_typed_goes_by_its_place():
    game_for("name,cost\nMr. A@b,1\nE=mc2,2\n")
    changes = "--set", "cards.#2.cost=7", "--set", "cards.Mr. A@b.cost=5"
    assert playtest("new", "data", "shop.py", *changes).returncode == 0
    assert Path("cards.csv").read_text() == "name,cost\nMr. A@b,5\nE=mc2,7\n"
    results = run("shop.py", bots="random", rules={"cards.E=mc2.cost": 7}, games=2)
    assert "cards.#2.cost=7" in Path(results.report()).read_text()
    with pytest.raises(InputError, match="from 1 to 2"):
        cards_of(find_game("shop.py"), **{"cards.#3.cost": 1})
