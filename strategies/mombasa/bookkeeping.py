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
from strategies.mombasa.knobs import Knobs
from strategies.mombasa.outlook import audit_gain, cash_gain, reading, reward_gain, slot_gain

NEXT_BOOKS = 3  # That one bookkeeper might enter.
WITHIN_REACH = 4  # The cash that a marker might bring before the bookkeeper's turn.
MOST_PREMIUM = 3.0  # Beyond this for a pound, it would find the cash elsewhere.
STAFF_CARDS = 2  # A merchant or a second bookkeeper is as hard to bring as so many cards.


def take_stock(rules: Rules, player: Player, knobs: Knobs) -> None:
    cards = cards_owned(player)
    if cards == knobs.cards:
        return
    knobs.cards, knobs.owned = cards, 0
    for kind in range(Kind.BOOKKEEPER):
        knobs.toil[kind] = 1.0
    while cards:
        card = rules.cards[lowest(cards)]
        knobs.owned += card.tally
        if card.kind < Kind.BOOKKEEPER:
            knobs.toil[card.kind] = min(knobs.toil[card.kind], 1 / card.strength)
        cards = without_lowest(cards)
    knobs.any_toil = min(knobs.toil[Kind.COFFEE], knobs.toil[Kind.BANANAS], knobs.toil[Kind.COTTON])


def effort_of(player: Player, knobs: Knobs, book: Book, before: int) -> float:
    """`before` is the tally that the book before it demands."""
    cards = new = book.any_good * knobs.any_toil + book.staff * STAFF_CARDS
    for kind in range(Kind.BOOKKEEPER):
        cards += book.demands[kind] * knobs.toil[kind]
        new += max(book.demands[kind] - count_in(before, kind), 0) * knobs.toil[kind]
    effort = knobs.effort + knobs.bulk * cards + knobs.novelty * new
    effort += knobs.expense * max(book.cost - player.cash, 0)
    return effort if meets(book, knobs.owned) else effort + knobs.lack


def flip_cost(rules: Rules, knobs: Knobs) -> float:
    return rules.flip_fee * knobs.outlay + knobs.shame * knobs.future


def lost_if_turned(rules: Rules, book: Book) -> int:
    return 0 if rules.face_down_scores else book.bonus


def prize_of(knobs: Knobs, book: Book, tally: int) -> float:
    sales = pounds_from(book, tally) - book.pounds
    return reward_gain(knobs, book) + sales * knobs.pound + book.posts * knobs.removal


def worth_on(
    rules: Rules, player: Player, knobs: Knobs, number: int, space: int, effort: float
) -> float:
    """Of a book that takes so much effort, lying on a space."""
    book, there = rules.books[number], knobs.waiting[space]
    gain = knobs.acquiring * (there.progress - knobs.waiting[space - 1].progress)
    if is_cooked(number):
        bonus, costs = book.bonus + knobs.cooking, there.costs_before + book.cost
        missed = min(max(costs + knobs.plenty - player.cash, 0), book.cost)
        short = min(max(costs - knobs.means, 0.0), book.cost)
        paid = (
            bonus
            - book.cost
            - missed * (knobs.outlay - 1)
            - short * knobs.strain * knobs.book_weight
        )
        turned_down = bonus * rules.face_down_scores - flip_cost(rules, knobs) - knobs.burden
        gain += max(paid, turned_down) - knobs.wariness * knobs.future
    else:
        gain += knobs.stopping * prize_of(knobs, book, book.tally)
    if there.is_in_reach and book.cost <= player.cash and meets(book, player.showing):
        return gain
    chance = (knobs.capacity - there.effort_before - effort) / knobs.doubt + 0.5
    return min(max(chance, 0.0), 1.0 if knobs.left else 0.0) * (gain - knobs.burden * effort)


def survey_track(state: State, rules: Rules, knobs: Knobs) -> None:
    """The books up to the first gap. One that it has just taken counts as lying there."""
    player, turn, scale = state.players[state.to_move], state.turn, rules.book_scale
    staff = max(count_in(knobs.owned, Kind.BOOKKEEPER) - 1, 0)
    knobs.capacity = knobs.left * (knobs.pace + knobs.staffing * staff) * knobs.book_weight
    wages = knobs.wages * audit_gain(rules, knobs, staff + 2)
    knobs.means = player.cash - knobs.kitty + wages * knobs.left
    knobs.waiting[player.jar].progress = knobs.waiting_worth = 0.0
    is_in_reach = count_in(player.showing, Kind.BOOKKEEPER) > 0
    taken = 0 if state.phase == Phase.SPENDING else turn.books_taken
    space, effort, demands, costs = player.jar + 1, 0.0, 0, 0
    while space <= scale.length:
        there, number = knobs.waiting[space], player.shelves[space].book
        progress = reading(scale, space, knobs.hope) - reading(scale, player.jar, knobs.hope)
        progress += slot_gain(knobs, player.jar, space, rules.book_slot_at)
        there.progress, there.is_in_reach = knobs.book_weight * progress, is_in_reach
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
            there.prize = prize_of(knobs, book, book.tally)
            there.effort = effort_of(player, knobs, book, demands)
            there.worth = worth_on(rules, player, knobs, number, space, there.effort)
            is_in_reach = is_in_reach and meets(book, player.showing)
            effort += 0.0 if is_in_reach else there.effort
            demands = demands if is_cooked(number) else book.tally
            costs += book.cost
            if space <= player.jar + NEXT_BOOKS:
                knobs.waiting_worth += max(book.bonus - book.cost * knobs.outlay, 0.0)
        space += 1
    knobs.gap = space
    knobs.waiting_worth += knobs.waiting[min(space - 1, player.jar + NEXT_BOOKS)].progress


def set_cash_aside(rules: Rules, player: Player, knobs: Knobs) -> None:
    """For what a bookkeeper could do with it in this round, or else for the next Cooked Books."""
    reserve, at_stake, weight = 0, 0.0, knobs.saving
    if count_in(player.showing, Kind.BOOKKEEPER):
        for cash in (0, player.cash + WITHIN_REACH):
            worth, _, _, reserve = best_run(rules, player, knobs, player.showing, cash, True)
            at_stake, weight = worth - at_stake, knobs.readiness
    if reserve == 0 and knobs.left:
        at_stake, weight = 0.0, knobs.saving
        for space in range(player.jar + 1, min(knobs.gap, player.jar + NEXT_BOOKS + 1)):
            shelf = player.shelves[space]
            if is_cooked(shelf.book) and not shelf.is_face_down:
                book = rules.books[shelf.book]
                gain = lost_if_turned(rules, book) - book.cost + rules.flip_fee
                reserve += book.cost if gain > 0 else rules.flip_fee
                at_stake += max(gain, 0) + rules.flip_fee
    knobs.reserve, knobs.premium = reserve, weight * min(at_stake / max(reserve, 1), MOST_PREMIUM)
    knobs.pound = cash_gain(knobs, player.cash, 2) / 2


def laying_gain(rules: Rules, player: Player, knobs: Knobs, number: int, space: int) -> float:
    """Of laying a book in the gap, or over one before it."""
    there = knobs.waiting[space]
    effort = effort_of(player, knobs, rules.books[number], there.demands_before)
    gain = worth_on(rules, player, knobs, number, space, effort) - there.worth
    behind = min(max(knobs.gap - space - 1, 0), NEXT_BOOKS)
    return gain + knobs.unblocking * behind * (there.effort - effort)


def weakest_space(player: Player, knobs: Knobs) -> int:
    """That of the waiting book which it would soonest cover, or 0."""
    weakest, least = 0, 0.0
    for space in range(player.jar + 1, knobs.gap):
        there = knobs.waiting[space]
        worth = there.worth - knobs.unblocking * (knobs.gap - space - 1) * there.effort
        if player.shelves[space].book != NONE and (weakest == 0 or worth < least):
            weakest, least = space, worth
    return weakest


def news_of(state: State, knobs: Knobs) -> int:
    """It changes with the round, the player's books and bookkeepers, the book that it liked best,
    and the Cooked Books."""
    player = state.players[state.to_move]
    news = pair(player.ledger.books_taken, count_in(player.showing, Kind.BOOKKEEPER))
    news = pair(state.round, pair(total(state.fates), news))  # type: ignore[arg-type]
    return news * MOST_BOOKS + state.books[knobs.best_place]


def weigh_books(state: State, rules: Rules, knobs: Knobs) -> None:
    """Those on display, and so the worth of a point. It thinks of covering only when it chooses."""
    player = state.players[state.to_move]
    is_choosing = state.phase == Phase.SPENDING or knobs.gap > rules.book_scale.length
    weakest, best = weakest_space(player, knobs) if is_choosing else 0, knobs.pound
    points = max(state.turn.points, 1)
    for place in range(PLACES):
        number, worth = state.books[place], 0.0
        if number != NONE and points_for(rules, place) <= points:
            for space in (knobs.gap, weakest):
                if 0 < space <= rules.book_scale.length and may_place(rules, player, number, space):
                    worth = max(worth, laying_gain(rules, player, knobs, number, space))
            worth += state.coins[place] * knobs.pound
            knobs.book_worth[place] = worth / points_for(rules, place)
            if knobs.book_worth[place] > best:
                best, knobs.best_place = knobs.book_worth[place], place
    knobs.news = news_of(state, knobs)
    knobs.point = best if player.jar < rules.book_scale.length else rules.overflow * knobs.pound


def best_run(
    rules: Rules, player: Player, knobs: Knobs, tally: int, cash: int, may_flip: bool
) -> tuple[float, int, int, int]:
    """A bookkeeper's best move: its worth, its stop, the space to turn down or 0, and its cost."""
    best, stop, best_flip, cost = 0.0, player.jar, 0, 0
    flip, spent, bonus = 0, 0, 0.0
    share = knobs.entering if knobs.left else 1.0
    for space in range(player.jar + 1, knobs.gap):
        shelf, prize = player.shelves[space], 0.0
        if shelf.book == NONE:  # It has yet to lay the book.
            break
        book = rules.books[shelf.book]
        lost = lost_if_turned(rules, book)
        if not shelf.is_face_down:
            is_open = spent + book.cost <= cash and meets(book, tally)
            is_dear = book.cost * knobs.outlay - lost > flip_cost(rules, knobs)
            can_flip = may_flip and flip == 0 and spent + rules.flip_fee <= cash
            if can_flip and (is_dear or not is_open):
                flip, spent = space, spent + rules.flip_fee
                bonus -= knobs.shame * knobs.future + (
                    max(lost - book.cost, 0) if knobs.left else 0
                )
            elif is_open:
                spent, bonus, prize = spent + book.cost, bonus + lost, knobs.waiting[space].prize
            else:
                break
        bonus += book.bonus - lost
        outlay = spent * (1 + knobs.thrift * knobs.future * (cash - spent < knobs.cushion))
        worth = share * (knobs.waiting[space].progress + bonus - outlay) + prize
        if worth > best:
            best, stop, best_flip, cost = worth, space, flip, spent
    return best, stop, best_flip, cost
