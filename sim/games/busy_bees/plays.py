"""The four plays, step by step: Hive Attack, Replant a Flower, Fly a Bee and Collect Pollen."""

from sim.games.busy_bees.hives import (
    EVERY_FLOWER,
    SPACES,
    Hive,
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
    flight_paths,
    in_reach,
    pick,
    plant,
    planted,
    swap,
)
from sim.games.busy_bees.rules import FLOWERS, Flight, Rules
from sim.games.busy_bees.state import Move, Phase, State, alike, bee_moved, rival_of
from sim.kernel import Moves, Rng, below, detail_of, kind_of, move_of, offer, offer_if
from sim.kernel.bits import includes, lowest, only, without_lowest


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
    drafted, matching = rules.handfuls[state.players[state.to_move].draft].flowers, 0
    for flower in range(FLOWERS):
        matching |= state.meadow.flowers[flower] * includes(drafted, flower)
    return matching & in_reach(state.meadow, state.to_move)


def list_steps(state: State, moves: Moves) -> None:
    kind, details = step_choices(state)
    offer_each(moves, kind, details)
    offer_if(details == 0, moves, Move.TAKE_NOTHING)  # Only a rival's hive can offer no choice.


def step_choices(state: State) -> tuple[int, int]:
    """The kind of step that is due, and the set of spots, squares or flowers to choose from."""
    hive = state.players[state.to_move].hive
    if state.phase == Phase.PLACING and hive.size < SPACES:
        return Move.PLACE, hive.room & spots_for(state.turn.flower)
    if state.phase == Phase.PLACING:
        return Move.REPLACE, hive.held
    if state.phase == Phase.TAKING:
        return Move.TAKE, state.players[rival_of(state.to_move)].hive.held
    if state.phase == Phase.PUTTING_BACK:
        return Move.PUT_BACK, state.meadow.open
    if state.phase == Phase.UPROOTING:
        return Move.UPROOT, planted(state.meadow)
    return Move.SOW, EVERY_FLOWER & ~only(state.turn.flower)


def list_landings(state: State, rules: Rules, moves: Moves) -> None:
    """Ruling: a flight may be given to a bee that is boxed in, and then no bee moves."""
    meadow, one_may_stay = state.meadow, False
    for kind in range(Move.MOVE_OWN_BEE, Move.MOVE_DRONE + 1):
        bee, landings = bee_moved(kind, state.to_move), meadow.open
        if state.phase == Phase.FLYING:
            ends, on_the_way = flight_paths(meadow, bee, state.turn.honeycombs)
            landings = ends if rules.flight == Flight.EXACTLY else on_the_way
        offer_each(moves, kind, landings & meadow.open)
        one_may_stay |= includes(landings, meadow.bee[bee])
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
    if kind == Move.PLACE or kind == Move.REPLACE or kind == Move.TAKE:
        changed = rob_hive(state, detail) if kind == Move.TAKE else store_pollen(state, detail)
        survey(changed, rules)
        return kind == Move.PLACE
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


def store_pollen(state: State, spot: int) -> Hive:
    """A full hive first gives up the flower in that spot, which is to go back to the meadow."""
    hive, collected = state.players[state.to_move].hive, state.turn.flower
    if hive.size == SPACES:
        take_out(hive, spot)
        state.turn.flower, state.phase = flower_of(spot), Phase.PUTTING_BACK
    put_in(hive, spot_of(part_of(spot), collected))
    return hive


def rob_hive(state: State, spot: int) -> Hive:
    victim = state.players[rival_of(state.to_move)]
    victim.ledger.flowers_lost += 1
    victim.ledger.setbacks += victim.hive.right == SPACES - 1
    take_out(victim.hive, spot)
    state.turn.flower, state.phase = flower_of(spot), Phase.PUTTING_BACK
    return victim.hive
