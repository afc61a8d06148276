"""The four plays, step by step: Hive Attack, Replant a Flower, Fly a Bee and Collect Pollen."""

from sim.games.busy_bees.hives import (
    SPACES,
    flower_of,
    part_of,
    put_in,
    spot_of,
    spots_for,
    survey,
    take_out,
)
from sim.games.busy_bees.meadow import (
    DRONE,
    SQUARES,
    farthest,
    in_reach,
    pick,
    plant,
    planted,
    swap,
    within,
)
from sim.games.busy_bees.rules import FLOWERS, Flight, Rules
from sim.games.busy_bees.state import Move, Phase, State, alike, bee_moved, rival_of
from sim.kernel import Moves, Rng, below, detail_of, kind_of, move_of, offer, offer_if
from sim.kernel.bits import lowest, without_lowest


def list_plays(state: State, rules: Rules, moves: Moves) -> None:
    """A player who can make a play must, or else start a Wild Battle."""
    matching = alike(state, rules, state.to_move)
    offer_each(moves, Move.COLLECT, collectable(state, rules))
    offer_if(matching >= rules.alike_to_fly, moves, Move.FLY)
    offer_if(matching >= rules.alike_to_replant, moves, Move.REPLANT)
    offer_if(matching >= rules.alike_to_attack, moves, Move.ATTACK)
    offer_if(moves.count == 0, moves, Move.IDLE)
    offer_if(state.players[state.to_move].wild_battles > 0, moves, Move.WILD_BATTLE)


def collectable(state: State, rules: Rules) -> int:
    """The squares around the bee whose flower matches any drafted die."""
    draft, matching = rules.handfuls[state.players[state.to_move].draft], 0
    for index in range(draft.size):
        matching |= state.meadow.flowers[draft.die[index]]
    return matching & in_reach(state.meadow, state.to_move)


def list_steps(state: State, rules: Rules, moves: Moves) -> None:
    if state.phase == Phase.PLACING:
        hive = state.players[state.to_move].hive
        if hive.size < SPACES:
            offer_each(moves, Move.PLACE, hive.room & spots_for(state.turn.flower))
        else:
            offer_each(moves, Move.REPLACE, hive.held)
    elif state.phase == Phase.TAKING:
        offer_each(moves, Move.TAKE, state.players[rival_of(state.to_move)].hive.held)
        offer_if(moves.count == 0, moves, Move.TAKE_NOTHING)
    elif state.phase == Phase.PUTTING_BACK:
        offer_each(moves, Move.PUT_BACK, state.meadow.open)
    elif state.phase == Phase.UPROOTING:
        offer_each(moves, Move.UPROOT, planted(state.meadow))
    elif state.phase == Phase.SOWING:
        for flower in range(FLOWERS):
            offer_if(flower != state.turn.flower, moves, move_of(Move.SOW, flower))
    else:
        list_landings(state, rules, moves)


def list_landings(state: State, rules: Rules, moves: Moves) -> None:
    """Ruling: a flight may be given to a bee that is boxed in, and then no bee moves."""
    meadow, one_may_stay = state.meadow, False
    for kind in range(Move.MOVE_OWN_BEE, Move.MOVE_DRONE + 1):
        bee = bee_moved(kind, state.to_move)
        if state.phase == Phase.MOVING_A_BEE:
            landings = meadow.open
        elif rules.flight == Flight.EXACTLY:
            landings = farthest(meadow, bee, state.turn.honeycombs)
        else:
            landings = within(meadow, bee, state.turn.honeycombs)
        offer_each(moves, kind, landings & meadow.open)
        one_may_stay |= landings & ~meadow.open != 0
    offer_if(one_may_stay, moves, Move.MOVE_NO_BEE)


def offer_each(moves: Moves, kind: int, details: int) -> None:
    while details != 0:
        offer(moves, move_of(kind, lowest(details)))
        details = without_lowest(details)


def start_play(state: State, rules: Rules, move: int, rng: Rng) -> None:
    kind, ledger = kind_of(move), state.players[state.to_move].ledger
    if kind == Move.COLLECT:
        ledger.collected += 1
        state.turn.flower, state.phase = pick(state.meadow, detail_of(move)), Phase.PLACING
    elif kind == Move.FLY:
        ledger.flights += 1
        state.turn.honeycombs = rules.flying_die[below(rng, rules.flying_die_count)].honeycombs
        swap(state.meadow, DRONE, roll_location(rng))
        state.phase = Phase.FLYING
    elif kind == Move.ATTACK:
        ledger.attacks += 1
        state.phase = Phase.TAKING
    else:
        state.phase = Phase.UPROOTING


def roll_location(rng: Rng) -> int:
    return below(rng, SQUARES)


def take_step(state: State, rules: Rules, move: int) -> bool:
    """Says whether that was the last step."""
    kind, detail, turn = kind_of(move), detail_of(move), state.turn
    if kind == Move.PLACE or kind == Move.REPLACE:
        store_pollen(state, rules, detail)
        return kind == Move.PLACE
    if kind == Move.TAKE:
        rob_hive(state, rules, detail)
        return False
    if kind == Move.UPROOT:
        turn.square, turn.flower, state.phase = detail, pick(state.meadow, detail), Phase.SOWING
        return False
    if kind == Move.PUT_BACK:
        plant(state.meadow, detail, turn.flower)
    elif kind == Move.SOW:
        plant(state.meadow, turn.square, detail)
    elif Move.MOVE_OWN_BEE <= kind <= Move.MOVE_DRONE:
        swap(state.meadow, bee_moved(kind, state.to_move), detail)
    return True


def store_pollen(state: State, rules: Rules, spot: int) -> None:
    """A full hive first gives up the flower in that spot, which is to go back to the meadow."""
    hive, collected = state.players[state.to_move].hive, state.turn.flower
    if hive.size == SPACES:
        take_out(hive, spot)
        state.turn.flower, state.phase = flower_of(spot), Phase.PUTTING_BACK
    put_in(hive, spot_of(part_of(spot), collected))
    survey(hive, rules)


def rob_hive(state: State, rules: Rules, spot: int) -> None:
    victim = state.players[rival_of(state.to_move)]
    victim.ledger.flowers_lost += 1
    victim.ledger.setbacks += victim.hive.right == SPACES - 1
    take_out(victim.hive, spot)
    survey(victim.hive, rules)
    state.turn.flower, state.phase = flower_of(spot), Phase.PUTTING_BACK
