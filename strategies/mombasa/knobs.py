"""The knobs of Mombasa's bots, and their memory. Every worth is in pounds of final score.

The values were tuned by a search, with four players. So they suit the shipped stand-ins,
and some only make sense together.
"""

from typing import Annotated

from sim.games.mombasa.rules import COMPANIES, MOST_SPACES, PLACES, Kind
from sim.games.mombasa.state import SLOTS
from sim.kernel import knob

MOST_UNITS = 12  # A higher total buys no better card, and reaches no better tier.
NEVER = -1e9  # The appeal of a move that it does not want.


class Waiting:
    """A space ahead of the ink jar: the book on it, if any, and what lies before it."""

    progress: float  # The worth of reaching it.
    prize: float  # The worth of stopping on its book.
    effort: float
    worth: float
    effort_before: float
    demands_before: int
    costs_before: int
    is_in_reach: bool  # A bookkeeper could get to it in this round.


class Knobs:
    # Leanings. They fade over the last rounds, until a pound is a pound.
    books: float = knob(1.0, "The weight of the bookkeeping track", 0, 3)
    diamonds: float = knob(0.84, "The weight of the diamond track", 0, 3)
    shares: float = knob(1.0, "The weight of shares", 0, 3)
    whim: float = knob(0.5, "How far it fancies one company over another, in share value", 0, 6)

    growth: float = knob(2.87, "The rise that it expects in a share's value over a game", 0, 12)
    herd: float = knob(0.68, "The further rise for each share that the mean player holds", 0, 3)
    loyalty: float = knob(0.28, "The further rise for each share of its own", 0, 3)
    reversion: float = knob(0.19, "The share of today's value that it expects not to last", 0, 1.5)
    rivalry: float = knob(0.81, "How much it minds raising the value of its rivals' shares", 0, 2)
    ambition: float = knob(0.93, "The growth that it expects in everyone's holdings", 0, 4)
    posts: float = knob(0.64, "The share of a post's effect on value that it expects to last", 0, 2)
    ability: float = knob(1.59, "The weight of a company track's ability", 0, 4)
    tolls: float = knob(0.72, "The weight of a toll while there is time to earn it back", 0, 2)
    slot: float = knob(0.22, "The worth of another action slot, for each round", 0, 10)
    thrift: float = knob(0.88, "The further worth of a pound when cash is short, at first", 0, 3)
    cushion: int = knob(4, "The cash below which it is short", 0, 20)

    expanding: float = knob(0.74, "The regions that it expects for each expansion point", 0, 2)
    plays: float = knob(0.28, "The plays that it expects from a new card, for each round", 0, 1)
    first_play: float = knob(0.1, "The plays that it expects besides", 0, 2)
    par: float = knob(0.93, "The units of the card that a new one would replace", 0, 4)
    stock: float = knob(2.62, "The worth of owning one more card, at first", -4, 8)
    shortage: float = knob(1.21, "The further worth for each card that its hand is short", 0, 6)
    shopping: float = knob(0.53, "The share of a bargain on display that it plans to get", 0, 1.5)
    majority: float = knob(
        0.9, "The chance of a majority that it expects with a high total", 0, 1.5
    )
    crowd: float = knob(3.32, "The total that it takes to be high, at mid-game", 1, 10)
    marker: float = knob(2.43, "What a marker would bring in elsewhere", 0, 10)
    eager: float = knob(0.51, "The worth for which it places a marker before using cards", 0, 12)
    tiles: float = knob(0.86, "The weight of a bonus tile for the next round", 0, 2)
    lead: float = knob(6.08, "The worth of going first and not last", 0, 10)

    acquiring: float = knob(0.93, "The share of a space's worth that it credits to its book", 0, 2)
    entering: float = knob(1.21, "The share that it credits to entering, before the end", 0, 2)
    stopping: float = knob(0.05, "The chance that it expects to stop on a book", 0, 1)
    pace: float = knob(0.63, "The effort that it can give to books in a round", 0, 5)
    staffing: float = knob(0.28, "The further effort for each bookkeeper that it buys", 0, 2)
    doubt: float = knob(5.78, "The effort over which a book goes from sure to hopeless", 0.5, 10)
    effort: float = knob(0.0, "The effort of entering any book", 0, 2)
    bulk: float = knob(0.44, "The effort for each card that a book demands", 0, 2)
    novelty: float = knob(0.05, "The effort for each that the book before does not", 0, 2)
    lack: float = knob(2.0, "The effort of a book that all its cards cannot meet", 0, 5)
    burden: float = knob(1.24, "What a unit of effort costs it", 0, 4)
    unblocking: float = knob(0.37, "The further cost, for each book that waits behind", 0, 4)
    keeping: float = knob(3.05, "The worth of playing a bookkeeper, beyond its points", 0, 12)
    backlog: float = knob(0.15, "The share of its waiting books that it adds to that", 0, 1.5)
    spare: float = knob(0.36, "What is left of both if it has another bookkeeper", 0, 1.5)
    patience: float = knob(1.36, "What it charges for tying a bookkeeper up", -5, 12)
    foresight: float = knob(2.32, "The worth of keeping in hand what its next book needs", 0, 8)
    readiness: float = knob(
        0.81, "The share of a bookkeeper's move that it credits to its cash", 0, 2.5
    )
    shame: float = knob(2.67, "What it adds to the fee for turning a book down, at first", -2, 8)

    saving: float = knob(
        0.57, "The share of a Cooked Book's gain that it credits to the cash", 0, 2
    )
    scarcity: float = knob(0.56, "What it expects to forgo for each pound that one costs", -0.5, 2)
    plenty: int = knob(10, "The cash beyond which it forgoes nothing", 0, 30)
    strain: float = knob(0.32, "What it adds for each of those pounds that it cannot spare", 0, 4)
    kitty: float = knob(2.96, "The cash that it cannot spare", -8, 16)
    wages: float = knob(0.29, "The share of a bookkeeper majority that it expects each round", 0, 2)
    wariness: float = knob(0.37, "What it takes off any Cooked Book, at first", -6, 12)
    income: int = knob(2, "The cash that it plans to gain before a bookkeeper's turn", 0, 6)
    expense: float = knob(0.12, "The effort of a Cooked Book, for each pound that it lacks", 0, 1)
    cooking: float = knob(0.0, "What it adds to a Cooked Book's bonus when it takes one", -10, 10)
    gathering: float = knob(0.38, "The chance that it expects to show bookkeepers together", 0, 2)
    auditing: float = knob(0.0, "What it adds to the worth of the bookkeeper majority", -10, 10)

    # Memory, which it can fill afresh at any position.
    round: int  # In which it last sized things up.
    fancy: Annotated[list[float], COMPANIES]

    left: int  # Rounds after this one.
    future: float  # From 1 in the first round to 0 in the last.
    hope: float  # How far the way to a track's next value counts: 0 once nothing more can come.
    book_weight: float
    reserve: int  # Cash for the books just ahead,
    premium: float  # and what each pound of it earns.
    outlay: float  # What each pound that a book will cost is worth.
    # The worth of one of each thing.
    pound: float
    diamond: float
    point: float  # The first bookkeeping point of a reward.
    unit: float
    removal: float  # Of a post, from the base that suits it best.
    share: Annotated[list[float], COMPANIES]
    step: Annotated[list[float], COMPANIES]
    perk: Annotated[list[float], COMPANIES]  # A level of its track's ability.
    stake: Annotated[list[float], COMPANIES]  # A rise in its value.
    post: Annotated[list[float], COMPANIES]  # A post that leaves its base.
    per_strength: Annotated[list[float], len(Kind)]  # When a card is played.
    bookkeeping: float  # A bookkeeper's play, beyond its points.
    together: float  # What the bookkeeper majority adds to the play of one more.
    in_stock: float

    card_worth: Annotated[list[float], PLACES]
    bargain: Annotated[list[float], MOST_UNITS + 1]  # What a purchase gains on so many steps.

    cards: int  # All that it owns,
    owned: int  # and their tally.
    toil: Annotated[list[float], Kind.BOOKKEEPER]  # The cards that it needs for each unit.
    any_toil: float
    capacity: float
    means: float  # The cash that it can spare for Cooked Books.
    gap: int  # The first space ahead with no book.
    waiting: Annotated[list[Waiting], MOST_SPACES + 2]
    waiting_worth: float
    news: int  # As it was when the books on display were last weighed.
    best_place: int
    book_worth: Annotated[list[float], PLACES]

    planned_in: int
    plan: Annotated[list[int], SLOTS]
    choices: Annotated[list[int], 64]  # Scratch: cards, with their tallies and their own worths.
    tallies: Annotated[list[int], 64]
    worths: Annotated[list[float], 64]
    total_worth: Annotated[list[list[float]], Kind.MERCHANT, MOST_UNITS + 1]
    deck_worth: Annotated[list[float], SLOTS]
