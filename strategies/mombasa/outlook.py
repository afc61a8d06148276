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
from strategies.mombasa.mind import MOST_UNITS, Mind

ABILITY_WORTH = 1.2, 2.5, 0.6, 0.8, 1.8, 1.0, 0.8, 1.8  # For each level and round, by Ability.
FADING = 3  # The rounds over which a leaning fades.
HOPE = 0.15  # For each action still to come in the last round.
LATER_POINTS = 0.6  # The share of the first point's gain on a pound that each further one has.
POSTS = COLUMNS * POSTS_A_COLUMN
STRIDE = 3  # The steps over which it averages the worth of one.


def leaning(mind: Mind, weight: float) -> float:
    return 1 + (weight - 1) * min(mind.left / FADING, 1.0)


def reading(scale: Scale, at: int, hope: float) -> float:
    return scale.value[at] + hope * (scale.pro_rata[at] - scale.value[at])


def slot_gain(mind: Mind, at: int, to: int, slot_at: int) -> float:
    return mind.slot * mind.left * (min(to, slot_at) - min(at, slot_at)) / slot_at


def cash_gain(mind: Mind, cash: int, change: int) -> float:
    short = min(cash + change, mind.cushion) - min(cash, mind.cushion)
    needed = min(cash + change, mind.reserve) - min(cash, mind.reserve)
    return change + mind.thrift * mind.future * short + mind.premium * needed


def points_gain(mind: Mind, points: int) -> float:
    later = mind.pound + LATER_POINTS * (mind.point - mind.pound)
    return mind.point + (points - 1) * later if points else 0.0


def reward_gain(mind: Mind, reward: Reward) -> float:
    gain = reward.pounds * mind.pound + reward.diamonds * mind.diamond
    return gain + points_gain(mind, reward.points)


def step_gain(state: State, rules: Rules, mind: Mind, company: int, steps: int) -> float:
    player, track = state.players[state.to_move], rules.tracks[state.firms[company].side]
    at = player.steps[company]
    to = min(at + steps, track.length)
    if track.tolls[to] - track.tolls[at] > player.cash:
        to = track.free_until[at]
    shares = reading(track.shares, to, mind.hope) - reading(track.shares, at, mind.hope)
    perks = mind.perk[company] * (track.levels.pro_rata[to] - track.levels.pro_rata[at])
    toll = (track.tolls[to] - track.tolls[at]) * (1 + mind.hope * (mind.tolls * mind.pound - 1))
    return shares * mind.share[company] + perks - toll


def tier_gain(state: State, rules: Rules, mind: Mind, kind: int, number: int) -> float:
    tier = rules.tiers[kind][number]
    gain = reward_gain(mind, tier) + tier.posts * mind.removal
    if kind == Kind.BOOKKEEPER:
        cash = state.players[state.to_move].cash
        gain += mind.auditing + cash_gain(mind, cash, tier.pounds) - tier.pounds * mind.pound
    return gain + (step_gain(state, rules, mind, tier.company, tier.steps) if tier.steps else 0.0)


def audit_gain(rules: Rules, mind: Mind, bookkeepers: int) -> float:
    """What the bookkeeper majority would gain on another use of a marker."""
    gain = 0.0
    for number in range(TIERS * rules.bookkeeper_majority):
        tier = rules.tiers[Kind.BOOKKEEPER][number]
        if bookkeepers >= tier.needs:
            gain = max(gain, reward_gain(mind, tier) + mind.auditing - mind.marker)
    return gain


def size_up(state: State, rules: Rules, mind: Mind, rng: Rng) -> None:
    player = state.players[state.to_move]
    if mind.round == 0:
        for company in range(COMPANIES):
            mind.fancy[company] = mind.whim * (2 * uniform(rng) - 1)
    mind.round, mind.left = state.round, rules.rounds - state.round
    mind.future = mind.left / (ROUNDS - 1)
    actions = size(player.face_up) + markers_left(rules, player) - 1
    is_early = mind.left > 0 or state.phase == Phase.PLANNING
    mind.hope = 1.0 if is_early else HOPE * min(max(actions, 0), 6)
    mind.book_weight = leaning(mind, mind.books)
    mind.pound = cash_gain(mind, player.cash, 2) / 2
    scarcity = mind.scarcity * min(mind.left / 2, 1.0) + mind.thrift * mind.future / 2
    mind.outlay = 1 + scarcity
    mind.diamond = diamond_worth(rules, player, mind)
    weigh_companies(state, rules, mind)


def diamond_worth(rules: Rules, player: Player, mind: Mind) -> float:
    scale, at = rules.diamond_scale, player.diamonds
    to = min(at + STRIDE, scale.length)
    gain = reading(scale, to, mind.hope) - reading(scale, at, mind.hope)
    gain = leaning(mind, mind.diamonds) * (gain + slot_gain(mind, at, to, rules.diamond_slot_at))
    return (gain + (at + STRIDE - to) * rules.overflow) / STRIDE


def weigh_companies(state: State, rules: Rules, mind: Mind) -> None:
    """A company should rise with time, and the more so the more of its shares are held."""
    player, weight = state.players[state.to_move], leaning(mind, mind.shares)
    time = (mind.left + mind.hope / 2) / ROUNDS
    mind.unit = mind.removal = 0.0
    for company in range(COMPANIES):
        firm = state.firms[company]
        scale, held = rules.tracks[firm.side].shares, 0.0
        for seat in range(rules.players):
            other = state.players[seat]
            held += scale.pro_rata[other.steps[company]] + other.card_shares[company]
        own = scale.pro_rata[player.steps[company]] + player.card_shares[company]
        rise = mind.growth + mind.herd * held / rules.players + mind.loyalty * own
        rise += mind.fancy[company] - mind.reversion * firm.value
        mind.share[company] = weight * min(firm.value + time * rise, rules.top_value[company])
        edge = own - mind.rivalry * (held - own) / (rules.players - 1)
        lasting = 1 + mind.hope * (mind.posts - 1)
        mind.stake[company] = weight * lasting * edge * (1 + mind.ambition * mind.future)
        mind.perk[company] = (
            mind.ability * ABILITY_WORTH[rules.tracks[firm.side].ability] * mind.left
        )
        mind.step[company] = max(step_gain(state, rules, mind, company, STRIDE) / STRIDE, 0.0)
        mind.unit = max(mind.unit, mind.step[company])
        mind.post[company] = mind.stake[company] * rules.top_value[company] / POSTS
        mind.removal = max(mind.removal, mind.post[company] if firm.in_base else 0.0)


def play_worth(state: State, rules: Rules, mind: Mind, card: int) -> float:
    """Of playing a card once, in a round to come."""
    own = rules.cards[card]
    if own.kind == Kind.MERCHANT:
        return merchant_steps(state, rules, card) * mind.diamond + own.pounds * mind.pound
    worth = own.strength * mind.per_strength[own.kind]
    return worth + mind.bookkeeping if own.kind == Kind.BOOKKEEPER else worth


def keep_worth(state: State, rules: Rules, mind: Mind, card: int, other_keepers: int) -> float:
    """Of owning a card from the next round on."""
    own = rules.cards[card]
    worth = mind.share[own.share] if own.share < COMPANIES else 0.0
    if own.kind == Kind.SHARE or mind.left == 0:
        return worth
    gain = play_worth(state, rules, mind, card) - mind.par * mind.unit
    if own.kind == Kind.BOOKKEEPER and other_keepers:
        gain += mind.together - (1 - mind.spare) * mind.bookkeeping
    return worth + mind.in_stock + (mind.first_play + mind.plays * mind.left) * max(gain, 0.0)


def weigh_plays(state: State, rules: Rules, mind: Mind) -> None:
    """After the books, since a bookkeeper's worth rests on them."""
    player, keepers = state.players[state.to_move], count_in(mind.owned, Kind.BOOKKEEPER)
    for good in range(GOODS):
        mind.per_strength[good] = mind.unit
    usual_reward = (mind.pound + mind.diamond + mind.point + mind.unit) / 3
    mind.per_strength[Kind.EXPANSION] = mind.expanding * (usual_reward + mind.removal)
    mind.per_strength[Kind.BOOKKEEPER] = points_gain(mind, 2) / 2
    is_open = player.jar < rules.book_scale.length
    mind.bookkeeping = is_open * mind.keeping * mind.book_weight + mind.backlog * mind.waiting_worth
    with_tile = audit_gain(rules, mind, keepers + 2)
    mind.together = mind.gathering * (audit_gain(rules, mind, keepers + 1) + with_tile) / 2
    short = size(open_slots(rules, player)) - size(player.hand & ~rules.of_kind[Kind.SHARE])
    mind.in_stock = mind.stock * mind.future + mind.shortage * max(short + 1, 0)


def weigh_display(state: State, rules: Rules, mind: Mind) -> None:
    keepers = count_in(mind.owned, Kind.BOOKKEEPER)
    for units in range(MOST_UNITS + 1):
        mind.bargain[units] = 0.0
    for place in range(PLACES):
        if state.cards[place] != NONE:
            worth = keep_worth(state, rules, mind, state.cards[place], keepers)
            price = min(price_of(state, rules, place, 0), MOST_UNITS)
            mind.card_worth[place] = worth
            mind.bargain[price] = max(mind.bargain[price], worth - price * mind.unit)
    for units in range(MOST_UNITS):
        mind.bargain[units + 1] = max(mind.bargain[units + 1], mind.bargain[units])
