"""Using goods and diamond merchants, and buying and discarding cards."""

from sim.games.mombasa.rules import (
    COMPANIES,
    FIRST_TILE,
    GOODS,
    PILES,
    PLACES,
    Ability,
    Kind,
    Rules,
    Tile,
)
from sim.games.mombasa.state import (
    NONE,
    SLOTS,
    Move,
    Phase,
    Player,
    State,
    card_tally,
    count_in,
    gain_diamonds,
    price_of,
    tally_for,
    units_in,
)
from sim.kernel import Moves, move_of, offer, offer_if
from sim.kernel.bits import lowest, only, size, without_lowest

NO_PRICE = 1000  # Of an empty display.


def slots_showing(player: Player, cards: int) -> int:
    """The slots in which one of these cards lies face up."""
    slots, cards = 0, cards & player.face_up
    if cards:
        for slot in range(SLOTS):
            if player.slots[slot] != NONE:
                slots |= (cards >> player.slots[slot] & 1) << slot
    return slots


def goods_in(rules: Rules, player: Player, slots: int) -> int:
    """As a tally."""
    tally = 0
    while slots:
        tally += card_tally(rules, player, player.slots[lowest(slots)])
        slots = without_lowest(slots)
    return tally


def is_only(goods: int, kind: int) -> bool:
    return goods == tally_for(kind, count_in(goods, kind))


def is_mixed(goods: int) -> bool:
    return not (
        is_only(goods, Kind.COFFEE) or is_only(goods, Kind.BANANAS) or is_only(goods, Kind.COTTON)
    )


def discount_for(player: Player, goods: int) -> int:
    bananas, cotton = player.level[Ability.BANANAS], player.level[Ability.COTTON]
    discount = 1 if bananas == 2 or (bananas == 1 and is_only(goods, Kind.BANANAS)) else 0
    return discount + (1 if cotton == 1 and is_only(goods, Kind.COTTON) else 0)


def lowest_price(state: State, rules: Rules) -> int:
    price = NO_PRICE
    for place in range(PLACES):
        if state.cards[place] != NONE:
            price = min(price, price_of(state, rules, place, 0))
    return price


def list_goods(state: State, rules: Rules, moves: Moves) -> None:
    """Any of the cards of one good. With the ability, any mixture that can pay for a card."""
    player, every = state.players[state.to_move], 0
    for good in range(GOODS):
        slots = some = slots_showing(player, rules.of_kind[good])
        every |= slots
        while some:
            offer(moves, move_of(Move.USE_GOODS, some))
            some = some - 1 & slots
    if player.level[Ability.BANANAS] == 2:
        some, price = every, lowest_price(state, rules)
        while some:
            goods = goods_in(rules, player, some)
            can_pay = units_in(goods) + discount_for(player, goods) >= price
            offer_if(is_mixed(goods) and can_pay, moves, move_of(Move.USE_GOODS, some))
            some = some - 1 & every
    while player.has_goods_tile and every:
        offer(moves, move_of(Move.ADD_GOODS_TILE, lowest(every)))
        every = without_lowest(every)


def add_goods_tile(state: State, rules: Rules, slot: int) -> None:
    """It takes no turn."""
    player = state.players[state.to_move]
    card = player.slots[slot]
    player.boosted, player.has_goods_tile = only(card), False
    player.showing += tally_for(rules.cards[card].kind, rules.bonus_tiles[Tile.GOODS].strength)
    state.phase = Phase.ACTING


def use_goods(state: State, rules: Rules, slots: int) -> None:
    player, turn = state.players[state.to_move], state.turn
    goods = goods_in(rules, player, slots)
    turn.units, turn.discount = units_in(goods), discount_for(player, goods)
    turn.must_buy = is_mixed(goods)
    player.showing -= goods
    while slots:
        player.face_up ^= only(player.slots[lowest(slots)])
        slots = without_lowest(slots)
    state.phase = Phase.BUYING


def list_purchases(state: State, rules: Rules, moves: Moves) -> None:
    turn = state.turn
    means = state.players[state.to_move].cash if turn.pays_cash else turn.units
    offer_if(not turn.must_buy, moves, Move.BUY_NOTHING)
    for place in range(PLACES):
        if state.cards[place] != NONE:
            can_pay = price_of(state, rules, place, turn.discount) <= means
            offer_if(can_pay, moves, move_of(Move.BUY_CARD, place))


def buy_card(state: State, rules: Rules, place: int) -> None:
    player, turn, card = state.players[state.to_move], state.turn, state.cards[place]
    price = price_of(state, rules, place, turn.discount)
    if turn.pays_cash:
        player.cash -= price
    else:
        turn.units -= price
    state.cards[place] = NONE
    player.hand |= only(card)
    player.card_shares[rules.cards[card].share] += 1
    player.ledger.cards_bought += 1


def discard(state: State, rules: Rules, card: int) -> None:
    player = state.players[state.to_move]
    player.hand ^= only(card)
    player.card_shares[rules.cards[card].share] -= 1
    player.cash += rules.cards[card].crates + state.turn.premium
    if rules.cards[card].pile < PILES:
        state.discards |= only(card)


def merchant_steps(state: State, rules: Rules, card: int) -> int:
    """Those of a card. The tile's also depend on the action area."""
    company = rules.cards[card].mines_of
    mines = state.firms[company].mines if company < COMPANIES else 0
    return rules.cards[card].strength + mines // rules.mines_a_step


def steps_for_merchant(state: State, rules: Rules, card: int) -> int:
    others = state.players[state.to_move].face_up & rules.of_kind[Kind.MERCHANT] & ~only(card)
    return merchant_steps(state, rules, card) + (size(others) if card >= FIRST_TILE else 0)


def use_merchant(state: State, rules: Rules, card: int) -> None:
    player = state.players[state.to_move]
    gain_diamonds(rules, player, steps_for_merchant(state, rules, card))
    player.cash += rules.cards[card].pounds
    turn_down(player, rules, card)


def turn_down(player: Player, rules: Rules, card: int) -> None:
    """A merchant or a bookkeeper."""
    player.face_up ^= only(card)
    player.showing -= rules.cards[card].tally
