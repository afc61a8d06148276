"""The bots: one player with different leanings, so that its code is compiled once for all."""

from collections.abc import Callable
from dataclasses import replace
from types import FunctionType
from typing import Any

from sim.games.mombasa import GAME
from sim.kernel import bot
from strategies.mombasa.mind import Mind
from strategies.mombasa.trader import choose


def preset(declared: Any, default: float) -> Any:
    """An inherited knob, with another default."""
    return replace(declared, default=default)


def trader(name: str, knobs: type[Mind]) -> Callable[..., int]:
    own = FunctionType(choose.__code__, choose.__globals__, name)
    own.__doc__, own.__annotations__ = knobs.__doc__, choose.__annotations__ | {"mind": knobs}
    return bot(GAME)(own)


class Sound(Mind):
    """Prices every step, diamond, book and card in pounds of final score, and takes whatever is
    cheapest at this table. It plans its cards around its next books, and expands the companies in
    which it is ahead of its rivals.
    """


class House(Mind):
    whim: float = preset(Mind.whim, 2)


class Books(House):
    """Leans to books: it seeks bookkeepers and points, and plans its cards around its track."""

    books: float = preset(Mind.books, 1.4)


class Diamonds(House):
    """Leans to diamonds: it buys merchants, and expands into the mines."""

    diamonds: float = preset(Mind.diamonds, 1.7)
    books: float = preset(Mind.books, 0.8)


class Shares(House):
    """Leans to shares: it buys goods and expansion cards, and drives its companies up."""

    shares: float = preset(Mind.shares, 1.6)
    books: float = preset(Mind.books, 0.7)


class Mixture(House):
    """Leans to books and diamonds alike, and spreads its shares over the companies."""

    books: float = preset(Mind.books, 1.25)
    diamonds: float = preset(Mind.diamonds, 1.5)
    loyalty: float = preset(Mind.loyalty, 0)


default = trader("default", Sound)
accountant = trader("accountant", Books)
jeweller = trader("jeweller", Diamonds)
investor = trader("investor", Shares)
dabbler = trader("dabbler", Mixture)
