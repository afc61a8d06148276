"""The house bots are the default one with other leanings, so all share one compiled player."""

from sim.games.mombasa import GAME
from sim.kernel import bot_with, preset
from strategies.mombasa.default import choose
from strategies.mombasa.knobs import Knobs


class House(Knobs):
    whim: float = preset(Knobs.whim, 2)


class Books(House):
    """Leans to books: it seeks bookkeepers and points, and plans its cards around its track."""

    books: float = preset(Knobs.books, 1.4)


class Diamonds(House):
    """Leans to diamonds: it buys merchants, and expands into the mines."""

    diamonds: float = preset(Knobs.diamonds, 1.7)
    books: float = preset(Knobs.books, 0.8)


class Shares(House):
    """Leans to shares: it buys goods and expansion cards, and drives its companies up."""

    shares: float = preset(Knobs.shares, 1.6)
    books: float = preset(Knobs.books, 0.7)


class Mixture(House):
    """Leans to books and diamonds alike, and spreads its shares over the companies."""

    books: float = preset(Knobs.books, 1.25)
    diamonds: float = preset(Knobs.diamonds, 1.5)
    loyalty: float = preset(Knobs.loyalty, 0)


accountant = bot_with(GAME, choose, "accountant", Books)
jeweller = bot_with(GAME, choose, "jeweller", Diamonds)
investor = bot_with(GAME, choose, "investor", Shares)
dabbler = bot_with(GAME, choose, "dabbler", Mixture)
