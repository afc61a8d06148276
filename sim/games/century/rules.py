"""Century's numbers and cards. `SharedRules` holds all that the postal game keeps."""

from pathlib import Path
from typing import Annotated

from sim.games.century.cubes import COLOURS
from sim.kernel import BaseRules, PerSeat, column, printed, ruling

DATA = Path(__file__).parent / "data"
SEATS = 5
MOST_MERCHANTS, MOST_STARTING_CARDS, MOST_POINT_CARDS = 56, 4, 60
MOST_CARDS = MOST_MERCHANTS + MOST_STARTING_CARDS  # A set of cards must fit in one integer.
MOST_WAYS = 256
MERCHANT_ROW, POINT_ROW = 8, 6  # The longest that they may be.
LARGEST_CARAVAN, MOST_OF_A_COLOUR = 20, 6  # The second is on any one card.
HEADERS = "y", "r", "g", "b"
# By a colour and a number of its cubes, the set of the cards that ask for no more than that.
Payable = Annotated[list[list[int]], COLOURS, MOST_OF_A_COLOUR + 1]


class Merchant:
    """A spice card only gets, a trade card pays and gets, and an upgrade card does neither."""

    name: str
    pay: Annotated[list[int], COLOURS] = column(
        "Cubes given up", 0, MOST_OF_A_COLOUR, headers=("pay_y", "pay_r", "pay_g", "pay_b")
    )
    get: Annotated[list[int], COLOURS] = column(
        "Cubes gained", 0, MOST_OF_A_COLOUR, headers=("get_y", "get_r", "get_g", "get_b")
    )
    upgrades: int = column("Steps by which it raises cubes", 0, 4)


class PointCard:
    name: str
    cost: Annotated[list[int], COLOURS] = column(
        "Cubes to claim it", 0, MOST_OF_A_COLOUR, headers=HEADERS
    )
    points: int = column("What it scores", 0, 100)


class StartingCubes:
    name: str
    cubes: Annotated[list[int], COLOURS] = column("Cubes to start with", 0, 10, headers=HEADERS)


class Way:
    """One way to play a card. An upgrade card has one for each outcome, and any other just one."""

    card: int
    kind: int  # Of move.
    pay: int
    get: int


class Card:
    """A merchant or starting card. Its ways are those from `first_way` up to `last_way`."""

    kind: int
    get: int
    gain: int  # The most worth that one use adds.
    first_way: int
    first_partial_way: int  # From here on, an upgrade leaves steps unused.
    last_way: int


class SharedRules(BaseRules):
    merchant_cards: Annotated[list[Merchant], MOST_MERCHANTS] = printed(
        DATA / "merchant-cards.csv", "The merchant deck"
    )
    merchant_cards_count: int
    starting_cards: Annotated[list[Merchant], MOST_STARTING_CARDS] = printed(
        DATA / "starting-cards.csv", "Every player's first hand"
    )
    starting_cards_count: int
    point_cards: Annotated[list[PointCard], MOST_POINT_CARDS] = printed(
        DATA / "point-cards.csv", "The point deck"
    )
    point_cards_count: int
    starting_cubes: Annotated[list[StartingCubes], SEATS] = printed(
        DATA / "starting-cubes.csv", "Each seat's first caravan"
    )

    merchant_row: int = printed(6, "Merchant cards face up", 1, MERCHANT_ROW)
    point_row: int = printed(5, "Point cards face up", 1, POINT_ROW)
    caravan_limit: int = printed(10, "Cubes that a caravan keeps", 1, LARGEST_CARAVAN)
    coins_a_player: int = printed(2, "Gold coins for each player, and as many silver", 0, 10)
    gold_points: int = printed(3, "What a gold coin scores", 0, 20)
    silver_points: int = printed(1, "What a silver coin scores", 0, 20)
    cube_points: int = printed(1, "What a cube other than a yellow scores at the end", 0, 20)
    cards_to_end: int = printed(5, "Point cards that end a game of four or five", 1, 12)
    cards_to_end_with_few: int = printed(6, "Point cards that end a game of two or three", 1, 12)
    gift: PerSeat[int] = printed(
        0,
        "To measure a merchant card: its row in the table, to start with it in hand. 0 is none",
        0,
        MOST_MERCHANTS,
    )

    # Derived. Cards are numbered from 0, the starting cards last, and cubes are packed.
    goal: int  # Point cards that end the game at this table.
    cards: Annotated[list[Card], MOST_CARDS]
    pay: Annotated[list[int], MOST_CARDS]
    payable: Payable
    ways: Annotated[list[Way], MOST_WAYS]
    cost: Annotated[list[int], MOST_POINT_CARDS]
    first_hand: int
    first_cubes: Annotated[list[int], SEATS]


class Rules(SharedRules):
    max_moves: int = ruling(
        4000, "A game still going after this many moves is unfinished", 1, 1_000_000
    )
