"""Which books to take, where to lay them, and how far to move the ink jar.

Each book takes some effort to enter, by the cards that it demands, and a player has only so much
to give in the rounds that are left. A book is worth the chance of getting to it, times what it
brings. A Cooked Book demands no cards and brings its bonus less its cost, or else is turned down.
"""

from sim.games.mombasa.books import may_place, points_for, pounds_from
from sim.games.mombasa.rules import MOST_BOOKS, PLACES, Book, Kind, Rules
from sim.games.mombasa.state import (
    NONE,
    Phase,
    Player,
    State,
    cards_owned,
    count_in,
    is_cooked,
    meets,
    pair,
)
from sim.kernel import total
from sim.kernel.bits import lowest, without_lowest
from strategies.mombasa.mind import Mind
from strategies.mombasa.outlook import audit_gain, cash_gain, reading, reward_gain, slot_gain

NEXT_BOOKS = 3  # That one bookkeeper might enter.
WITHIN_REACH = 4  # The cash that a marker might bring before the bookkeeper's turn.
MOST_PREMIUM = 3.0  # Beyond this for a pound, it would find the cash elsewhere.
STAFF_CARDS = 2  # A merchant or a second bookkeeper is as hard to bring as so many cards.


def take_stock(rules: Rules, player: Player, mind: Mind) -> None:
    cards = cards_owned(player)
    if cards == mind.cards:
        return
    mind.cards, mind.owned = cards, 0
    for kind in range(Kind.BOOKKEEPER):
        mind.toil[kind] = 1.0
    while cards:
        card = rules.cards[lowest(cards)]
        mind.owned += card.tally
        if card.kind < Kind.BOOKKEEPER:
            mind.toil[card.kind] = min(mind.toil[card.kind], 1 / card.strength)
        cards = without_lowest(cards)
    mind.any_toil = min(mind.toil[Kind.COFFEE], mind.toil[Kind.BANANAS], mind.toil[Kind.COTTON])


def effort_of(player: Player, mind: Mind, book: Book, before: int) -> float:
    """`before` is the tally that the book before it demands."""
    cards = new = book.any_good * mind.any_toil + book.staff * STAFF_CARDS
    for kind in range(Kind.BOOKKEEPER):
        cards += book.demands[kind] * mind.toil[kind]
        new += max(book.demands[kind] - count_in(before, kind), 0) * mind.toil[kind]
    effort = mind.effort + mind.bulk * cards + mind.novelty * new
    effort += mind.expense * max(book.cost - player.cash, 0)
    return effort if meets(book, mind.owned) else effort + mind.lack


def flip_cost(rules: Rules, mind: Mind) -> float:
    return rules.flip_fee * mind.outlay + mind.shame * mind.future


def lost_if_turned(rules: Rules, book: Book) -> int:
    return 0 if rules.face_down_scores else book.bonus


def prize_of(mind: Mind, book: Book, tally: int) -> float:
    sales = pounds_from(book, tally) - book.pounds
    return reward_gain(mind, book) + sales * mind.pound + book.posts * mind.removal


def worth_on(
    rules: Rules, player: Player, mind: Mind, number: int, space: int, effort: float
) -> float:
    """Of a book that takes so much effort, lying on a space."""
    book, there = rules.books[number], mind.waiting[space]
    gain = mind.acquiring * (there.progress - mind.waiting[space - 1].progress)
    if is_cooked(number):
        bonus, costs = book.bonus + mind.cooking, there.costs_before + book.cost
        missed = min(max(costs + mind.plenty - player.cash, 0), book.cost)
        short = min(max(costs - mind.means, 0.0), book.cost)
        paid = (
            bonus - book.cost - missed * (mind.outlay - 1) - short * mind.strain * mind.book_weight
        )
        turned_down = bonus * rules.face_down_scores - flip_cost(rules, mind) - mind.burden
        gain += max(paid, turned_down) - mind.wariness * mind.future
    else:
        gain += mind.stopping * prize_of(mind, book, book.tally)
    if there.is_in_reach and book.cost <= player.cash and meets(book, player.showing):
        return gain
    chance = (mind.capacity - there.effort_before - effort) / mind.doubt + 0.5
    return min(max(chance, 0.0), 1.0 if mind.left else 0.0) * (gain - mind.burden * effort)


def survey_track(state: State, rules: Rules, mind: Mind) -> None:
    """The books up to the first gap. One that it has just taken counts as lying there."""
    player, turn, scale = state.players[state.to_move], state.turn, rules.book_scale
    staff = max(count_in(mind.owned, Kind.BOOKKEEPER) - 1, 0)
    mind.capacity = mind.left * (mind.pace + mind.staffing * staff) * mind.book_weight
    wages = mind.wages * audit_gain(rules, mind, staff + 2)
    mind.means = player.cash - mind.kitty + wages * mind.left
    mind.waiting[player.jar].progress = mind.waiting_worth = 0.0
    is_in_reach = count_in(player.showing, Kind.BOOKKEEPER) > 0
    taken = 0 if state.phase == Phase.SPENDING else turn.books_taken
    space, effort, demands, costs = player.jar + 1, 0.0, 0, 0
    while space <= scale.length:
        there, number = mind.waiting[space], player.shelves[space].book
        progress = reading(scale, space, mind.hope) - reading(scale, player.jar, mind.hope)
        progress += slot_gain(mind, player.jar, space, rules.book_slot_at)
        there.progress, there.is_in_reach = mind.book_weight * progress, is_in_reach
        there.effort_before, there.demands_before, there.costs_before = effort, demands, costs
        there.effort = there.worth = there.prize = 0.0
        if number == NONE:
            if taken == turn.books_taken:
                break
            number, taken = turn.books[taken], taken + 1
        if player.shelves[space].is_face_down:
            there.worth = there.progress
        else:
            book = rules.books[number]
            there.prize = prize_of(mind, book, book.tally)
            there.effort = effort_of(player, mind, book, demands)
            there.worth = worth_on(rules, player, mind, number, space, there.effort)
            is_in_reach = is_in_reach and meets(book, player.showing)
            effort += 0.0 if is_in_reach else there.effort
            demands = demands if is_cooked(number) else book.tally
            costs += book.cost
            if space <= player.jar + NEXT_BOOKS:
                mind.waiting_worth += max(book.bonus - book.cost * mind.outlay, 0.0)
        space += 1
    mind.gap = space
    mind.waiting_worth += mind.waiting[min(space - 1, player.jar + NEXT_BOOKS)].progress


def set_cash_aside(rules: Rules, player: Player, mind: Mind) -> None:
    """For what a bookkeeper could do with it in this round, or else for the next Cooked Books."""
    reserve, at_stake, weight = 0, 0.0, mind.saving
    if count_in(player.showing, Kind.BOOKKEEPER):
        for cash in (0, player.cash + WITHIN_REACH):
            worth, _, _, reserve = best_run(rules, player, mind, player.showing, cash, True)
            at_stake, weight = worth - at_stake, mind.readiness
    if reserve == 0 and mind.left:
        at_stake, weight = 0.0, mind.saving
        for space in range(player.jar + 1, min(mind.gap, player.jar + NEXT_BOOKS + 1)):
            shelf = player.shelves[space]
            if is_cooked(shelf.book) and not shelf.is_face_down:
                book = rules.books[shelf.book]
                gain = lost_if_turned(rules, book) - book.cost + rules.flip_fee
                reserve += book.cost if gain > 0 else rules.flip_fee
                at_stake += max(gain, 0) + rules.flip_fee
    mind.reserve, mind.premium = reserve, weight * min(at_stake / max(reserve, 1), MOST_PREMIUM)
    mind.pound = cash_gain(mind, player.cash, 2) / 2


def laying_gain(rules: Rules, player: Player, mind: Mind, number: int, space: int) -> float:
    """Of laying a book in the gap, or over one before it."""
    there = mind.waiting[space]
    effort = effort_of(player, mind, rules.books[number], there.demands_before)
    gain = worth_on(rules, player, mind, number, space, effort) - there.worth
    behind = min(max(mind.gap - space - 1, 0), NEXT_BOOKS)
    return gain + mind.unblocking * behind * (there.effort - effort)


def weakest_space(player: Player, mind: Mind) -> int:
    """That of the waiting book which it would soonest cover, or 0."""
    weakest, least = 0, 0.0
    for space in range(player.jar + 1, mind.gap):
        there = mind.waiting[space]
        worth = there.worth - mind.unblocking * (mind.gap - space - 1) * there.effort
        if player.shelves[space].book != NONE and (weakest == 0 or worth < least):
            weakest, least = space, worth
    return weakest


def news_of(state: State, mind: Mind) -> int:
    """It changes with the round, the player's books and bookkeepers, the book that it liked best,
    and the Cooked Books."""
    player = state.players[state.to_move]
    news = pair(player.ledger.books_taken, count_in(player.showing, Kind.BOOKKEEPER))
    news = pair(state.round, pair(total(state.fates), news))
    return news * MOST_BOOKS + state.books[mind.best_place]


def weigh_books(state: State, rules: Rules, mind: Mind) -> None:
    """Those on display, and so the worth of a point. It thinks of covering only when it chooses."""
    player = state.players[state.to_move]
    is_choosing = state.phase == Phase.SPENDING or mind.gap > rules.book_scale.length
    weakest, best = weakest_space(player, mind) if is_choosing else 0, mind.pound
    points = max(state.turn.points, 1)
    for place in range(PLACES):
        number, worth = state.books[place], 0.0
        if number != NONE and points_for(rules, place) <= points:
            for space in (mind.gap, weakest):
                if 0 < space <= rules.book_scale.length and may_place(rules, player, number, space):
                    worth = max(worth, laying_gain(rules, player, mind, number, space))
            worth += state.coins[place] * mind.pound
            mind.book_worth[place] = worth / points_for(rules, place)
            if mind.book_worth[place] > best:
                best, mind.best_place = mind.book_worth[place], place
    mind.news = news_of(state, mind)
    mind.point = best if player.jar < rules.book_scale.length else rules.overflow * mind.pound


def best_run(
    rules: Rules, player: Player, mind: Mind, tally: int, cash: int, may_flip: bool
) -> tuple[float, int, int, int]:
    """A bookkeeper's best move: its worth, its stop, the space to turn down or 0, and its cost."""
    best, stop, best_flip, cost = 0.0, player.jar, 0, 0
    flip, spent, bonus = 0, 0, 0.0
    share = mind.entering if mind.left else 1.0
    for space in range(player.jar + 1, mind.gap):
        shelf, prize = player.shelves[space], 0.0
        if shelf.book == NONE:  # It has yet to lay the book.
            break
        book = rules.books[shelf.book]
        lost = lost_if_turned(rules, book)
        if not shelf.is_face_down:
            is_open = spent + book.cost <= cash and meets(book, tally)
            is_dear = book.cost * mind.outlay - lost > flip_cost(rules, mind)
            can_flip = may_flip and flip == 0 and spent + rules.flip_fee <= cash
            if can_flip and (is_dear or not is_open):
                flip, spent = space, spent + rules.flip_fee
                bonus -= mind.shame * mind.future + (max(lost - book.cost, 0) if mind.left else 0)
            elif is_open:
                spent, bonus, prize = spent + book.cost, bonus + lost, mind.waiting[space].prize
            else:
                break
        bonus += book.bonus - lost
        outlay = spent * (1 + mind.thrift * mind.future * (cash - spent < mind.cushion))
        worth = share * (mind.waiting[space].progress + bonus - outlay) + prize
        if worth > best:
            best, stop, best_flip, cost = worth, space, flip, spent
    return best, stop, best_flip, cost
