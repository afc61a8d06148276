"""What is noted of a game: its own columns, and its figures in the report."""

from enum import IntEnum

from sim.games.busy_bees.rules import Rules
from sim.games.busy_bees.state import State
from sim.kernel import Breakdown, column

AROUND_AN_EDGE = 5  # Squares.


class Start(IntEnum):
    CORNER = 0
    EDGE = 1
    INSIDE = 2


class GameColumns:
    battles: int = column("Battles fought")
    setbacks: int = column("Attacks on a hive one flower from winning")


class SeatColumns:
    start: Start = column("Where the bee started")
    collected: int = column("Flowers collected")
    flights: int = column("Flights")
    attacks: int = column("Hive Attacks made as a play")
    idle_turns: int = column("Turns as an Idle Bee")
    wild_battles_spent: int = column("Wild Battles spent")
    battles_won: int = column("Battles won")
    flowers_lost: int = column("Flowers lost to attacks")


FIGURES = (
    Breakdown(
        "Wins by where the bee starts",
        by="start",
        of="win",
        note="The dice choose the square, so this is an effect. A corner has three squares "
        "around it, an edge five and the rest eight.",
    ),
    Breakdown(
        "Wins by Wild Battles spent",
        by="wild_battles_spent",
        of="win",
        note="Only an association: it is the player who is behind who wants a battle.",
    ),
    Breakdown("How often a win is snatched away in a game", by="setbacks"),
    Breakdown("Hive Attacks made as a play, by bot", by="bot", of="attacks"),
)


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    first, second = state.players[0].ledger, state.players[1].ledger
    row.battles = first.battles_won + second.battles_won
    row.setbacks = first.setbacks + second.setbacks


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    player = state.players[seat]
    ledger = player.ledger
    if ledger.squares_at_start == AROUND_AN_EDGE:
        row.start = Start.EDGE
    else:
        row.start = Start.CORNER if ledger.squares_at_start < AROUND_AN_EDGE else Start.INSIDE
    row.collected, row.flights, row.attacks = ledger.collected, ledger.flights, ledger.attacks
    row.idle_turns, row.battles_won = ledger.idle_turns, ledger.battles_won
    row.wild_battles_spent = rules.wild_battles[seat] - player.wild_battles
    row.flowers_lost = ledger.flowers_lost
