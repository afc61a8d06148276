"""How long each player needs to finish, and so what a space and an influence are worth to them."""

from sim.games.birds.rules import POOLS, Rules
from sim.games.birds.state import Player, State, spaces_to_go
from strategies.birds.knobs import Knobs, Outlook
from strategies.birds.shopping import SAVES_FOR


def weigh_up(state: State, rules: Rules, knobs: Knobs) -> None:
    """Each step is taken for all seats and tracks in turn, so the processor can overlap them."""
    is_new_round = knobs.weighed_in != state.round
    first, stop = (0, rules.players) if is_new_round else (state.to_move, state.to_move + 1)
    for seat in range(first, stop):
        forecast(state.players[seat], rules, knobs, knobs.outlooks[seat])
    for seat in range(first, stop):
        find_slowest(knobs, knobs.outlooks[seat])
    for seat in range(first, stop):
        price_spaces(knobs.outlooks[seat])
    for seat in range(first, stop):
        price_influence(state.players[seat], rules, knobs, knobs.outlooks[seat])
    if is_new_round:
        weigh_threats(state, rules, knobs)
    knobs.weighed_in = state.round


def forecast(player: Player, rules: Rules, knobs: Knobs, outlook: Outlook) -> None:
    """When each track will be done, with dice bought in the bot's order."""
    income = 0.0
    for pool in range(POOLS):
        outlook.to_go[pool] = spaces_to_go(player, rules, pool)
        outlook.speed[pool] = knobs.pace * rules.dice[pool].usual_move
        income += knobs.income * rules.dice[pool].usual_income * player.owns[pool]
    for pool in range(POOLS):
        outlook.finishes[pool] = outlook.to_go[pool] / outlook.speed[pool]
    wait, savings, later_income = 0.0, player.influence, income
    for pool in SAVES_FOR[knobs.order]:
        if not player.owns[pool]:
            wait += max(rules.dice[pool].price - savings, 0) / later_income
            savings = max(savings - rules.dice[pool].price, 0)
            later_income += knobs.income * rules.dice[pool].usual_income
            outlook.finishes[pool] += wait + 1
    outlook.income = income


def find_slowest(knobs: Knobs, outlook: Outlook) -> None:
    """How near each track that is not yet done comes to being the last."""
    rounds = 0.0
    for pool in range(POOLS):
        rounds = max(rounds, outlook.finishes[pool])
    doubt, outlook.rounds = doubt_in(knobs, rounds), rounds
    for pool in range(POOLS):
        share = closeness(rounds - outlook.finishes[pool], doubt)
        outlook.share[pool] = share if outlook.to_go[pool] > 0 else 0.0


def price_spaces(outlook: Outlook) -> None:
    """Only the slowest track counts, so each is worth its chance of being that one."""
    shares = 0.0
    for pool in range(POOLS):
        shares += outlook.share[pool]
    for pool in range(POOLS):
        outlook.share[pool] /= shares
        outlook.space[pool] = outlook.share[pool] / outlook.speed[pool]


def price_influence(player: Player, rules: Rules, knobs: Knobs, outlook: Outlook) -> None:
    waiting = 0.0  # The chance that the slowest track is one whose dice are still in stock.
    for pool in range(POOLS):
        waiting += outlook.share[pool] * (1 - player.owns[pool])
    spare = knobs.spare * (1 - knobs.plenty * player.influence / rules.most_influence)
    outlook.influence = knobs.thrift * waiting / outlook.income + spare


def weigh_threats(state: State, rules: Rules, knobs: Knobs) -> None:
    """The nearer a rival is to the best of them, the more their progress matters."""
    soonest, threats = soonest_rival(state, rules, knobs), 0.0
    for seat in range(rules.players):
        outlook = knobs.outlooks[seat]
        threat = closeness(outlook.rounds - soonest, doubt_in(knobs, soonest))
        outlook.threat = 0.0 if seat == state.to_move else threat
        threats += outlook.threat
    for seat in range(rules.players):
        knobs.outlooks[seat].threat *= knobs.rivalry / threats


def soonest_rival(state: State, rules: Rules, knobs: Knobs) -> float:
    soonest = 1e9
    for seat in range(rules.players):
        if seat != state.to_move:
            soonest = min(soonest, knobs.outlooks[seat].rounds)
    return soonest


def doubt_in(knobs: Knobs, rounds: float) -> float:
    return knobs.doubt + knobs.far_doubt * rounds


def closeness(gap: float, doubt: float) -> float:
    """1 for two forecasts that are level, falling as their `gap` outgrows the doubt in them."""
    return doubt * doubt / (doubt * doubt + gap * gap)
