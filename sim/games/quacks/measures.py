"""What is noted of a game: its books, each seat's explosions and purchases, and the shop."""

from sim.games.quacks.chips import CHIPS, Chip, Colour
from sim.games.quacks.rules import Book, Rules
from sim.games.quacks.shop import is_purchase
from sim.games.quacks.state import Question, State
from sim.kernel import Trace, column, detail_of

ITEMS_NOTE = (
    "A chip is offered each time that a player goes shopping with enough coins for it while it is "
    "on sale, and taken when they buy it. Chips that cards and books hand out are not counted."
)


class GameColumns:
    green_book: Book = column("The green book")
    blue_book: Book = column("The blue book")
    red_book: Book = column("The red book")
    yellow_book: Book = column("The yellow book")
    purple_book: Book = column("The purple book")
    black_book: Book = column("The black book")
    locoweed_book: Book = column("The locoweed book")


class SeatColumns:
    explosions: int = column("Explosions")
    die_rolls: int = column("Bonus die rolls won")
    flasks_used: int = column("Flasks used")
    droplet: int = column("The droplet's last space")
    pumpkins_bought: int = column("Pumpkins bought")
    green_bought: int = column("Green chips bought")
    blue_bought: int = column("Blue chips bought")
    red_bought: int = column("Red chips bought")
    yellow_bought: int = column("Yellow chips bought")
    purple_bought: int = column("Purple chips bought")
    black_bought: int = column("Black chips bought")
    locoweed_bought: int = column("Locoweed chips bought")


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    book = state.book
    row.green_book, row.blue_book = book[Colour.GREEN], book[Colour.BLUE]
    row.red_book, row.yellow_book = book[Colour.RED], book[Colour.YELLOW]
    row.purple_book, row.black_book = book[Colour.PURPLE], book[Colour.BLACK]
    row.locoweed_book = book[Colour.LOCOWEED]


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    ledger = state.players[seat].ledger
    row.explosions, row.die_rolls = ledger.explosions, ledger.die_rolls
    row.flasks_used, row.droplet = ledger.flasks_used, state.players[seat].droplet
    bought = ledger.bought
    row.pumpkins_bought, row.green_bought = bought[Colour.ORANGE], bought[Colour.GREEN]
    row.blue_bought, row.red_bought = bought[Colour.BLUE], bought[Colour.RED]
    row.yellow_bought, row.purple_bought = bought[Colour.YELLOW], bought[Colour.PURPLE]
    row.black_bought, row.locoweed_bought = bought[Colour.BLACK], bought[Colour.LOCOWEED]


def items(rules: Rules) -> list[str]:
    return [Chip(chip).name.lower() for chip in range(Chip.ORANGE_1, CHIPS)]


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    """Sees each move just before it is played."""
    if state.question != Question.SHOP:
        return
    picks = trace.picks[state.to_move]
    if state.colour_bought == Colour.NONE:
        for index in range(state.option_count):
            if is_purchase(state.options[index]):
                picks[detail_of(state.options[index]) - Chip.ORANGE_1].offered += 1
    if is_purchase(move):
        picks[detail_of(move) - Chip.ORANGE_1].taken += 1
