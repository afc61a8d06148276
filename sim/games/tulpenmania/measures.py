"""What is noted of a game: its own columns, its market, and the tulips that were planted."""

import math

from sim.games.tulpenmania.rules import KINDS, Rules
from sim.games.tulpenmania.state import (
    MATURE,
    Move,
    Phase,
    State,
    batch_of,
    cost_of_turn,
    first_pick_value,
    forced_price,
    plantable,
)
from sim.kernel import Trace, column, detail_of, kind_of, quote, total
from sim.kernel.bits import includes

FIRST_PICK, FIRST_TULIP = 0, 1  # The goods.

MARKET_NOTE = (
    "The price of first_pick is what the top bidder must pay to take the turn, whether or not "
    "they do, and 0 in a week with no bid. Its value is the expected sale price, over that "
    "contract's roll, of the best card in their hand that the roll lets them plant, at the "
    "week's opening prices. That leaves out the worth of selling and drawing. With n players the "
    "value is at least n(n-1)/2 tokens' worth: bids must differ, so a full table forces that "
    "price, and a price that the rules force is no bubble."
)
ITEMS_NOTE = (
    "A tulip is offered in each paid turn in which its holder could plant it, and taken when "
    "they do. Only one can be planted in a turn."
)


class GameColumns:
    cards_left: int = column("Cards left in the pile")
    late_weeks: int = column("Weeks begun with four cards or fewer in the pile")
    stalled: bool = column("For five weeks running, no card was drawn, planted or sold")


class SeatColumns:
    turns_paid: int = column("Turns paid for")
    walked_away: int = column("Bids walked away from")
    paid_to_rivals: int = column("Paid to rivals (thousands)")
    paid_by_rivals: int = column("Paid by rivals (thousands)")
    cards_drawn: int = column("Cards drawn")
    tulips_sold: int = column("Tulips sold")
    sales: int = column("Earned from sales (thousands)")
    unsold: int = column("Cards left in hand or unsold")


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    row.cards_left, row.late_weeks = state.cards_left, state.pace.late_weeks
    row.stalled = state.pace.has_stalled


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    player = state.players[seat]
    ledger = player.ledger
    row.turns_paid, row.walked_away = ledger.turns_paid, ledger.walked_away
    row.paid_to_rivals, row.paid_by_rivals = ledger.paid_to_rivals, ledger.paid_by_rivals
    row.cards_drawn, row.tulips_sold = ledger.cards_drawn, ledger.tulips_sold
    row.sales = ledger.sales
    row.unsold = player.hand_size + total(player.planted)


def items(rules: Rules) -> list[str]:
    return [str(tulip.name) for tulip in rules.tulips]


def goods(rules: Rules) -> list[str]:
    return ["first_pick", *items(rules)]


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    """Sees each move just before it is played."""
    kind = kind_of(move)
    if state.phase == Phase.BIDDING and not trace.market[FIRST_PICK].is_quoted:
        quote_opening_prices(state, rules, trace)
    if kind == Move.PAY and state.turns_taken == 0:
        trace.market[FIRST_PICK].traded = True
    if kind == Move.SELL:
        trace.market[FIRST_TULIP + batch_of(move)[0]].traded = True
    if kind == Move.PLANT or (kind == Move.END_TURN and not state.turn.has_planted):
        picks, kinds = trace.picks[state.to_move], plantable(state)
        for tulip in range(KINDS):
            picks[tulip].offered += includes(kinds, tulip)
        if kind == Move.PLANT:
            picks[detail_of(move)].taken += 1


def quote_opening_prices(state: State, rules: Rules, trace: Trace) -> None:
    top, contract = state.order[0], state.line[MATURE]
    value = first_pick_value(state, rules, top, contract.card) if contract.bids[top] else 0.0
    quote(trace, FIRST_PICK, cost_of_turn(state, rules, top), max(value, forced_price(rules)))
    for kind in range(KINDS):
        quote(trace, FIRST_TULIP + kind, state.price[kind], math.nan)
