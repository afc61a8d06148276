"""The books in play, the numbers, the rulings and the components of Quacks."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.games.quacks.chips import CHIPS, COLOURS
from sim.kernel import BaseRules, PerSeat, column, printed, ruling

DATA = Path(__file__).parent / "data"
ROUNDS = 9
LAST_SPACE = 52  # The last that holds a chip. The spoon comes after it.
SPACES = LAST_SPACE + 2
MOST_PRICES = 128


class Book(IntEnum):
    NONE = 0
    SET1 = 1
    SET2 = 2
    SET3 = 3
    SET4 = 4
    SET5 = 5
    SET6 = 6
    OFFICIAL = 7  # Orange and black have one book for every Set.
    PUMPKIN = 8


BOOKS = len(Book)


# What may be typed for each rule. Every name but `as_books` and `random` is that of a `Book`.
Books = IntEnum("Books", "SET1 SET2 SET3 SET4 PUMPKIN RANDOM")
GreenBook = IntEnum("GreenBook", "AS_BOOKS SET1 SET2 SET3 SET4 PUMPKIN RANDOM")
BlueBook = IntEnum("BlueBook", "AS_BOOKS SET1 SET2 SET3 SET4 PUMPKIN RANDOM")
RedBook = IntEnum("RedBook", "AS_BOOKS SET1 SET2 SET3 SET4 PUMPKIN RANDOM")
YellowBook = IntEnum("YellowBook", "AS_BOOKS SET1 SET2 SET3 SET4 PUMPKIN RANDOM")
PurpleBook = IntEnum("PurpleBook", "AS_BOOKS SET1 SET2 SET3 SET4 PUMPKIN RANDOM")
BlackBook = IntEnum("BlackBook", "AS_BOOKS OFFICIAL PUMPKIN RANDOM")
LocoweedBook = IntEnum("LocoweedBook", "AS_BOOKS NONE SET5 SET6 PUMPKIN RANDOM")


class Stock:
    name: str
    in_box: int = column("Chips in the box, counting those dealt into bags", 0, 200)
    in_bag: int = column("Chips in each starting bag", 0, 20)


class Price:
    name: str
    coins: int = column("What the chip costs with this book", 0, 99)


class Space:
    name: str
    coins: int = column("Coins to spend", 0, 99)
    points: int = column("Victory points", 0, 99)
    rubies: int = column("1 if the space shows a ruby", 0, 1)


class Shelf:
    """The books from which one colour's is drawn: a single one, unless the rule is `random`."""

    count: int
    book: Annotated[list[Book], BOOKS]


class Rules(BaseRules):
    books: Books = printed(
        Books.SET1,
        "The book of every colour. A Set has the official black and no locoweed; pumpkin and "
        "random cover all seven colours",
    )
    green_book: GreenBook = printed(GreenBook.AS_BOOKS, "The green book")
    blue_book: BlueBook = printed(BlueBook.AS_BOOKS, "The blue book")
    red_book: RedBook = printed(RedBook.AS_BOOKS, "The red book")
    yellow_book: YellowBook = printed(YellowBook.AS_BOOKS, "The yellow book")
    purple_book: PurpleBook = printed(PurpleBook.AS_BOOKS, "The purple book")
    black_book: BlackBook = printed(BlackBook.AS_BOOKS, "The black book")
    locoweed_book: LocoweedBook = printed(LocoweedBook.AS_BOOKS, "The locoweed book, if any")
    orange_6: bool = printed(False, "The orange 6 of The Herb Witches is on sale")
    fortune_cards: bool = printed(True, "A fortune teller card opens each round")

    white_limit: int = printed(7, "A pot explodes when its whites total more than this", 3, 20)
    starting_rubies: PerSeat[int] = printed(1, "Rubies to start with", 0, 20)
    chips: Annotated[list[Stock], CHIPS] = printed(
        DATA / "chips.csv", "The supply of each chip, and the starting bag"
    )
    prices: Annotated[list[Price], MOST_PRICES] = printed(
        DATA / "prices.csv", "The price of each chip with each book"
    )
    prices_count: int
    track: Annotated[list[Space], SPACES] = printed(
        DATA / "track.csv", "The spaces of the pot, from the centre to the spoon"
    )

    yellow_closes_gaps: bool = ruling(
        False, "Pumpkin yellow: the chips after a moved pumpkin slide back one space"
    )
    yellow_uses_up_red: bool = ruling(
        True, "Pumpkin yellow: a moved pumpkin uses up one of pumpkin red's extra spaces"
    )
    reds_queue: bool = ruling(
        False, "Pumpkin red: the pumpkins owed to several reds add up, and do not overlap"
    )
    blue_leaves_pumpkin: bool = ruling(
        False, "Pumpkin blue: a traded pumpkin counts as in the pot until the round ends"
    )
    blue_lower_rows: bool = ruling(
        False, "Pumpkin blue: a blue may also trade as one of a lower value"
    )
    purple_own_spaces: bool = ruling(
        False, "Pumpkin purple: the spaces that count are the purples', and not the pumpkins'"
    )
    purple_first_placed: bool = ruling(
        False, "Pumpkin purple: the chips that count are the first placed, and not the furthest"
    )
    purple_scores_last_round: bool = ruling(
        True, "Pumpkin purple: in round 9 its coins become points, 5 for 1"
    )
    black_needs_both: bool = ruling(
        True, "Pumpkin black: a pot that lacks a black or a pumpkin cannot win a ruby"
    )

    # Derived.
    shelves: Annotated[list[Shelf], COLOURS]
    price_with: Annotated[list[list[int]], BOOKS, CHIPS]
