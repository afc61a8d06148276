"""TulpenMania's numbers, rulings and components. All money is in thousands of guilders."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.kernel import BaseRules, PerSeat, column, printed, ruling, stand_in

DATA = Path(__file__).parent / "data"
FACE_NAMES = "r", "y", "b", "w", "br", "m"
FACES = len(FACE_NAMES)  # The regular tulips.
COLOURS = 3  # Of dice.
MOST_DICE = 4 * COLOURS  # On a contract.
KINDS = 8  # Of exotic tulip.
BACKS = 4
STEPS = 4  # Of an exotic tulip's price.
LINE = 4  # Contracts in play. The first is the mature one.
MOST_FUTURES = 32
MOST_CARDS = 128


class Opening(IntEnum):
    BY_PLAYER = 0
    BY_CONTRACT = 1


class OpeningWeek(IntEnum):
    BIDS_THEN_PLAY = 0
    DISCARD = 1


class TokensLeave(IntEnum):
    ON_TURN = 0
    AT_WEEK_END = 1


class History(IntEnum):
    PILE = 0
    LAST_TEN = 1


class Die:
    name: str
    shows: Annotated[list[int], FACES] = column("Sides with this tulip", 0, 6, headers=FACE_NAMES)
    side: Annotated[list[int], 6]  # Derived: the regular tulip on each side.


class Back:
    name: str
    cost: int = column("What a card with this back costs to draw", 0, 1000)


class Tulip:
    name: str
    needs: Annotated[list[int], FACES] = column("Dice to plant it", 0, 4, headers=FACE_NAMES)
    price: Annotated[list[int], STEPS] = column(
        "Its price with 0, 1, 2, and 3 or more like it in the history",
        0,
        1000,
        headers=("price_1", "price_2", "price_3", "price_4"),
    )
    copies: Annotated[list[int], BACKS] = column(
        "Cards with each back", 0, 48, headers=("copies_1k", "copies_2k", "copies_4k", "copies_8k")
    )


class Contract:
    name: str
    dice: Annotated[list[int], COLOURS] = column(
        "Dice to roll", 0, 4, headers=("black", "white", "gray")
    )
    count: int  # Derived: how many that makes,
    colours: Annotated[list[int], MOST_DICE]  # and the colour of each.


class Rules(BaseRules):
    starting_money: PerSeat[int] = printed(50, "Thousands of guilders to start with", 0, 1000)
    starting_cards: int = printed(3, "Exotic tulip cards dealt to each player", 0, 12)
    tokens: int = printed(20, "Bid tokens that each player owns", 1, 60)
    opening: Opening = printed(
        Opening.BY_PLAYER,
        "Each player makes all their opening bids at once. In our own variant, the table bids on "
        "one contract at a time, and whoever bid last starts the next",
    )
    opening_tokens: int = printed(10, "Tokens that a player may place in the opening", 0, 60)
    tokens_a_turn: int = printed(5, "Tokens that a player may place in a turn", 0, 60)
    token_price: int = printed(1, "Thousands paid to a rival for each of their tokens", 0, 100)
    history_size: int = printed(10, "Cards sold that the market remembers", 1, MOST_CARDS)
    dice: Annotated[list[Die], COLOURS] = printed(DATA / "dice.csv", "The three colours of dice")
    backs: Annotated[list[Back], BACKS] = printed(
        DATA / "backs.csv", "The exotic tulip pile's four stages, from the top down"
    )

    opening_week: OpeningWeek = ruling(
        OpeningWeek.BIDS_THEN_PLAY,
        "After the opening bids, the first contract matures as usual, or leaves unplayed",
    )
    tokens_leave: TokensLeave = ruling(
        TokensLeave.ON_TURN,
        "Tokens come back on their owner's turn, so that a later bidder pays only those still on "
        "the card, or at the end of the week",
    )
    history: History = ruling(
        History.PILE, "Prices follow a pile that is cleared at ten cards, or the last ten sold"
    )

    tulips: Annotated[list[Tulip], KINDS] = stand_in(
        DATA / "tulips-stand-in.csv",
        "The 8 exotic tulips: dice, prices and copies. The rulebook gives one figure, Semper "
        "Augustus's second price",
    )
    futures: Annotated[list[Contract], MOST_FUTURES] = stand_in(
        DATA / "futures-stand-in.csv", "The futures cards, and the dice that each rolls"
    )
    futures_count: int

    # Derived. A set of exotic tulips is a number with a bit for each kind.
    cards: int
    chance: Annotated[list[list[float]], MOST_FUTURES, 1 << KINDS]  # That one of a set will grow.
    has_enough: Annotated[list[list[int]], FACES, MOST_DICE + 1]  # The set that so many satisfy.
    usual_price: Annotated[list[float], BACKS]  # The mean first price of a back's cards.
