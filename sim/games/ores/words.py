"""Moves and positions, as a player would say them."""

from collections.abc import Iterable

from sim.games.ores.building import may_found_mine, mine_price
from sim.games.ores.rules import ORES, Ability, Holds, Length, Level, Rules
from sim.games.ores.state import (
    EVERY_ORE,
    TENTHS,
    Move,
    Phase,
    Player,
    State,
    blocks_of,
    card_in,
    cards_in,
    is_purchase,
    room_for_cards,
    stack_on,
    worth_of,
)
from sim.kernel import GAME_OVER, detail_of, kind_of
from sim.kernel.bits import includes

STRENGTHS = "+{}%", "-{}%", "removes {}", "for {}", "blocks {}"  # By ability.


def tell_move(state: State, rules: Rules, move: int) -> str:
    if state.phase == Phase.SELLING:
        return tell_sale(state, move)
    if is_purchase(move):
        ability, level, count = cards_in(move)
        price = count * rules.levels[level].price
        return f"buys {count} {card_name(rules, ability, level)} for {price:,}"
    match kind_of(move):
        case Move.PLACE_MINE:
            return f"places a mine at {site(rules, detail_of(move))}"
        case Move.FOUND_MINE if state.go.multiplier == 0:
            return f"rolls for a mine at {site(rules, detail_of(move))}"
        case Move.FOUND_MINE:
            place = detail_of(move)
            return f"founds a mine at {site(rules, place)} for {mine_price(state, rules, place):,}"
        case Move.BUILD_ROAD:
            road = rules.roads[detail_of(move)]
            cost = "" if state.phase == Phase.PLACING else f" for {road.price:,}"
            return f"lays the {Length(road.length).name.lower()} road {road.name}{cost}"
        case Move.DONE if state.phase == Phase.BUYING and is_quoted(state):
            return f"leaves a mine at ×{state.go.multiplier}"
        case Move.DONE:
            return "is done"
        case Move.PASS:
            return "passes"
    ability, level, _, is_run = card_in(move)
    others = state.players[state.to_move].hand[ability][level] - 1
    return tell_card(state, rules, move) + (f" and {others} more, one a go" if is_run else "")


def tell_in_public(state: State, rules: Rules, move: int) -> str:
    if is_purchase(move):
        _, level, count = cards_in(move)
        cards = f"{count} {Level(level).name.lower()} card{'s' * (count > 1)}"
        return f"buys {cards} for {count * rules.levels[level].price:,}"
    if Move.EQUIP <= kind_of(move) <= Move.DEFEND:
        return tell_card(state, rules, move)
    return tell_move(state, rules, move)


def tell_sale(state: State, move: int) -> str:
    stock, ore = state.players[state.to_move].ore, state.go.ore
    if move == Move.HOLD:
        return f"keeps {ore_name(ore, stock[ore])}"
    if kind_of(move) == Move.SELL_PART:
        sold = {ore: float(detail_of(move))}
    else:
        stop = ORES if detail_of(move) == EVERY_ORE else ore + 1
        sold = {each: stock[each] for each in range(ore, stop) if stock[each]}
    earnings = sum(worth_of(state, *lot) for lot in sold.items())
    return f"sells {' and '.join(ore_name(*lot) for lot in sold.items())} for {amount(earnings)}"


def tell_card(state: State, rules: Rules, use: int) -> str:
    ability, level, index, _ = card_in(use)
    words, mine = f"plays {card_name(rules, ability, level)}", state.mines[index]
    if ability == Ability.DEFENCE:
        return words
    if ability == Ability.EQUIPMENT:
        return f"{words} on {rules.places[mine.place].name}"
    blocked = ": blocked" if blocks_of(state.players[mine.owner], rules) else ""
    return f"{words} on seat {mine.owner + 1}'s {rules.places[mine.place].name}{blocked}"


def tell_state(state: State, rules: Rules) -> str:
    """The whole position, hands included."""
    mined = [f"{ore_name(ore)} {state.price[ore]}" for ore in range(ORES) if state.mines_of[ore]]
    lines = [f"Prices: {joined(mined, 'all')}" + ("" if mined else f" {rules.starting_price}")]
    if state.to_move != GAME_OVER:
        lines.insert(0, f"Turn {state.round} of {rules.turns}: {tell_phase(state, rules)}")
    if sites := [n for n in range(rules.places_count) if includes(state.open_sites, n)]:
        lines.append(f"Open sites: {joined(rules.places[n].name for n in sites)}")
    if scarce := tell_scarce_cards(state, rules):
        lines.append(f"Running out: {scarce}")
    for seat in range(rules.players):
        lines += tell_player(state, rules, seat)
    return "\n".join(lines)


def tell_phase(state: State, rules: Rules) -> str:
    if state.phase == Phase.PLACING:
        return f"placing the free mine, and {state.go.free_road} lengths of free road"
    if state.phase == Phase.BUYING:
        quote = f", and a mine at ×{state.go.multiplier}" if is_quoted(state) else ""
        return f"buying up to {room_for_cards(state, rules)} cards{quote}"
    if state.phase == Phase.SELLING:
        return "selling"
    again = "all will be asked again" if state.card_was_played else "it ends if all pass"
    passed = [str(seat + 1) for seat in range(rules.players) if state.players[seat].has_passed]
    return f"using cards; {again}. Seats that have passed: {joined(passed, 'none')}"


def tell_scarce_cards(state: State, rules: Rules) -> str:
    """Those of which the supply has less than one turn's buying."""
    return joined(
        f"{n} {level.name} {ability.name}".lower()
        for level in Level
        for ability in Ability
        if (n := state.supply[ability][level]) < min(rules.cards_a_turn, rules.copies)
    )


def tell_player(state: State, rules: Rules, seat: int) -> list[str]:
    player = state.players[seat]
    stock = (ore_name(ore, tenths) for ore, tenths in enumerate(player.ore) if tenths)
    own = [n for n in range(state.mine_count) if state.mines[n].owner == seat]
    blocks = f"; defences block {n}" if (n := blocks_of(player, rules)) else ""
    lines = [f"Seat {seat + 1}: {amount(player.money)}; {joined(stock, 'no ore')}{blocks}"]
    if own:
        lines.append(f"  Mines: {joined(tell_mine(state, rules, index) for index in own)}")
    if player.roads and (state.open_sites or player.sites & ~player.linked):
        roads = (r.name for n, r in enumerate(rules.roads) if includes(player.roads, n))
        lines.append(f"  Roads: {joined(roads)}")
    return lines + ([tell_hand(player)] if player.hand_size else [])


def tell_mine(state: State, rules: Rules, index: int) -> str:
    mine = state.mines[index]
    words = f"{rules.places[mine.place].name} gives {amount(mine.output / TENTHS)}"
    if stack_on(mine):
        words += f" with {stack_on(mine)} equipment"
    if mine.stalled:
        words += f" (stalled for {mine.stalled})"
    if not includes(state.players[mine.owner].linked, mine.place):
        words += f" ({amount(mine.stranded / TENTHS)} waiting for a road)"
    return words


def tell_hand(player: Player) -> str:
    held = (f"{n} {level.name.lower()}" for level in Level if (n := player.held[level]))
    cards = (
        f"{n} {level.name} {ability.name}".lower()
        for level in Level
        for ability in Ability
        if (n := player.hand[ability][level])
    )
    return f"  Cards: {joined(held)}; they are {joined(cards)}"


def is_quoted(state: State) -> bool:
    return may_found_mine(state) and state.go.multiplier > 0


def card_name(rules: Rules, ability: int, level: int) -> str:
    strength = STRENGTHS[ability].format(rules.cards[ability].strength[level])
    return f"{Level(level).name} {Ability(ability).name} ({strength})".lower()


def site(rules: Rules, place: int) -> str:
    return f"{rules.places[place].name} ({rules.places[place].route_price} of road from a town)"


def ore_name(ore: int, tenths: float | None = None) -> str:
    name = Holds(ore).name.lower()
    return name if tenths is None else f"{amount(tenths / TENTHS)} {name}"


def amount(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0") if number < 1e12 else f"{number:.3g}"


def joined(words: Iterable[str], none: str = "") -> str:
    return ", ".join(words) or none
