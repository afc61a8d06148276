"""The one player that all of Mombasa's bots are, and how it makes each decision."""

from sim.games.mombasa import GAME
from sim.games.mombasa.cards import discount_for, goods_in
from sim.games.mombasa.markers import discardable, ledger_diamonds, resale_premium, terms_of
from sim.games.mombasa.rules import COMPANIES, FIRST_TILE, PLACES, Ability, Kind, Rules, Tile
from sim.games.mombasa.state import (
    NONE,
    Move,
    Phase,
    State,
    count_in,
    first_of,
    markers_left,
    price_of,
    second_of,
    tally_for,
    units_in,
)
from sim.kernel import Moves, Rng, bot_with, detail_of, is_offered, kind_of, move_of
from sim.kernel.bits import lowest, size, without_lowest
from strategies.mombasa import bookkeeping, expanding, outlook, planning
from strategies.mombasa.knobs import MOST_UNITS, NEVER, Knobs
from strategies.mombasa.outlook import cash_gain, points_gain, step_gain

# The order of a turn's choices. A marker that is worth little waits until the cards are used.
TILE_FIRST, URGENT, BOOKKEEPER, MERCHANT, GOODS, EXPANSION, LATE = 7e3, 6e3, 5e3, 4e3, 3e3, 2e3, 1e3
HAIR = 0.001  # Settles a tie.


class Sound(Knobs):
    """Prices every step, diamond, book and card in pounds of final score, and takes whatever is
    cheapest at this table. It plans its cards around its next books, and expands the companies in
    which it is ahead of its rivals.
    """


def choose(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    phase, slot = state.phase, lowest(state.players[state.to_move].to_plan)
    has_plan = phase == Phase.PLANNING and knobs.planned_in == state.round
    if has_plan and is_offered(moves, planned_move(knobs, slot)):
        return planned_move(knobs, slot)
    think(state, rules, knobs, rng)
    move = best_action(state, rules, moves, knobs) if phase == Phase.ACTING else moves.move[0]
    kind = kind_of(move)
    if phase == Phase.PLANNING or kind == Move.END_PHASE:
        deck = planning.weigh_decks(state, rules, knobs)
        if phase == Phase.PLANNING:
            planning.make_plan(state, rules, knobs, deck)
        move = planned_move(knobs, slot) if phase == Phase.PLANNING else move_of(kind, deck)
    elif phase == Phase.EXPANDING or kind == Move.EXPAND:
        move = best_expansion(state, rules, knobs)
    elif phase == Phase.INKING or kind == Move.ADD_GOODS_TILE:
        move = best_for_books(state, rules, moves, knobs)
    elif phase != Phase.ACTING:
        move = best_follow_up(state, rules, moves, knobs)
    return move if is_offered(moves, move) else fallback(moves, kind_of(move))


def planned_move(knobs: Knobs, slot: int) -> int:
    card = knobs.plan[slot]
    return int(Move.LEAVE_SLOT_EMPTY) if card == NONE else move_of(Move.PLAN, card)


def fallback(moves: Moves, kind: int) -> int:
    """For a move that is forbidden: the last of its kind, or of all."""
    move = moves.move[moves.count - 1]
    for index in range(moves.count):
        move = moves.move[index] if kind_of(moves.move[index]) == kind else move
    return move


def think(state: State, rules: Rules, knobs: Knobs, rng: Rng) -> None:
    """It weighs again only what the decision at hand may rest on."""
    phase, player = state.phase, state.players[state.to_move]
    is_new = phase < Phase.ACTING or knobs.round != state.round
    is_turn = is_new or phase == Phase.ACTING
    has_options = is_new or (is_turn and (markers_left(rules, player) + player.has_goods_tile > 0))
    is_about_books = phase == Phase.INKING or phase == Phase.SPENDING or phase == Phase.PLACING
    if is_turn:
        outlook.size_up(state, rules, knobs, rng)
    may_gain_points = has_options or (is_turn and count_in(player.showing, Kind.EXPANSION) > 0)
    has_news = is_new or (may_gain_points and bookkeeping.news_of(state, knobs) != knobs.news)
    if has_options or has_news or is_about_books or (is_turn and player.face_up == 0):
        bookkeeping.take_stock(rules, player, knobs)
        bookkeeping.survey_track(state, rules, knobs)
        bookkeeping.set_cash_aside(rules, player, knobs)
    if phase == Phase.SPENDING or has_news:
        bookkeeping.weigh_books(state, rules, knobs)
    if is_turn:
        outlook.weigh_plays(state, rules, knobs)
    if has_options or (is_turn and units_in(player.showing) > 0):
        outlook.weigh_display(state, rules, knobs)


def best_action(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    """Markers, bookkeepers, merchants, goods and expansion, so that no card is down too soon."""
    player = state.players[state.to_move]
    best, most, marker, marker_worth = moves.move[0], NEVER, 0, 0.0
    for index in range(moves.count):
        move = moves.move[index]
        kind, detail, appeal = kind_of(move), detail_of(move), 0.0
        if kind == Move.USE_GOODS:
            goods = goods_in(rules, player, detail)
            units = units_in(goods)
            bargain = knobs.bargain[min(units + discount_for(player, goods), MOST_UNITS)]
            appeal = GOODS + bargain + HAIR * (-units if bargain > 0 else units)
        elif kind == Move.EXPAND:
            appeal = EXPANSION
        elif kind == Move.USE_BOOKKEEPER:
            appeal = BOOKKEEPER + rules.cards[detail].strength
        elif kind == Move.USE_MERCHANT:
            appeal = MERCHANT + (detail >= FIRST_TILE)
        elif kind == Move.ADD_GOODS_TILE:
            appeal = TILE_FIRST
        elif kind != Move.END_PHASE:
            worth, appeal = marker_gain(state, rules, knobs, kind, detail), NEVER
            if worth > marker_worth:
                marker, marker_worth = move, worth
        if appeal > most:
            best, most = move, appeal
    is_majority = kind_of(marker) == Move.MAJORITY or kind_of(marker) == Move.BOOKKEEPER_MAJORITY
    urgency = URGENT if is_majority or marker_worth >= knobs.eager else LATE
    return marker if marker_worth > 0 and urgency > most else best


def marker_gain(state: State, rules: Rules, knobs: Knobs, kind: int, detail: int) -> float:
    player = state.players[state.to_move]
    if kind == Move.MAJORITY or kind == Move.BOOKKEEPER_MAJORITY:
        return outlook.tier_gain(state, rules, knobs, first_of(detail), second_of(detail))
    if kind == Move.FIRST_PLAYER_SPACE:
        places = (state.to_move - state.start_player + rules.players) % rules.players
        lead = knobs.lead * places / (rules.players - 1) if knobs.left else 0.0
        return lead + points_gain(knobs, rules.first_player_points)
    if kind == Move.RESERVE_TILE:
        worth = knobs.tiles * tile_worth(state, rules, knobs, detail) if knobs.left else 0.0
        return worth + cash_gain(knobs, player.cash, -rules.bonus_tiles[detail].fee)

    # The board's own spaces to buy and to discard are like those of the tracks.
    ability, fee, gain = int(Ability.RESALE), 0, 0.0
    company, level, option, premium = 0, 0, 0, rules.discard_premium
    if kind == Move.BUYING_SPACE:
        ability, fee = Ability.MARKET, rules.buying_fee
    elif kind == Move.TRACK_SPACE:
        company, level, option = terms_of(detail)
        track = rules.tracks[state.firms[company].side]
        ability, fee, premium = track.ability, track.fee[level - 1], resale_premium(rules, level)
    if ability == Ability.LEDGER:
        gain = points_gain(knobs, option) + ledger_diamonds(level, option) * knobs.diamond
    elif ability == Ability.MARKET:
        gain = level * knobs.diamond + best_for_cash(state, rules, knobs, fee, max(level - 1, 0))
    elif ability == Ability.RESALE:
        cards, gain = discardable(rules, player, level), NEVER
        while cards:
            gain = max(gain, discard_gain(state, rules, knobs, lowest(cards), premium))
            cards = without_lowest(cards)
    else:
        for other in range(COMPANIES):
            if other != company and other != option:
                gain += rules.lobby_steps * knobs.step[other]
    return gain + cash_gain(knobs, player.cash, -fee)


def tile_worth(state: State, rules: Rules, knobs: Knobs, tile: int) -> float:
    player, strength = state.players[state.to_move], rules.bonus_tiles[tile].strength
    if tile == Tile.GOODS:
        return strength * knobs.unit
    if tile == Tile.EXPANSION:
        return strength * knobs.per_strength[Kind.EXPANSION]
    if tile == Tile.MERCHANT:
        return (strength + size(player.hand & rules.of_kind[Kind.MERCHANT])) * knobs.diamond
    keepers = size(player.hand & rules.of_kind[Kind.BOOKKEEPER])
    resting = size(knobs.cards & ~player.hand & ~player.face_up & rules.of_kind[Kind.BOOKKEEPER])
    keepers += min(resting, 1)
    worth = points_gain(knobs, strength) + knobs.bookkeeping * (knobs.spare if keepers else 1.0)
    more = outlook.audit_gain(rules, knobs, keepers + 1) - outlook.audit_gain(rules, knobs, keepers)
    return worth + min(2 * knobs.gathering, 1.0) * more


def best_for_cash(state: State, rules: Rules, knobs: Knobs, fee: int, discount: int) -> float:
    cash, best = state.players[state.to_move].cash - fee, 0.0
    for place in range(PLACES):
        if state.cards[place] != NONE:
            price = price_of(state, rules, place, discount)
            if price <= cash:
                best = max(best, knobs.card_worth[place] + cash_gain(knobs, cash, -price))
    return best


def discard_gain(state: State, rules: Rules, knobs: Knobs, card: int, premium: int) -> float:
    others = max(count_in(knobs.owned, Kind.BOOKKEEPER) - 1, 0)
    gain = cash_gain(knobs, state.players[state.to_move].cash, rules.cards[card].crates + premium)
    return gain - outlook.keep_worth(state, rules, knobs, card, others)


def best_expansion(state: State, rules: Rules, knobs: Knobs) -> int:
    """The company to expand, or its next region."""
    turn, is_under_way = state.turn, state.phase == Phase.EXPANDING
    points = count_in(state.players[state.to_move].showing, Kind.EXPANSION) + turn.expansion
    best, most = int(Move.STOP_EXPANDING), 0.0 if is_under_way else NEVER
    for company in range(COMPANIES):
        if company == turn.company if is_under_way else state.firms[company].in_base > 0:
            gain, region = expanding.best_route(state, rules, knobs, company, points)
            if gain > most:
                most, best = gain, move_of(Move.EXPAND, company)
                best = move_of(Move.ENTER_REGION, region) if is_under_way else best
    return best


def best_for_books(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    """The ink jar's move; or the place for the goods tile, which may open the way for it."""
    player, is_inking = state.players[state.to_move], state.phase == Phase.INKING
    may_flip = kind_of(moves.move[0]) == Move.FLIP_BOOK or not is_inking
    best, most = moves.move[0], NEVER
    for index in range(1 if is_inking else moves.count):
        move, tally, appeal = moves.move[index], player.showing, 0.0
        if not is_inking:
            if kind_of(move) != Move.ADD_GOODS_TILE:
                continue
            good = rules.cards[player.slots[detail_of(move)]].kind
            tally += tally_for(good, rules.bonus_tiles[Tile.GOODS].strength)
            appeal = count_in(tally, good) / 2
        run = bookkeeping.best_run(rules, player, knobs, tally, player.cash, may_flip)
        worth, stop, flip, _ = run
        if is_inking:
            move = move_of(Move.FLIP_BOOK, flip) if flip else move_of(Move.MOVE_INK_JAR, stop)
        appeal += worth if count_in(tally, Kind.BOOKKEEPER) else 0.0
        if appeal > most:
            best, most = move, appeal
    return best


def best_follow_up(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    best, most = moves.move[0], NEVER
    for index in range(moves.count):
        move = moves.move[index]
        appeal = follow_up_gain(state, rules, knobs, kind_of(move), detail_of(move))
        if appeal > most:
            best, most = move, appeal
    return best


def follow_up_gain(state: State, rules: Rules, knobs: Knobs, kind: int, detail: int) -> float:
    player, turn = state.players[state.to_move], state.turn
    if kind == Move.ADVANCE:
        steps = second_of(detail)
        return step_gain(state, rules, knobs, first_of(detail), steps) / steps + HAIR * steps
    if kind == Move.BUY_CARD:
        price = price_of(state, rules, detail, turn.discount)
        cost = -cash_gain(knobs, player.cash, -price) if turn.pays_cash else price * knobs.unit
        return knobs.card_worth[detail] - cost
    if kind == Move.TAKE_BOOK or kind == Move.TAKE_COOKED_BOOK:
        return knobs.book_worth[detail]
    if kind == Move.TAKE_POUNDS:
        return cash_gain(knobs, player.cash, 1) + HAIR
    if kind == Move.PLACE_BOOK:
        if player.jar < detail <= knobs.gap:
            return bookkeeping.laying_gain(
                rules, player, knobs, turn.books[turn.books_placed], detail
            )
        return -HAIR * (detail if detail <= player.jar else 2 * rules.book_scale.length - detail)
    if Move.SEND_POST <= kind <= Move.REMOVE_POST:
        posts = 1 if kind == Move.RETURN_POST else -1
        return expanding.post_appeal(
            state, rules, knobs, first_of(detail), second_of(detail), posts
        )
    if kind == Move.PAY_TOLL:
        gain = step_gain(state, rules, knobs, turn.company, turn.steps[turn.company])
        return gain + knobs.left * knobs.share[turn.company] / 4  # It opens the track beyond.
    if kind == Move.DISCARD:
        return discard_gain(state, rules, knobs, detail, turn.premium)
    if kind == Move.KEEP_STARTING_TILE:
        tile = rules.starting_tiles[detail]
        gain = tile.head_start_diamonds * knobs.diamond
        for company in range(COMPANIES):
            gain += tile.steps[company] * knobs.step[company]
        return gain
    return 0.0


default = bot_with(GAME, choose, "default", Sound)
