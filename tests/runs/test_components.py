from pathlib import Path

import pytest

from sim import InputError
from sim.kernel import column
from sim.runs.components import read_table
from sim.runs.files import MOST_BYTES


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
    return read_table(path, Card, "card")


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
        'thing,gold_cost,weight\n"Café","2","0,5"\nMill,1.2e3,3',
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(contents):
    assert read(contents) == ROWS


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "has no header line"),
        ("card,gold_cost\nMill,1\n", 'has no column "weight"'),
        ("card,weight,gold_cost,Weight\nMill,1,1,2\n", 'more than one column "weight"'),
        ("gold_cost,weight\n1,1\n", "names the rows"),
        (CLEAN.replace(",2,", ",two,"), 'line 2: gold_cost must be a number, not "two"'),
        (CLEAN.replace(",2,", ",,"), "line 2: gold_cost is empty"),
        (CLEAN.replace(",2,", ",2k,"), "plain number"),
        (CLEAN.replace("1200", "9000"), "line 3: gold_cost must be from 0 to 5,000"),
        (CLEAN.replace("1200", '"1,200"'), "two ways"),
        (CLEAN.replace("1200", "1.000"), "two ways"),
        (CLEAN.replace("0.5", "0,5"), "line 2: there are more cells than columns"),
        (CLEAN.replace("Mill", "café"), 'two rows named "café"'),
        (CLEAN.replace("Mill", "\x1b[31m"), "line 3: a row needs a name"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        pytest.param(b" " * (MOST_BYTES + 1), "over the limit", id="huge"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(contents, message):
    with pytest.raises(InputError, match=message) as raised:
        read(contents)
    assert "cards.csv" in str(raised.value)
