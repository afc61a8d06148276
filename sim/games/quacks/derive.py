"""What follows from the rules as typed. This is ordinary Python, run once for a set of rules."""

from typing import get_type_hints

from sim.games.quacks.chips import CHIPS, Chip, Colour, colour_of
from sim.games.quacks.rules import Book, Books, Rules
from sim.kernel import InputError

IN_A_SET = {Colour.BLACK: Book.OFFICIAL, Colour.LOCOWEED: Book.NONE}


def derive(rules: Rules) -> None:
    refuse_unplayable(rules)
    for colour in list(Colour)[Colour.ORANGE : Colour.NONE]:
        books = books_on_shelf(rules, colour)
        rules.shelves[colour].count = len(books)
        rules.shelves[colour].book[: len(books)] = books
        for book in set(books) - {Book.NONE}:
            for chip in Chip:
                if colour_of(chip) == colour:
                    rules.price_with[book][chip] = price_of(rules, chip, book)


def books_on_shelf(rules: Rules, colour: Colour) -> list[Book]:
    if colour == Colour.ORANGE:
        return [Book.OFFICIAL]
    rule = f"{colour.name.lower()}_book"
    choices = get_type_hints(Rules)[rule]
    name = choices(getattr(rules, rule)).name
    if name == "AS_BOOKS":
        name = Books(rules.books).name
    if name == "RANDOM":
        return [book for book in Book if book.name in choices.__members__ and book != Book.NONE]
    return [Book[name] if name in choices.__members__ else IN_A_SET[colour]]


def price_of(rules: Rules, chip: Chip, book: Book) -> int:
    name = f"{chip.name}_{book.name}".lower()
    for price in rules.prices[: rules.prices_count]:
        if price.name.lower() == name:
            return price.coins
    raise InputError(f'prices has no row "{name}", and that book may be in play')


def refuse_unplayable(rules: Rules) -> None:
    for chip in range(CHIPS):
        stock, name = rules.chips[chip], Chip(chip).name.lower()
        if stock.name.lower() != name:
            raise InputError(f'chips: row {chip + 1} must be "{name}", and is "{stock.name}"')
        if stock.in_box < rules.players * stock.in_bag:
            raise InputError(
                f"chips.{name}.in_box is {stock.in_box}, and the starting bags alone take "
                f"{rules.players * stock.in_bag}"
            )
    for index, space in enumerate(rules.track):
        if space.name != str(index):
            raise InputError(f'track: row {index + 1} must be "{index}", and is "{space.name}"')
