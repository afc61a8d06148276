"""What a game's `watch` notes down in the traced games: prices, and items offered and taken."""

from typing import Annotated

from sim.records.slots import PerSeat

MAX_GOODS, MAX_ITEMS = 32, 256


class Quote:
    is_quoted: bool
    price: float
    value: float
    traded: bool


class Pick:
    offered: int
    taken: int


class Trace:
    """`market[good]` starts afresh each round, and `picks[seat][item]` each game."""

    market: Annotated[list[Quote], MAX_GOODS]
    picks: PerSeat[Annotated[list[Pick], MAX_ITEMS]]


def quote(trace: Trace, good: int, price: float, value: float) -> None:
    """Note this round's price of a good, and its worth, or `math.nan` where nobody can say."""
    trace.market[good].is_quoted = True
    trace.market[good].price = price
    trace.market[good].value = value
