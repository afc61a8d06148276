"""What is noted of a game: its own columns and figures, and the cards that drew bids."""

from sim.games.century import measures as shared
from sim.games.century.cubes import count
from sim.games.century_postal.rules import Rules
from sim.games.century_postal.state import Ending, Move, State, place_and_amount, points_of
from sim.kernel import Breakdown, Trace, column, kind_of

ITEMS_NOTE = (
    "A merchant card is offered in each turn in which a player could bid for it, and taken when "
    "they name it in a bid, whether or not they win it. For what a card does for its holder, run "
    "the study century-postal-cards."
)
FIGURES = (
    Breakdown("Point cards claimed by the end", "claims"),
    Breakdown("Wins, by paid Rests", "paid_rests", "win", shared.ASSOCIATION),
    Breakdown("Wins, by Spice Pots won", "pots", "win", shared.ASSOCIATION),
    Breakdown("Wins, by merchant cards bought", "merchants", "win", shared.ASSOCIATION),
)


class GameColumns:
    capped: bool = column("Stopped by the turn cap")
    level: bool = column("Level on points at the top")
    tied_cards: int = column("Tied bids for a card")
    stocked_pots: int = column("Auctions of a pot that held cubes")
    pot_left: int = column("Cubes left in the pot")


class SeatColumns(shared.SeatColumns):
    paid_rests: int = column("Paid Rests")
    rest_fees: int = column("Points paid for Rests")
    points_for_cards: int = column("Points paid for cards")
    cubes_for_cards: int = column("Cubes paid for cards")
    pots: int = column("Spice Pots won")
    points_for_pots: int = column("Points paid for pots")
    cubes_from_pots: int = column("Cubes from pots")
    claims_lost: int = column("Claims lost to an earlier seat")
    missed_turns: int = column("Turns missed")


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    row.capped = state.ending == Ending.TURN_CAP
    row.tied_cards, row.pot_left = state.tied_cards, count(state.pot)
    row.stocked_pots = state.stocked_pots
    top, row.level = 0, False
    for seat in range(rules.players):
        points = points_of(state, rules, seat)
        if seat == 0 or points >= top:
            top, row.level = points, seat > 0 and points == top


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    shared.measure_seat(state, rules, seat, row)
    ledger = state.post[seat].ledger
    row.paid_rests, row.rest_fees = state.post[seat].paid_rests, ledger.rest_fees
    row.points_for_cards, row.cubes_for_cards = ledger.points_for_cards, ledger.cubes_for_cards
    row.pots, row.points_for_pots = ledger.pots, ledger.points_for_pots
    row.cubes_from_pots = ledger.cubes_from_pots
    row.claims_lost, row.missed_turns = ledger.claims_lost, ledger.missed_turns


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    picks, row = trace.picks[state.to_move], state.merchants
    if kind_of(move) == Move.BID:
        place, amount = place_and_amount(move)
        picks[row.cards[place]].taken += amount > 0
    elif kind_of(move) == Move.UNSPECIFIED_CARD or kind_of(move) == Move.NO_CARD:
        for place in range(row.length):
            picks[row.cards[place]].offered += 1
