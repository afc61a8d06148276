"""What cash, steps, diamonds, rewards and cards are worth to the player to move."""

from sim.games.mombasa.cards import merchant_steps
from sim.games.mombasa.rules import (
    COLUMNS,
    COMPANIES,
    GOODS,
    PLACES,
    POSTS_A_COLUMN,
    ROUNDS,
    TIERS,
    Kind,
    Reward,
    Rules,
    Scale,
)
from sim.games.mombasa.state import (
    NONE,
    Phase,
    Player,
    State,
    count_in,
    markers_left,
    open_slots,
    price_of,
)
from sim.kernel import Rng, uniform
from sim.kernel.bits import size
from strategies.mombasa.knobs import MOST_UNITS, Knobs

ABILITY_WORTH = 1.2, 2.5, 0.6, 0.8, 1.8, 1.0, 0.8, 1.8  # For each level and round, by Ability.
FADING = 3  # The rounds over which a leaning fades.
HOPE = 0.15  # For each action still to come in the last round.
LATER_POINTS = 0.6  # The share of the first point's gain on a pound that each further one has.
POSTS = COLUMNS * POSTS_A_COLUMN
STRIDE = 3  # The steps over which it averages the worth of one.


def leaning(knobs: Knobs, weight: float) -> float:
    return 1 + (weight - 1) * min(knobs.left / FADING, 1.0)


def reading(scale: Scale, at: int, hope: float) -> float:
    return scale.value[at] + hope * (scale.pro_rata[at] - scale.value[at])


def slot_gain(knobs: Knobs, at: int, to: int, slot_at: int) -> float:
    return knobs.slot * knobs.left * (min(to, slot_at) - min(at, slot_at)) / slot_at


def cash_gain(knobs: Knobs, cash: int, change: int) -> float:
    short = min(cash + change, knobs.cushion) - min(cash, knobs.cushion)
    needed = min(cash + change, knobs.reserve) - min(cash, knobs.reserve)
    return change + knobs.thrift * knobs.future * short + knobs.premium * needed


def points_gain(knobs: Knobs, points: int) -> float:
    later = knobs.pound + LATER_POINTS * (knobs.point - knobs.pound)
    return knobs.point + (points - 1) * later if points else 0.0


def reward_gain(knobs: Knobs, reward: Reward) -> float:
    gain = reward.pounds * knobs.pound + reward.diamonds * knobs.diamond
    return gain + points_gain(knobs, reward.points)


def step_gain(state: State, rules: Rules, knobs: Knobs, company: int, steps: int) -> float:
    player, track = state.players[state.to_move], rules.tracks[state.firms[company].side]
    at = player.steps[company]
    to = min(at + steps, track.length)
    if track.tolls[to] - track.tolls[at] > player.cash:
        to = track.free_until[at]
    shares = reading(track.shares, to, knobs.hope) - reading(track.shares, at, knobs.hope)
    perks = knobs.perk[company] * (track.levels.pro_rata[to] - track.levels.pro_rata[at])
    toll = (track.tolls[to] - track.tolls[at]) * (1 + knobs.hope * (knobs.tolls * knobs.pound - 1))
    return shares * knobs.share[company] + perks - toll


def tier_gain(state: State, rules: Rules, knobs: Knobs, kind: int, number: int) -> float:
    tier = rules.tiers[kind][number]
    gain = reward_gain(knobs, tier) + tier.posts * knobs.removal
    if kind == Kind.BOOKKEEPER:
        cash = state.players[state.to_move].cash
        gain += knobs.auditing + cash_gain(knobs, cash, tier.pounds) - tier.pounds * knobs.pound
    return gain + (step_gain(state, rules, knobs, tier.company, tier.steps) if tier.steps else 0.0)


def audit_gain(rules: Rules, knobs: Knobs, bookkeepers: int) -> float:
    """What the bookkeeper majority would gain on another use of a marker."""
    gain = 0.0
    for number in range(TIERS * rules.bookkeeper_majority):
        tier = rules.tiers[Kind.BOOKKEEPER][number]
        if bookkeepers >= tier.needs:
            gain = max(gain, reward_gain(knobs, tier) + knobs.auditing - knobs.marker)
    return gain


def size_up(state: State, rules: Rules, knobs: Knobs, rng: Rng) -> None:
    player = state.players[state.to_move]
    if knobs.round == 0:
        for company in range(COMPANIES):
            knobs.fancy[company] = knobs.whim * (2 * uniform(rng) - 1)
    knobs.round, knobs.left = state.round, rules.rounds - state.round
    knobs.future = knobs.left / (ROUNDS - 1)
    actions = size(player.face_up) + markers_left(rules, player) - 1
    is_early = knobs.left > 0 or state.phase == Phase.PLANNING
    knobs.hope = 1.0 if is_early else HOPE * min(max(actions, 0), 6)
    knobs.book_weight = leaning(knobs, knobs.books)
    knobs.pound = cash_gain(knobs, player.cash, 2) / 2
    scarcity = knobs.scarcity * min(knobs.left / 2, 1.0) + knobs.thrift * knobs.future / 2
    knobs.outlay = 1 + scarcity
    knobs.diamond = diamond_worth(rules, player, knobs)
    weigh_companies(state, rules, knobs)


def diamond_worth(rules: Rules, player: Player, knobs: Knobs) -> float:
    scale, at = rules.diamond_scale, player.diamonds
    to = min(at + STRIDE, scale.length)
    gain = reading(scale, to, knobs.hope) - reading(scale, at, knobs.hope)
    gain = leaning(knobs, knobs.diamonds) * (gain + slot_gain(knobs, at, to, rules.diamond_slot_at))
    return (gain + (at + STRIDE - to) * rules.overflow) / STRIDE


def weigh_companies(state: State, rules: Rules, knobs: Knobs) -> None:
    """A company should rise with time, and the more so the more of its shares are held."""
    player, weight = state.players[state.to_move], leaning(knobs, knobs.shares)
    time = (knobs.left + knobs.hope / 2) / ROUNDS
    knobs.unit = knobs.removal = 0.0
    for company in range(COMPANIES):
        firm = state.firms[company]
        scale, held = rules.tracks[firm.side].shares, 0.0
        for seat in range(rules.players):
            other = state.players[seat]
            held += scale.pro_rata[other.steps[company]] + other.card_shares[company]
        own = scale.pro_rata[player.steps[company]] + player.card_shares[company]
        rise = knobs.growth + knobs.herd * held / rules.players + knobs.loyalty * own
        rise += knobs.fancy[company] - knobs.reversion * firm.value
        knobs.share[company] = weight * min(firm.value + time * rise, rules.top_value[company])
        edge = own - knobs.rivalry * (held - own) / (rules.players - 1)
        lasting = 1 + knobs.hope * (knobs.posts - 1)
        knobs.stake[company] = weight * lasting * edge * (1 + knobs.ambition * knobs.future)
        knobs.perk[company] = (
            knobs.ability * ABILITY_WORTH[rules.tracks[firm.side].ability] * knobs.left
        )
        knobs.step[company] = max(step_gain(state, rules, knobs, company, STRIDE) / STRIDE, 0.0)
        knobs.unit = max(knobs.unit, knobs.step[company])
        knobs.post[company] = knobs.stake[company] * rules.top_value[company] / POSTS
        knobs.removal = max(knobs.removal, knobs.post[company] if firm.in_base else 0.0)


def play_worth(state: State, rules: Rules, knobs: Knobs, card: int) -> float:
    """Of playing a card once, in a round to come."""
    own = rules.cards[card]
    if own.kind == Kind.MERCHANT:
        return merchant_steps(state, rules, card) * knobs.diamond + own.pounds * knobs.pound
    worth = own.strength * knobs.per_strength[own.kind]
    return worth + knobs.bookkeeping if own.kind == Kind.BOOKKEEPER else worth


def keep_worth(state: State, rules: Rules, knobs: Knobs, card: int, other_keepers: int) -> float:
    """Of owning a card from the next round on."""
    own = rules.cards[card]
    worth = knobs.share[own.share] if own.share < COMPANIES else 0.0
    if own.kind == Kind.SHARE or knobs.left == 0:
        return worth
    gain = play_worth(state, rules, knobs, card) - knobs.par * knobs.unit
    if own.kind == Kind.BOOKKEEPER and other_keepers:
        gain += knobs.together - (1 - knobs.spare) * knobs.bookkeeping
    return worth + knobs.in_stock + (knobs.first_play + knobs.plays * knobs.left) * max(gain, 0.0)


def weigh_plays(state: State, rules: Rules, knobs: Knobs) -> None:
    """After the books, since a bookkeeper's worth rests on them."""
    player, keepers = state.players[state.to_move], count_in(knobs.owned, Kind.BOOKKEEPER)
    for good in range(GOODS):
        knobs.per_strength[good] = knobs.unit
    usual_reward = (knobs.pound + knobs.diamond + knobs.point + knobs.unit) / 3
    knobs.per_strength[Kind.EXPANSION] = knobs.expanding * (usual_reward + knobs.removal)
    knobs.per_strength[Kind.BOOKKEEPER] = points_gain(knobs, 2) / 2
    is_open = player.jar < rules.book_scale.length
    knobs.bookkeeping = (
        is_open * knobs.keeping * knobs.book_weight + knobs.backlog * knobs.waiting_worth
    )
    with_tile = audit_gain(rules, knobs, keepers + 2)
    knobs.together = knobs.gathering * (audit_gain(rules, knobs, keepers + 1) + with_tile) / 2
    short = size(open_slots(rules, player)) - size(player.hand & ~rules.of_kind[Kind.SHARE])
    knobs.in_stock = knobs.stock * knobs.future + knobs.shortage * max(short + 1, 0)


def weigh_display(state: State, rules: Rules, knobs: Knobs) -> None:
    keepers = count_in(knobs.owned, Kind.BOOKKEEPER)
    for units in range(MOST_UNITS + 1):
        knobs.bargain[units] = 0.0
    for place in range(PLACES):
        if state.cards[place] != NONE:
            worth = keep_worth(state, rules, knobs, state.cards[place], keepers)
            price = min(price_of(state, rules, place, 0), MOST_UNITS)
            knobs.card_worth[place] = worth
            knobs.bargain[price] = max(knobs.bargain[price], worth - price * knobs.unit)
    for units in range(MOST_UNITS):
        knobs.bargain[units + 1] = max(knobs.bargain[units + 1], knobs.bargain[units])
