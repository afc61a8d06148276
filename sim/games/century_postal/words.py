"""Orders as a player would write them, and the turn report as a referee would publish it."""

from collections.abc import Iterator

from sim.games.century.cards import NONE, is_play
from sim.games.century.cubes import LETTERS, count
from sim.games.century.words import (
    COINS,
    card_name,
    counted,
    holdings,
    letters,
    merchant_row,
    play_in_words,
    point_card_name,
    point_row,
)
from sim.games.century_postal.rules import Rules
from sim.games.century_postal.state import (
    Due,
    Move,
    Phase,
    Report,
    State,
    card_price,
    place_and_amount,
    points_of,
    rest_fee,
)
from sim.kernel import GAME_OVER, detail_of, kind_of
from sim.kernel.bits import includes


def tell_move(state: State, rules: Rules, move: int) -> str:
    post, detail = state.post[state.to_move], detail_of(move)
    if state.draft.phase == Phase.PLAYING:
        play = play_in_words(rules, move) if is_play(move) else "plays nothing"
        return f"if that card has gone {play}" if post.orders.choice_count else play
    otherwise = "otherwise " if any(post.orders.bids.cards) else ""
    match kind_of(move):
        case Move.PAY_CUBE:
            return f"pays {LETTERS[detail]}"
        case Move.PAY_POINTS:
            return f"pays {counted(card_price(post.due) - count(post.orders.payment), 'point')}"
        case Move.CLAIM:
            return f"claims {point_card_name(rules, state.points.cards[detail])}"
        case Move.NO_CLAIM:
            return "no claim"
        case Move.DISCARD:
            return f"discards {LETTERS[detail]}"
        case Move.FREE_REST:
            return "rests free"
        case Move.PAID_REST:
            return f"rests for {rest_fee(state, rules, state.to_move)}"
        case Move.NO_REST:
            return "no Rest"
        case Move.BID:
            place, amount = place_and_amount(move)
            return f"bids {amount} for {card_name(rules, state.merchants.cards[place])}"
        case Move.UNSPECIFIED_CARD:
            return f"{otherwise}any card for {rules.unspecified_price}"
        case Move.NO_CARD:
            return f"{otherwise}no card"
        case Move.BID_FOR_POT:
            return f"bids {detail} for the pot"
    return "no pot bid"


def tell_in_public(state: State, rules: Rules, move: int) -> str:
    """Said once a turn, since even the number of lines would give something away."""
    is_first_play = state.post[state.to_move].orders.choice_count == 0
    return "writes sealed orders" if state.draft.phase == Phase.PLAYING and is_first_play else ""


def tell_state(state: State, rules: Rules) -> str:
    """The report of the last turn, the table, and the orders that are being written."""
    is_over = state.to_move == GAME_OVER
    reported = state.round if is_over else state.round - 1
    lines = []
    if reported:
        lines.append(f"Actions of turn {reported}")
        for seat in claim_order(rules, reported):
            lines.append(f"  Seat {seat + 1} {actions(state.post[seat].report, rules)}")
    if reported and not is_over:
        lines += ["Auctions", *(f"  {line}" for line in auctions(state, rules))]
    lines += ["Caravans and hands", *(f"  {line}" for line in caravans(state, rules))]
    if not is_over:
        row = state.merchants.cards[: state.merchants.length]
        order = ", ".join(str(seat + 1) for seat in claim_order(rules, state.round))
        lines += [
            point_row(state, rules),
            merchant_row(state, [card_name(rules, card) for card in row]),
            f"Spice Pot: {letters(state.pot)}",
            f"Claim Order for turn {state.round} of at most {rules.last_turn}: {order}",
            *draft(state, rules),
        ]
    return "\n".join(lines)


def claim_order(rules: Rules, turn: int) -> list[int]:
    return [(turn - 1 + position) % rules.players for position in range(rules.players)]


def actions(report: Report, rules: Rules) -> str:
    done = ["sends no orders (NMR)"] if report.missed else []
    if report.received.card != NONE or report.received.has_pot:
        points = report.received.price - count(report.cubes_paid)
        paid = [letters(report.cubes_paid)] if report.cubes_paid else []
        paid += [counted(points, "point")] if points or not paid else []
        done.append(f"pays {' and '.join(paid)} for {prize(report.received, rules)}")
    if report.choices_lost:
        done.append(f"finds {counted(report.choices_lost, 'point card')} gone")
    if is_play(report.play):
        done.append(play_in_words(rules, report.play))
    if report.claimed != NONE:
        done.append(f"claims {point_card_name(rules, report.claimed)}{COINS[report.coin]}")
    if report.discards:
        done.append(f"discards {letters(report.discards)}")
    if report.rested:
        done.append(f"rests for {report.fee}" if report.fee else "rests free")
    return ", ".join(done) or "does nothing"


def prize(due: Due, rules: Rules) -> str:
    return f"the pot ({letters(due.cubes)})" if due.has_pot else card_name(rules, due.card)


def auctions(state: State, rules: Rules) -> Iterator[str]:
    auction, posts = state.auction, state.post[: rules.players]
    out = {seat for seat in range(rules.players) if state.round == 2 and rules.gift[seat]}
    for place, card in enumerate(auction.row.cards[: auction.row.length]):
        bids, void = [post.report.bids.cards[place] for post in posts], set(out)
        outcome = ["tied"] if includes(auction.tied, place) else []
        for seat, post in enumerate(posts):
            if post.due.card == card and seat not in void:
                is_sold = bids[seat] and not outcome
                how = "sold" if is_sold else "dealt unspecified"
                outcome.append(f"{how} to seat {seat + 1} for {post.due.price}")
                out |= {seat} if is_sold else set()
        if place == 0 and auction.burned:
            outcome.append("burned")
        if outcome or any(bids):
            yield lot(card_name(rules, card), bids, outcome, void)
    bids = [post.report.bids.pot for post in posts]
    void = {seat for seat, post in enumerate(posts) if post.due.card != NONE}
    sale = [
        f"sold to seat {seat} for {post.due.price}"
        for seat, post in enumerate(posts, 1)
        if post.due.has_pot
    ]
    is_tied = not sale and any(bid for seat, bid in enumerate(bids) if seat not in void)
    yield lot(f"The pot ({letters(auction.pot)})", bids, ["tied"] if is_tied else sale, void)


def lot(name: str, bids: list[int], outcome: list[str], void: set[int]) -> str:
    """The bids of the seats in `void` do not count, since those seats already have a card."""
    told = {seat: f"seat {seat + 1} bid {bid}" for seat, bid in enumerate(bids) if bid}
    valid = ", ".join(words for seat, words in told.items() if seat not in void)
    spoilt = ", ".join(words for seat, words in told.items() if seat in void)
    made = "; ".join(filter(None, [valid, spoilt and f"void, having won a card: {spoilt}"]))
    return f"{name}: {', then '.join(outcome) or 'unsold'}" + (f" ({made})" if made else "")


def caravans(state: State, rules: Rules) -> Iterator[str]:
    for seat in range(rules.players):
        due = state.post[seat].due
        line = holdings(state.players[seat], rules, points_of(state, rules, seat))
        if state.to_move != GAME_OVER:
            line += f"; a Rest costs {rest_fee(state, rules, seat)}"
        if due.card != NONE or due.has_pot:
            line += f"; owes {due.price} for {prize(due, rules)}"
        yield f"Seat {seat + 1}: {line}"


def draft(state: State, rules: Rules) -> Iterator[str]:
    """Only the writer's own. The others' orders are sealed until the next report."""
    orders = state.post[state.to_move].orders
    written = [f"pays {letters(orders.payment)}"] if orders.payment else []
    for number, choice in enumerate(orders.choices[: orders.choice_count]):
        words = play_in_words(rules, choice.play) if is_play(choice.play) else "plays nothing"
        if choice.claim != NONE:
            words += f" and claims {point_card_name(rules, state.points.cards[choice.claim])}"
        written.append(f"or else {words}" if number else words)
    written += ["rests"] if orders.rests else []
    written += [f"bids {bid} for card {n}" for n, bid in enumerate(orders.bids.cards, 1) if bid]
    written += ["accepts any card"] if orders.bids.takes_unspecified else []
    if written or orders.pot_discards:
        yield (
            f"Seat {state.to_move + 1}'s orders so far: {', '.join(written) or 'discards'}. "
            f"Caravan then: {letters(state.draft.cubes)}"
        )
