"""The course of a game: the set-up, then turns of a draft, a play, the drone and any battles."""

from sim.games.busy_bees.battles import end_battle_draft, start_battle
from sim.games.busy_bees.drafts import list_rerolls, reroll, start_draft
from sim.games.busy_bees.hives import EVERY_SPOT, is_complete, survey
from sim.games.busy_bees.meadow import (
    BEES,
    DRONE,
    SQUARES,
    WHOLE_MEADOW,
    beside,
    in_reach,
    plant,
    swap,
)
from sim.games.busy_bees.plays import (
    list_landings,
    list_plays,
    list_steps,
    roll_location,
    start_play,
    take_step,
)
from sim.games.busy_bees.rules import FLOWERS, Rules
from sim.games.busy_bees.state import SEATS, Move, Phase, State, bees_adjoin, rival_of
from sim.kernel import GAME_OVER, Luck, Moves, Rng, Scores, below, detail_of, kind_of, offer
from sim.kernel.bits import includes, only, size


def setup(state: State, rules: Rules, luck: Luck) -> None:
    lay_out_meadow(state, rules, luck.table)
    for seat in range(rules.players):
        player = state.players[seat]
        player.wild_battles = rules.wild_battles[seat]
        player.ledger.squares_at_start = size(in_reach(state.meadow, seat))
        player.hive.room = EVERY_SPOT
        survey(player.hive, rules)
    start_turn(state, rules, 0, luck)


def lay_out_meadow(state: State, rules: Rules, rng: Rng) -> None:
    """The Location dice place the bees and then the open square. Flowers fill the rest."""
    meadow, rolled = state.meadow, 0
    meadow.open = WHOLE_MEADOW
    for piece in range(SQUARES - rules.flowers):
        square = roll_location(rng)
        while includes(rolled, square):
            square = roll_location(rng)
        rolled |= only(square)
        if piece < BEES:
            meadow.bee[piece] = square
            meadow.open &= ~only(square)
    for square in range(SQUARES):
        if not includes(rolled, square):
            plant(meadow, square, below(rng, FLOWERS))


def start_turn(state: State, rules: Rules, seat: int, luck: Luck) -> None:
    state.phase, state.turn.seat = Phase.DRAFTING, seat
    state.turn.has_battled = state.turn.drone_has_chased = False
    start_draft(state, rules, seat, luck)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    if state.phase == Phase.DRAFTING or state.phase == Phase.BATTLING:
        list_rerolls(state, rules, moves)
    elif state.phase == Phase.PLAYING:
        list_plays(state, rules, moves)
    elif state.phase == Phase.ANSWERING:
        offer(moves, Move.LET_BE)
        offer(moves, Move.OPTIONAL_BATTLE)
    elif state.phase == Phase.FLYING or state.phase == Phase.MOVING_A_BEE:
        list_landings(state, rules, moves)
    else:
        list_steps(state, moves)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, player, rng = kind_of(move), state.players[state.to_move], luck.seat[state.to_move]
    if kind == Move.KEEP or kind == Move.REROLL:
        if reroll(state, rules, detail_of(move), rng):
            end_draft(state, rules, luck)
    elif kind == Move.IDLE:
        player.ledger.idle_turns += 1
        state.phase, state.to_move = Phase.ANSWERING, rival_of(state.to_move)
    elif kind == Move.WILD_BATTLE or kind == Move.OPTIONAL_BATTLE:
        player.wild_battles -= kind == Move.WILD_BATTLE
        start_battle(state, rules, luck)
    elif state.phase == Phase.PLAYING:
        start_play(state, rules, move, rng)
    elif kind == Move.LET_BE or take_step(state, rules, move):
        wind_up_turn(state, rules, luck)


def end_draft(state: State, rules: Rules, luck: Luck) -> None:
    if state.phase == Phase.BATTLING:
        end_battle_draft(state, rules, luck)
    else:
        state.phase = Phase.PLAYING


def wind_up_turn(state: State, rules: Rules, luck: Luck) -> None:
    """After a play, and after each battle. The drone chases once, then battles part the bees."""
    turn = state.turn
    if is_complete(state.players[turn.seat].hive):
        state.to_move = GAME_OVER
        return
    battle_goes_on = turn.has_battled and bees_adjoin(state)
    if not (battle_goes_on or turn.drone_has_chased):
        chase_bees(state, luck.table)
    if bees_adjoin(state):
        start_battle(state, rules, luck)
    else:
        state.round += turn.seat == SEATS - 1
        start_turn(state, rules, rival_of(turn.seat), luck)


def chase_bees(state: State, rng: Rng) -> None:
    """Each Busy Bee that ends the turn beside the drone is swapped away, the player's own first."""
    meadow, seat = state.meadow, state.turn.seat
    by_drone = beside(only(meadow.bee[DRONE]))
    fleeing = 0  # A set of seats.
    for bee in range(SEATS):
        fleeing |= only(bee) * includes(by_drone, meadow.bee[bee])
    while fleeing != 0:
        if includes(fleeing, seat):
            player = state.players[seat]
            player.was_chased, player.chased_to = True, roll_location(rng)
            swap(meadow, seat, player.chased_to)
        fleeing, seat = fleeing & ~only(seat), rival_of(seat)
    state.turn.drone_has_chased = True


def score(state: State, rules: Rules, scores: Scores) -> None:
    """Only a complete hive has all 15 flowers right."""
    for seat in range(SEATS):
        scores.points[seat] = state.players[seat].hive.right
