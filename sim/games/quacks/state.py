"""A position of Quacks, and its kinds of move."""

from enum import IntEnum
from typing import Annotated

from sim.games.quacks.chips import CHIPS, COLOURS
from sim.games.quacks.rules import LAST_SPACE, Book
from sim.kernel import BaseState

SEATS = 4
MOST_OPTIONS = 64
LANES = 4
BAG_WORDS = CHIPS // LANES


class Move(IntEnum):
    PASS = 0
    BUY_ORANGE = 1  # A purchase has its colour's number, and the chip as its detail.
    BUY_GREEN = 2
    BUY_BLUE = 3
    BUY_RED = 4
    BUY_YELLOW = 5
    BUY_PURPLE = 6
    BUY_BLACK = 7
    BUY_LOCOWEED = 8
    DRAW = 9
    STOP = 10
    USE_FLASK = 11
    RETURN_WHITE = 12
    START_AGAIN = 13
    DECLINE = 14  # The action of the chip just placed.
    RETURN_RED = 15  # With the chip.
    PLACE = 16  # With the chip.
    MOVE_PUMPKIN = 17  # With its place among the pot's chips.
    ADVANCE = 18  # With the number of spaces.
    USE_PURPLES = 19  # With their number.
    TAKE_CHIP = 20  # With the chip.
    UPGRADE = 21  # With the chip given up.
    DOUBLE_UPGRADE = 22  # A 1 for a 4, with the chip given up.
    TAKE_POINTS = 23  # With their number, as are the next two.
    TAKE_RUBIES = 24
    MOVE_DROPLET = 25
    REFILL_FLASK = 26
    REMOVE_WHITE = 27
    READ_CARD = 28


class Phase(IntEnum):
    """The phases of a round. Each goes round the table from the start player."""

    FORTUNE = 0
    CHOOSE = 1  # In secret, to draw or to stop. This and the next repeat until all have stopped.
    REVEAL = 2
    PLACE_REDS = 3
    STRONG_INGREDIENT = 4
    GREEN = 5  # One player's purples follow their greens.
    PURPLE = 6
    SCORE = 7
    SPEND_RUBIES = 8


class Question(IntEnum):
    """What the seat to move is being asked about."""

    NONE = 0
    NEW_CARD = 1
    CARD = 2
    BREW = 3
    BLUE = 4
    YELLOW = 5
    RED = 6
    GREEN = 7
    PURPLE = 8
    SHOP = 9
    RUBIES = 10


class Card(IntEnum):
    NONE = 0
    CHOOSE_WISELY = 1
    THE_POT_IS_FILLING_UP = 2
    CHARITY = 3
    BEGINNERS_BONUS = 4
    LESS_IS_MORE = 5
    YOU_ONLY_GET_TO_CHOOSE_ONE = 6
    WHEEL_AND_DEAL = 7
    JUST_IN_TIME = 8
    ROLL_THE_DIE = 9
    AN_OPPORTUNISTIC_MOMENT = 10
    A_GOOD_START = 11
    RAT_INFESTATION = 12
    RATS_ARE_YOUR_FRIENDS = 13
    A_SECOND_CHANCE = 14
    WELL_STIRRED = 15
    LIVING_IN_LUXURY = 16
    PUMPKIN_PATCH_PARTY = 17
    STRONG_INGREDIENT = 18
    SEASONED_PERFECTLY = 19
    LUCKY_DEVIL = 20
    ITS_SHINING_EXTRA_BRIGHT = 21
    THE_POT_IS_FULL = 22
    SCHADENFREUDE = 23
    MAGIC_POTION = 24


CARDS = len(Card)


class Bag:
    """Nobody may look inside, but everyone can know what went in."""

    count: Annotated[list[int], CHIPS]
    size: int
    value: int  # The sum of the printed values.
    up_to: Annotated[list[int], BAG_WORDS]  # For each kind, the chips of it and of those before.


class Placed:
    chip: int  # `Chip.NONE` for a pumpkin that still counts, although it has been traded.
    acts_as: int  # The same, but for a copying locoweed and a chip that has no action.
    space: int


class Pot:
    chips: Annotated[list[Placed], LAST_SPACE]  # From the centre outwards.
    size: int
    count: Annotated[list[int], COLOURS + 1]  # Of the chips that act as each colour.
    start: int  # The rat stone or the droplet.
    tip: int  # The space from which the next chip counts. The one after it scores.
    whites: int  # Their total value.
    has_drawn: bool
    has_exploded: bool
    has_stopped: bool
    will_draw: bool  # Hidden from the others until everyone has chosen.

    # What can be undone of the chip just placed.
    white_is_fresh: bool
    may_decline: bool
    extra_spaces: int
    pushes_before: int

    # What books and cards keep track of.
    doubles_next: bool
    cover: int  # Chips still to be drawn under Blue Set 2's protection.
    was_covered: bool
    pushes: int  # Pumpkins still owed a space by pumpkin red.
    whites_drawn: int
    placed: int
    may_restart: bool


class Ledger:
    """What the report counts. No rule reads it."""

    explosions: int
    die_rolls: int
    flasks_used: int
    bought: Annotated[list[int], COLOURS]


class Player:
    points: int
    rubies: int
    droplet: int
    rats: int
    has_flask: bool
    bag: Bag
    pot: Pot
    reds_drawn: Bag  # Red Set 2: set beside the pot in this round,
    reds_kept: Bag  # and in earlier ones.
    waiting: Bag  # Pumpkin blue: chips that join the bag in the next round.
    ledger: Ledger


class State(BaseState):
    book: Annotated[list[Book], COLOURS]
    price: Annotated[list[int], CHIPS]
    supply: Annotated[list[int], CHIPS]
    unlocked: int  # The set of chips whose books are out.
    deck: Annotated[list[int], CARDS]  # 1 for each card not yet seen.
    card: int
    players: Annotated[list[Player], SEATS]

    start_player: int
    phase: int
    turns_taken: int  # In this phase.
    in_hand: int  # A chip that the seat to move has drawn and is about to play.

    question: Question
    option_count: int
    options: Annotated[list[int], MOST_OPTIONS]  # The moves that answer it.
    repeats: int  # How many more times a book may ask.
    coins: int  # Left to spend.
    colour_bought: int
