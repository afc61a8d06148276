"""The move that best serves a bot's aims."""

import math

from sim.games.busy_bees.hives import flower_of
from sim.games.busy_bees.meadow import around, beside, flower_at, flowers_in_reach, in_reach
from sim.games.busy_bees.rules import FLOWERS, MOST_DICE, Rules
from sim.games.busy_bees.state import Move, Phase, State, rival_of
from sim.kernel import Moves, detail_of, kind_of
from sim.kernel.bits import includes, only, size
from strategies.busy_bees.knobs import Aims, Knobs
from strategies.busy_bees.pastures import appeal, landing_worth

NO_PLAY = -math.inf
VITAL = 10  # Taking a flower that the rival will miss outweighs all else.
TIE_BREAK = 0.001


def best_move(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    if state.phase == Phase.DRAFTING:
        weigh_groups(rules, knobs)
        weigh_drafts(state, rules, knobs)
        weigh_keeps(rules, knobs)
    best, best_worth = moves.move[0], -math.inf
    for index in range(moves.count):
        worth = worth_of(state, knobs, kind_of(moves.move[index]), detail_of(moves.move[index]))
        if worth > best_worth:
            best, best_worth = moves.move[index], worth
    return best


def worth_of(state: State, knobs: Knobs, kind: int, detail: int) -> float:
    if state.phase == Phase.DRAFTING:
        return knobs.by_handful[detail]
    if state.phase == Phase.FLYING or state.phase == Phase.MOVING_A_BEE:
        return landing_worth(state, knobs, kind, detail)
    if kind == Move.COLLECT:
        return collecting_worth(state, knobs, detail)
    if kind == Move.TAKE:
        return taking_worth(state, knobs, detail)
    if kind == Move.UPROOT or kind == Move.SOW or kind == Move.PUT_BACK:
        return gardening_worth(state, knobs, kind, detail)
    return aim_of(knobs.aims, kind)


def aim_of(aims: Aims, kind: int) -> float:
    if kind == Move.FLY:
        return aims.fly
    if kind == Move.REPLANT:
        return aims.replant
    if kind == Move.ATTACK:
        return aims.attack
    if kind == Move.WILD_BATTLE:
        return aims.wild_battle
    if kind == Move.IDLE:
        return aims.idle
    return aims.battle if kind == Move.OPTIONAL_BATTLE else 0.0


def weigh_groups(rules: Rules, knobs: Knobs) -> None:
    aims = knobs.aims
    for alike in range(MOST_DICE + 1):
        fly = aims.fly if alike >= rules.alike_to_fly else NO_PLAY
        replant = aims.replant if alike >= rules.alike_to_replant else NO_PLAY
        attack = aims.attack if alike >= rules.alike_to_attack else NO_PLAY
        knobs.by_alike[alike] = max(fly, replant, attack)


def weigh_drafts(state: State, rules: Rules, knobs: Knobs) -> None:
    """The best choice that each roll of all the dice would allow."""
    player, aims = state.players[state.to_move], knobs.aims
    at_hand = flowers_in_reach(state.meadow, state.to_move)
    wanted, unwanted = at_hand & player.hive.wants, at_hand & ~player.hive.wants
    pollen, junk, idle = aims.pollen, aims.junk, aims.idle
    wild = aims.wild_battle if player.wild_battles > 0 else NO_PLAY
    for draft in range(rules.first_draft, rules.handfuls_used):
        handful = rules.handfuls[draft]
        play = knobs.by_alike[handful.alike]
        play = max(play, pollen if handful.flowers & wanted != 0 else NO_PLAY)
        play = max(play, junk if handful.flowers & unwanted != 0 else NO_PLAY)
        knobs.by_handful[draft] = max(idle if play == NO_PLAY else play, wild)


def weigh_keeps(rules: Rules, knobs: Knobs) -> None:
    """The exact mean of those, for each handful that could be kept. It counts on one re-roll."""
    for kept in range(rules.first_draft - 1, -1, -1):
        worths = 0.0
        for flower in range(FLOWERS):
            worths += knobs.by_handful[rules.handfuls[kept].plus[flower]]
        knobs.by_handful[kept] = worths / FLOWERS


def collecting_worth(state: State, knobs: Knobs, square: int) -> float:
    meadow, seat, rival = state.meadow, state.to_move, rival_of(state.to_move)
    flower = flower_at(meadow, square)
    need = knobs.outlooks[seat].need[flower]
    worth = -knobs.wall * includes(beside(only(meadow.bee[seat])), square)
    if includes(knobs.outlooks[rival].pollen & in_reach(meadow, rival), square):
        worth += knobs.deny * appeal(state, knobs, rival, square)
    if need == 0:
        return knobs.aims.junk + worth
    nearby = size(meadow.flowers[flower] & around(in_reach(meadow, seat)))
    return knobs.aims.pollen + worth + knobs.needed * need - knobs.rare * nearby


def taking_worth(state: State, knobs: Knobs, spot: int) -> float:
    meadow, seat, rival = state.meadow, state.to_move, rival_of(state.to_move)
    hive, flower = state.players[rival].hive, flower_of(spot)
    is_vital = includes(hive.vital, spot) and hive.copies[spot] == 1
    can_steal = knobs.outlooks[seat].need[flower] > 0 and in_reach(meadow, seat) & meadow.open != 0
    spares, reach = meadow.flowers[flower], in_reach(meadow, rival)
    supply = 2 * (spares & reach != 0) + size(spares & around(reach)) / 2 + size(spares) / 8
    worth = VITAL * is_vital + knobs.steal * can_steal - knobs.starve * supply
    return worth + knobs.narrow * includes(hive.wants, flower)


def gardening_worth(state: State, knobs: Knobs, kind: int, detail: int) -> float:
    """Put its own pollen near its own bee, and keep the rival's far from the rival's."""
    seat, rival = state.to_move, rival_of(state.to_move)
    own, theirs = knobs.outlooks[seat], knobs.outlooks[rival]
    square = state.turn.square if kind == Move.SOW else detail
    to_self, to_rival = appeal(state, knobs, seat, square), appeal(state, knobs, rival, square)
    if kind == Move.UPROOT:
        gain = 0.0 if includes(own.pollen, square) else to_self
        return gain + to_rival * includes(theirs.pollen, square)
    flower = detail if kind == Move.SOW else state.turn.flower
    worth = to_self * (own.need[flower] > 0) - to_rival * (theirs.need[flower] > 0)
    return worth + TIE_BREAK * own.need[flower]
