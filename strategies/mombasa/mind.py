"""What a bot has worked out about a position. It works it all out afresh from a blank memory."""

from typing import Annotated

from sim.games.mombasa.rules import COMPANIES, MOST_SPACES, PLACES, Kind
from sim.games.mombasa.state import SLOTS
from strategies.mombasa.weights import Weights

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


class Mind(Weights):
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
