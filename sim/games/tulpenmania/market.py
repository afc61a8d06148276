"""What the pool will grow, and what the market will pay. Both are kept up to date."""

from sim.games.tulpenmania.rules import FACES, KINDS, STEPS, History, Rules
from sim.games.tulpenmania.state import State


def survey_pool(state: State, rules: Rules) -> None:
    will_grow = (1 << KINDS) - 1
    for face in range(FACES):
        will_grow &= rules.has_enough[face][state.pool[face]]
    state.will_grow = will_grow


def add_to_history(state: State, rules: Rules, kind: int, count: int) -> None:
    for _ in range(count):
        state.sold[state.sold_count] = kind
        state.sold_count += 1
    state.in_history[kind] += count
    if state.sold_count - state.forgotten >= rules.history_size:
        keep = 0 if rules.history == History.PILE else rules.history_size
        while state.sold_count - state.forgotten > keep:
            state.in_history[state.sold[state.forgotten]] -= 1
            state.forgotten += 1
    set_prices(state, rules)


def set_prices(state: State, rules: Rules) -> None:
    """Each tulip of a kind in the history takes its price one step down, as far as the last."""
    price = state.price
    for kind in range(KINDS):
        price[kind] = rules.tulips[kind].price[min(state.in_history[kind], STEPS - 1)]
    for kind in range(KINDS):
        dearer = 0
        for other in range(KINDS):  # Of two at one price, the earlier counts as dearer.
            dearer |= (price[other] + (other < kind) > price[kind]) << other
        state.dearer[kind] = dearer
