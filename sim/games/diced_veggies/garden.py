"""Growing a garden: a turn is one planting, one growing and one harvest, each of a handful."""

from sim.games.diced_veggies.moves import (
    Move,
    count_in,
    handful_of,
    hire_of,
    next_handful,
    size_of,
    wages_in,
    work_of,
)
from sim.games.diced_veggies.rules import CROPS, MOST_DICE, Face, Rules
from sim.games.diced_veggies.state import Phase, Player, State, labourer_for
from sim.kernel import Moves, offer, offer_if


def seeds_ready(state: State, rules: Rules, crop: int) -> int:
    too_young = 0 if rules.same_week else count_in(state.turn.just_planted, crop)
    return state.players[state.to_move].seeds[crop] - too_young


def plants_ready(state: State, rules: Rules, crop: int) -> int:
    too_young = 0 if rules.same_week else count_in(state.turn.just_grown, crop)
    return state.players[state.to_move].grown[crop] - too_young


def may_hire(rules: Rules, player: Player, labourer: int) -> bool:
    return (player.tray[labourer] > 0) & (player.coins >= rules.wage[labourer])


def may_hire_seller(state: State, rules: Rules) -> bool:
    """As a crop die. Ruling: that comes before planting, since a turn brings no surprises."""
    is_time = (state.phase == Phase.PLANTING) & (not rules.are_sellers_sold)
    return is_time & may_hire(rules, state.players[state.to_move], Face.SELLER)


def most_work(state: State, rules: Rules) -> int:
    """The handful of the most that could be handled of each crop: one, but for a labourer."""
    player, most = state.players[state.to_move], 0
    limit = MOST_DICE if may_hire(rules, player, labourer_for(state.phase)) else 1
    for crop in range(CROPS):
        ready = player.open_plots
        if state.phase == Phase.GROWING:
            ready = seeds_ready(state, rules, crop)
        elif state.phase == Phase.HARVESTING:
            ready = plants_ready(state, rules, crop)
        most += handful_of(crop, min(player.tray[crop], ready, limit))
    return most


def list_work(state: State, rules: Rules, moves: Moves) -> None:
    """Every handful up to the most, if there is room for it and its wages are in hand."""
    player, labourer = state.players[state.to_move], labourer_for(state.phase)
    room = player.open_plots if labourer == Face.PLANTER else MOST_DICE
    most, handful = most_work(state, rules), 0
    wage, coins = rules.wage[labourer], player.coins
    offer(moves, Move.PASS)
    while handful != most:
        handful = next_handful(handful, most)
        is_paid_for = wages_in(handful) * wage <= coins
        offer_if(is_paid_for & (size_of(handful) <= room), moves, work_of(labourer, handful))
    if may_hire_seller(state, rules):
        for crop in range(CROPS):
            offer(moves, hire_of(crop))


def hire_seller(rules: Rules, player: Player, crop: int) -> None:
    """The Seller becomes a die of that crop, and the player goes on with their turn."""
    player.coins -= rules.seller_wage
    player.ledger.hired[Face.SELLER] += 1
    player.tray[Face.SELLER] -= 1
    player.tray[crop] += 1


def work(state: State, rules: Rules, handful: int) -> None:
    """Each seed or plant takes a matching crop die. Ruling: the labourer's die stays."""
    player, labourer = state.players[state.to_move], labourer_for(state.phase)
    player.coins -= wages_in(handful) * rules.wage[labourer]
    player.ledger.hired[labourer] += wages_in(handful)
    for crop in range(CROPS):
        player.tray[crop] -= count_in(handful, crop)
    if state.phase == Phase.PLANTING:
        plant(player, handful)
        state.phase, state.turn.just_planted = Phase.GROWING, handful
    elif state.phase == Phase.GROWING:
        grow(player, handful)
        state.phase, state.turn.just_grown = Phase.HARVESTING, handful
    else:
        harvest(player, handful)
        state.phase, state.turn.just_planted, state.turn.just_grown = Phase.PLANTING, 0, 0


def plant(player: Player, handful: int) -> None:
    for crop in range(CROPS):
        player.seeds[crop] += count_in(handful, crop)
    player.open_plots -= size_of(handful)


def grow(player: Player, handful: int) -> None:
    for crop in range(CROPS):
        player.seeds[crop] -= count_in(handful, crop)
        player.grown[crop] += count_in(handful, crop)


def harvest(player: Player, handful: int) -> None:
    for crop in range(CROPS):
        player.grown[crop] -= count_in(handful, crop)
        player.harvest[crop] += count_in(handful, crop)
        player.ledger.harvested[crop] += count_in(handful, crop)
    player.open_plots += size_of(handful)
