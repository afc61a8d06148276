"""Moves and positions, as a player would say them."""

from collections.abc import Sequence

from sim.games.diced_veggies.moves import (
    Move,
    count_in,
    is_sold_mixed,
    price_of,
    profit_of,
    sellers_in,
    size_of,
    wages_in,
)
from sim.games.diced_veggies.rules import CROPS, Rules
from sim.games.diced_veggies.state import Phase, State, is_own_pick, labourer_for, tray_held_by
from sim.kernel import GAME_OVER, detail_of, kind_of

ONE = "corn", "tomato", "squash", "asparagus", "Planter", "Grower", "Harvester", "Seller"
MANY = "corn", "tomatoes", "squash", "asparagus", "Planters", "Growers", "Harvesters", "Sellers"
VERBS = {Phase.PLANTING: "plants", Phase.GROWING: "grows", Phase.HARVESTING: "harvests"}


def tell_move(state: State, rules: Rules, move: int) -> str:
    if state.phase == Phase.DRAFTING:
        face = detail_of(move)
        die = f"a {ONE[face]}" if face >= CROPS else MANY[face]
        return tell_pick(state, rules, die)
    if state.phase == Phase.SELLING:
        return "leaves the market" if move == Move.PASS else tell_sale(rules, move)
    if kind_of(move) == Move.HIRE_SELLER:
        return f"pays a Seller {rules.seller_wage} to stand in for a die of {MANY[detail_of(move)]}"
    handful, labourer = detail_of(move), labourer_for(state.phase)
    words = f"{VERBS[state.phase]} {listed(counts_in(handful), ' + ')}"
    if wages_in(handful):
        words += f" (paying a {ONE[labourer]} {wages_in(handful) * rules.wage[labourer]})"
    return words


def tell_in_public(state: State, rules: Rules, move: int) -> str:
    if state.phase == Phase.DRAFTING:
        return tell_pick(state, rules, "a die")
    return tell_move(state, rules, move)


def tell_pick(state: State, rules: Rules, die: str) -> str:
    if is_own_pick(state):
        return f"keeps {die}"
    return f"gives {die} to seat {tray_held_by(state, rules, state.to_move) + 1}"


def tell_sale(rules: Rules, sale: int) -> str:
    lot = listed([*counts_in(detail_of(sale)), 0, 0, 0, sellers_in(sale)], " + ")
    if sellers_in(sale) == 0:
        return f"sells {lot} for {price_of(rules, sale)}"
    if size_of(detail_of(sale)) + sellers_in(sale) > 1:
        lot += " as different crops" if is_sold_mixed(sale) else " as the same crop"
    wages = price_of(rules, sale) - profit_of(rules, sale)
    return f"sells {lot} for {price_of(rules, sale)} (less {wages} in wages)"


def tell_state(state: State, rules: Rules) -> str:
    """The whole position, with the picks that are not yet in the trays."""
    lines = [tell_week(state, rules), *tell_turn(state, rules)]
    for seat, player in enumerate(state.players[: rules.players]):
        parts = {"seeds": player.seeds, "grown": player.grown, "harvested": player.harvest}
        held = [f"{name} {listed(counts)}" for name, counts in parts.items() if any(counts)]
        coins = f"{player.coins} coin{'s' * int(player.coins != 1)}"
        lines.append("; ".join([f"Seat {seat + 1}: {coins}", *held]))
        if any(player.tray):
            lines.append(f"  Tray: {listed(player.tray)}")
        if any(player.rolled):
            lines.append(f"  To pick from: {listed(player.rolled)}")
        if state.phase == Phase.DRAFTING and seat < state.to_move:
            lines.append(f"  Has picked: {ONE[player.pick]}")
    return "\n".join(lines)


def tell_week(state: State, rules: Rules) -> str:
    weather = "rained out" if state.rained else "dry"
    if state.to_move == GAME_OVER:
        return f"The last market was {weather}. Rained out in all: {state.rainy_weeks}."
    words = f"Week {state.round} of {rules.weeks}."
    if rules.weeks_a_tray > 1:
        words += f" The trays must last to week {state.drafts * rules.weeks_a_tray}."
    if state.phase == Phase.SELLING:
        return f"{words} The market is dry."
    return f"{words} Last week's market was {weather}." if state.round > 1 else words


def tell_turn(state: State, rules: Rules) -> list[str]:
    if state.to_move == GAME_OVER:
        return []
    if state.phase == Phase.DRAFTING:
        return [f"Drafting: pick {state.picks_made + 1} of {rules.tray_size}."]
    seat = f"Seat {state.to_move + 1}"
    if state.phase == Phase.SELLING:
        return [f"{seat} is selling lot {state.turn.lots_sold + 1} of {rules.lots}."]
    words = f"{seat} is {Phase(state.phase).name.lower()}."
    words += f" Open plots: {state.players[state.to_move].open_plots} of {rules.plots}."
    for done, handful in (("planted", state.turn.just_planted), ("grown", state.turn.just_grown)):
        if handful:
            words += f" Just {done}: {listed(counts_in(handful))}."
    return [words]


def counts_in(handful: int) -> list[int]:
    return [count_in(handful, crop) for crop in range(CROPS)]


def listed(counts: Sequence[int], between: str = ", ") -> str:
    names = [f"{n} {(ONE if n == 1 else MANY)[face]}" for face, n in enumerate(counts) if n]
    return between.join(names) or "nothing"
