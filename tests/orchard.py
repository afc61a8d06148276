"""A fair game of skill, with a rule to plant each kind of flaw.

Each turn shows a seat two baskets, of 1 to 6 apples each. It takes one, and a windfall of 1 to 6.
No seat affects another, so the seats are fair, and to take the fuller basket is best play.
"""

from dataclasses import replace
from enum import IntEnum

from sim.kernel import (
    GAME_OVER,
    BaseRules,
    BaseState,
    Game,
    PerSeat,
    below,
    bot,
    column,
    knob,
    offer,
    offer_if,
    printed,
    roll,
    ruling,
    stand_in,
)


class Rules(BaseRules):
    turns: int = printed(6, "Turns for each seat", 1, 50)
    start: PerSeat[int] = printed(0, "Apples to start with", -100, 100)
    left_bonus: int = printed(0, "More apples in every left basket", 0, 10)
    may_nap: bool = printed(False, "A seat may take no basket")
    first_nap: int = printed(1, "The first round in which it may", 1, 50)
    is_blind: bool = printed(False, "The baskets are filled after the choice")
    stalls: int = printed(0, "In so many games of 100, the last round never ends", 0, 100)
    wasp_bonus: int = printed(0, "More apples for a seat that plays the wasps", 0, 10)
    first_prize: int = printed(1, "What the first round's apples are multiplied by", 1, 100)
    needed: int = printed(0, "Above 0, the table wins together if its mean reaches this", 0, 500)
    late_apples: int = stand_in(0, "Apples for every seat at the end", 0, 10)
    first_seat_tax: bool = ruling(False, "Seat 1 pays an apple a turn")


class Clan(IntEnum):
    BEES = 0
    WASPS = 1
    ANTS = 2


class State(BaseState):
    left: int
    right: int
    is_stalled: bool
    apples: PerSeat[int]
    clan: PerSeat[Clan]


class Move(IntEnum):
    LEFT = 0
    RIGHT = 1
    NAP = 2


class SeatColumns:
    clan: Clan = column("The seat's faction")


def fill(state, rules, luck):
    state.left = roll(luck.seat[state.to_move], 6) + rules.left_bonus
    state.right = roll(luck.seat[state.to_move], 6)


def setup(state, rules, luck):
    state.is_stalled = below(luck.table, 100) < rules.stalls
    for seat in range(rules.players):
        state.clan[seat] = below(luck.table, 3)
        state.apples[seat] = rules.start[seat] + rules.wasp_bonus * (state.clan[seat] == Clan.WASPS)
    fill(state, rules, luck)


def list_moves(state, rules, moves):
    offer(moves, Move.LEFT)
    offer(moves, Move.RIGHT)
    offer_if(rules.may_nap and state.round >= rules.first_nap, moves, Move.NAP)


def play_move(state, rules, move, luck):
    seat = state.to_move
    if rules.is_blind:
        fill(state, rules, luck)
    basket = state.left if move == Move.LEFT else state.right if move == Move.RIGHT else 0
    apples = basket + roll(luck.seat[seat], 6) - (rules.first_seat_tax and seat == 0)
    state.apples[seat] += apples * (rules.first_prize if state.round == 1 else 1)
    state.to_move = (seat + 1) % rules.players
    if state.to_move == 0 and state.round == rules.turns and not state.is_stalled:
        state.to_move = GAME_OVER
    else:
        state.round += state.to_move == 0 and state.round < rules.turns
        fill(state, rules, luck)


def score(state, rules, scores):
    apples = 0
    for seat in range(rules.players):
        scores.points[seat] = state.apples[seat] + rules.late_apples
        apples += state.apples[seat]
    if rules.needed > 0:
        scores.nobody_wins = apples < rules.needed * rules.players
        for seat in range(rules.players):
            scores.points[seat], scores.side[seat] = apples, 0


def measure_seat(state, rules, seat, row: SeatColumns):
    row.clan = state.clan[seat]


ORCHARD = Game(
    name="orchard",
    players=(2, 3),
    usual_players=2,
    rules=Rules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=None,
    measure_seat=measure_seat,
)
BARE = replace(ORCHARD, name="bare")  # With no bots of its own.
TOGETHER = replace(ORCHARD, name="together", players=(1, 2), cooperative=True)
SOLO = replace(ORCHARD, name="solo", players=(1, 1))


class Leaning:
    lean: int = knob(0, "Apples that it adds to the left basket", -6, 6)


class Muddle:
    a: float = knob(2.0, "Only the sum of the four counts", -6, 6)
    b: float = knob(2.0, "", -6, 6)
    c: float = knob(0.0, "", -6, 6)
    d: float = knob(0.0, "", -6, 6)


@bot(ORCHARD)
def muddled(state, rules, moves, knobs: Muddle, rng):
    lean = knobs.a + knobs.b + knobs.c + knobs.d
    return Move.LEFT if state.left + lean >= state.right else Move.RIGHT


@bot(ORCHARD)
def lefty(state, rules, moves, knobs, rng):
    return Move.LEFT


def default_for(game):
    @bot(game)
    def default(state, rules, moves, knobs: Leaning, rng):
        return Move.LEFT if state.left + knobs.lean >= state.right else Move.RIGHT

    return default


PARTS = ORCHARD, BARE, TOGETHER, SOLO, lefty, *map(default_for, (ORCHARD, TOGETHER, SOLO))
