"""What is noted of a game: its length at the table, each seat's influence, and its purchases."""

from enum import IntEnum

from sim.games.birds.actions import may_buy_dice, may_buy_token
from sim.games.birds.rules import POOLS, Pool, Rules
from sim.games.birds.state import Move, State, spaces_to_go
from sim.kernel import Breakdown, Trace, column, detail_of, kind_of

TOKEN = 0  # Among the items it takes the place of the starting dice, which are never for sale.

ITEMS_NOTE = (
    "Dice and the privilege token are offered after each gain that lets a player buy them, and "
    "taken when the player does. Nobody can win without all the dice."
)
FIGURES = (
    Breakdown(
        "Rounds begun with privilege, by seat",
        by="seat",
        of="privileged_rounds",
        note="Seat 1 starts with the token.",
    ),
    Breakdown(
        "Wins by the dice that a player bought first",
        by="first_bought",
        of="win",
        note="An association, since luck and bots differ in what they buy first. The experiment "
        "birds-dice-order measures the effect of choosing an order.",
    ),
    Breakdown(
        "Wins by a player's place in the race to buy dice",
        by="bought_after",
        of="win",
        note="An association: better bots buy sooner, as well as luckier ones.",
    ),
    Breakdown(
        "The bird that the winner sights last",
        by="last_bird",
        note="The tracks' lengths are stand-ins.",
    ),
)


class DiceType(IntEnum):
    """A `Pool`, or none."""

    NONE = -1
    D6 = Pool.D6
    D8 = Pool.D8
    D10 = Pool.D10
    D12 = Pool.D12


DICE_TYPES = tuple(DiceType(pool) for pool in Pool)


class GameColumns:
    actions: int = column("Pairs of dice used")
    minutes: float = column("Minutes, at the stand-in pace")
    last_bird: DiceType = column("The track that the winner finished last")


class SeatColumns:
    birds: int = column("Birds sighted")
    dice_bought: int = column("Sets of dice bought")
    first_bought: DiceType = column("The dice bought first")
    bought_after: int = column("Rivals who first bought dice in an earlier round")
    tokens_bought: int = column("Privilege tokens bought")
    privileged_rounds: int = column("Rounds begun with privilege")
    gained: int = column("Influence gained from pairs")
    paid_to_rivals: int = column("Influence paid to rivals")
    paid_by_rivals: int = column("Influence paid by rivals")
    lost: int = column("Influence lost over the top of the track")


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    row.actions, row.last_bird = 0, DiceType.NONE
    for seat in range(rules.players):
        player = state.players[seat]
        row.actions += player.ledger.actions
        if player.spaces == rules.spaces:
            row.last_bird = DICE_TYPES[player.ledger.last_sighted]
    row.minutes = (row.actions * rules.seconds_an_action + state.round * rules.seconds_a_roll) / 60


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    player = state.players[seat]
    ledger = player.ledger
    row.birds = row.dice_bought = row.bought_after = 0
    for pool in range(POOLS):
        row.birds += spaces_to_go(player, rules, pool) == 0
        row.dice_bought += pool != Pool.D6 and player.owns[pool] != 0
    row.first_bought = DiceType.NONE
    if ledger.first_bought_in > 0:
        row.first_bought = DICE_TYPES[ledger.first_bought]
    for rival in range(rules.players):
        theirs = state.players[rival].ledger.first_bought_in
        row.bought_after += 0 < theirs < (ledger.first_bought_in or state.round + 1)
    row.tokens_bought, row.privileged_rounds = ledger.tokens_bought, ledger.privileged_rounds
    row.gained, row.lost = ledger.gained, ledger.lost
    row.paid_to_rivals, row.paid_by_rivals = ledger.paid_to_rivals, ledger.paid_by_rivals


def items(rules: Rules) -> list[str]:
    return ["privilege token", *(str(dice.name) for dice in rules.dice[Pool.D8 :])]


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    """Sees each move just before it is played."""
    if not state.may_spend:
        return
    picks = trace.picks[state.to_move]
    picks[TOKEN].offered += may_buy_token(state, rules)
    picks[TOKEN].taken += move == Move.BUY_TOKEN
    for pool in range(Pool.D8, POOLS):
        picks[pool].offered += may_buy_dice(state, rules, pool)
    if kind_of(move) == Move.BUY_DICE:
        picks[detail_of(move)].taken += 1
