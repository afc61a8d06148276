"""A position of A Game of Ores, and the questions that rules and bots alike ask of it.

Ore is counted in whole tenths. It and money are floats, since stacked equipment soon takes both
past what 64 bits can count. They are exact up to 15 digits.
"""

from enum import IntEnum
from typing import Annotated

from sim.games.ores.rules import ABILITIES, LEVELS, MOST_PLACES, ORES, Ability, Percentages, Rules
from sim.kernel import BaseState, PerSeat, detail_of, kind_of, move_of

TENTHS = 10
THIS_ORE, EVERY_ORE = 0, 1


class Move(IntEnum):
    """The five purchases, and the five uses of a card, are each in the order of `Ability`."""

    SELL = 0  # With THIS_ORE or EVERY_ORE.
    SELL_PART = 1  # With the tenths.
    HOLD = 2
    PLACE_MINE = 3  # The free one, with its place.
    FOUND_MINE = 4  # With its place.
    BUILD_ROAD = 5  # With the segment.
    BUY_EQUIPMENT = 6  # See `purchase_of`.
    BUY_CUT = 7
    BUY_STRIP = 8
    BUY_STALL = 9
    BUY_DEFENCE = 10
    DONE = 11
    EQUIP = 12  # See `use_of`.
    CUT = 13
    STRIP = 14
    STALL = 15
    DEFEND = 16
    PASS = 17


class Phase(IntEnum):
    PLACING = 0  # The free mine and road, which take the place of selling in turn 1.
    SELLING = 1
    BUYING = 2
    USING_CARDS = 3


class Mine:
    owner: int
    place: int
    ore: int
    output: float
    equipment: Annotated[list[int], LEVELS]
    stalled: int  # For so many turns, this one included.
    stranded: float  # Ore that waits here for a road.


class Ledger:
    """What everyone has seen a player do, for the report and the bots. No rule reads it."""

    first_quote: int
    sales: float
    spent_on_building: int
    spent_on_cards: int
    cards_bought: int
    cards_used: Annotated[list[int], ABILITIES]
    last_used: int  # An ability.
    attacks_suffered: int
    attacks_blocked: int
    tallest_stack: int


class Player:
    money: float
    ore: Annotated[list[float], ORES]  # That can be sold.
    mines: int
    owned: int  # The set of those, by their numbers,
    sites: int  # and their places.
    roads: int  # The segments that it may use.
    frontier: int  # The segments that touch those roads or its mines.
    linked: int  # The places that those roads join to a town.

    hand: Annotated[list[list[int]], ABILITIES, LEVELS]  # Hidden.
    held: Annotated[list[int], LEVELS]  # Everyone saw what its cards cost.
    hand_size: int
    defences: Annotated[list[int], LEVELS]  # On the field, and unused.
    blocks_left: int  # On the defence card that is in use this turn.
    has_passed: bool
    run: int  # Hidden: a use of a card that it means to repeat on each go, or 0.
    ledger: Ledger


class Go:
    """One player's part in one phase."""

    ore: int  # The one on sale.
    free_road: int
    quotes_left: int
    multiplier: int  # The quote that it may take, or 0.
    cards_bought: int


class State(BaseState):
    """`round` is the turn."""

    phase: Phase
    start_player: int
    finished: int  # Players running who have had their go, or have played no card on it.
    go: Go
    card_was_played: bool  # Since those who had passed last came back in.
    supply: Annotated[list[list[int]], ABILITIES, LEVELS]  # In no hand, and no unused defence.
    price: Annotated[list[int], ORES]
    mines_of: Annotated[list[int], ORES]
    open_sites: int
    mine_count: int
    mines: Annotated[list[Mine], MOST_PLACES]  # In the order in which they were founded.
    players: PerSeat[Player]


def purchase_of(ability: int, level: int, count: int) -> int:
    return move_of(Move.BUY_EQUIPMENT + ability, count * LEVELS + level)


def cards_in(purchase: int) -> tuple[int, int, int]:
    """The ability, the level and the number."""
    detail = detail_of(purchase)
    return kind_of(purchase) - Move.BUY_EQUIPMENT, detail % LEVELS, detail // LEVELS


def use_of(ability: int, level: int, mine: int, is_run: bool) -> int:
    """A run plays one card now, and another like it on each later go. A defence has mine 0."""
    return move_of(Move.EQUIP + ability, (2 * mine + is_run) * LEVELS + level)


def card_in(use: int) -> tuple[int, int, int, bool]:
    """The ability, the level, the mine, and whether it starts a run."""
    level, rest = detail_of(use) % LEVELS, detail_of(use) // LEVELS
    return kind_of(use) - Move.EQUIP, level, rest // 2, rest % 2 == 1


def is_purchase(move: int) -> bool:
    return Move.BUY_EQUIPMENT <= kind_of(move) <= Move.BUY_DEFENCE


def worth_of(state: State, ore: int, tenths: float) -> float:
    return tenths * state.price[ore] / TENTHS


def room_for_cards(state: State, rules: Rules) -> int:
    """How many more the player to move may buy this turn."""
    in_hand = rules.hand_limit - state.players[state.to_move].hand_size
    return min(rules.cards_a_turn - state.go.cards_bought, in_hand)


def affordable_cards(state: State, rules: Rules, level: int) -> int:
    """How many of one level the player to move may buy and can pay for, if there are so many."""
    affordable = state.players[state.to_move].money / rules.levels[level].price
    return int(min(affordable, room_for_cards(state, rules)))


def most_cards(state: State, rules: Rules, ability: int, level: int) -> int:
    return min(affordable_cards(state, rules, level), state.supply[ability][level])


def basis_of(mine: Mine, rules: Rules) -> float:
    """The output of which a card on this mine takes its percentage."""
    return rules.base_tenths if rules.percentages == Percentages.SUMMED else mine.output


def blocks_of(player: Player, rules: Rules) -> int:
    """The sabotage cards that a player's defences would stop this turn."""
    blocks = player.blocks_left
    for level in range(LEVELS):
        blocks += player.defences[level] * rules.cards[Ability.DEFENCE].strength[level]
    return blocks


def rivals_mines(state: State) -> int:
    """As a set, for the player to move."""
    return int((1 << state.mine_count) - 1 & ~state.players[state.to_move].owned)


def stack_on(mine: Mine) -> int:
    return mine.equipment[0] + mine.equipment[1] + mine.equipment[2]
