"""Fits the stand-in game of `playtest new game --cards` to a designer's table of cards."""

import math
import statistics
from dataclasses import replace
from typing import Any, NamedTuple

from sim.config.card_list import TABLE, CardList, fields_in_role
from sim.config.grids import MOST_ROWS
from sim.config.source_text import declaration_of
from sim.config.spreadsheet import NAME, NAMES
from sim.errors import quoted
from sim.kernel.trace import MAX_ITEMS

MOST_COPIES = 100_000


class Role(NamedTuple):
    help: str
    use: str  # It follows "The column X".
    stand_in: int  # For every card, if the table has no such column.
    stand_in_help: str


ROLES = {
    "cost": Role("Coins to buy it", "is a card's cost", 2, "Coins to buy any card"),
    "points": Role("Victory points", "is its victory points", 1, "Victory points for any card"),
    "copies": Role("Copies in the deck", "fills the deck", 4, "Copies of each card in the deck"),
}


class CardGame(NamedTuple):
    words: dict[str, object]  # For the template.
    price: str | None  # The TABLE.COLUMN of the cards' costs.
    notes: list[str]


def card_game(cards: CardList) -> CardGame:
    """Use the table's costs, points and copies, and invent a rule for each that it lacks."""
    columns, count = dict(cards.columns), len(cards.rows)
    notes = [f"Read {count:,} card{'s' * (count != 1)}.", *cards.notes]
    words: dict[str, object] = {}
    rules, used = [], {}
    for name, role in ROLES.items():
        if field := field_in_role(name, cards):
            used[name] = values = values_of(field, cards)
            notes.append(f"The column {quoted(columns[field].help)} {role.use}.")
            low, high = bounds_for(values)
            columns[field] = replace(columns[field], help=role.help, low=low, high=high)
            words[name], words[f"{name}_kind"] = f"card.{field}", columns[field].kind.__name__
        else:
            notes.append(f"No column of numbers looks like {name}, so a stand-in rule gives that.")
            rules.append(f'{name}: int = stand_in({role.stand_in}, "{role.stand_in_help}", 0, 100)')
            words[name], words[f"{name}_kind"] = f"rules.{name}", "int"

    # With half of a usual card's cost each turn, a seat has to choose what to save for.
    half = statistics.fmean(map(abs, used.get("cost", [ROLES["cost"].stand_in]))) / 2
    income = float(f"{half:.2g}") if words["cost_kind"] == "float" else max(round(half), 1)
    has_items = count <= MAX_ITEMS
    if not has_items:
        notes.append(f"A game may name at most {MAX_ITEMS} items, so no card's picks are counted.")
    fields = [
        f"{NAME}: str" if (field, column) == (NAME, NAMES) else declaration_of(field, column)
        for field, column in columns.items()
    ]
    words |= {
        "fields": "\n    ".join(fields),
        "stand_ins": "".join(f"\n    {rule}" for rule in rules),
        "room": min(round_above(max(2 * count, 50)), MAX_ITEMS if has_items else MOST_ROWS),
        "income": income,
        "most_income": bounds_for([10 * income])[1],
        "if_items": "" if has_items else "# ",
    }
    cost = field_in_role("cost", cards)
    return CardGame(words, cost and f"{TABLE}.{cost}", notes)


def field_in_role(role: str, cards: CardList) -> str | None:
    fields = fields_in_role(role, cards.columns)
    return next((f for f in fields if role != "copies" or can_fill_deck(values_of(f, cards))), None)


def can_fill_deck(copies: list[Any]) -> bool:
    return any(copies) and all(isinstance(n, int) and 0 <= n <= MOST_COPIES for n in copies)


def values_of(field: str, cards: CardList) -> list[Any]:
    return [row[field] for row in cards.rows]


def bounds_for(values: list[Any]) -> tuple[int, int]:
    """Give round bounds that leave a designer room to double any value."""
    low = -round_above(-2 * min(values)) if min(values) < 0 else 0
    return low, round_above(max(2 * max(values), 10))


def round_above(amount: float) -> int:
    """Give the first of 1, 2, 5, 10, 20 and so on that is at least an amount."""
    scale: int = 10 ** max(math.floor(math.log10(amount)), 0)
    return next(step * scale for step in (1, 2, 5, 10) if step * scale >= amount)
