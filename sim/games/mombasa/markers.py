"""Placing a bonus marker: on the board, or on a space that a company track has unlocked."""

from sim.games.mombasa.cards import lowest_price
from sim.games.mombasa.rules import COMPANIES, TIERS, TILES, Ability, Kind, Rules
from sim.games.mombasa.state import (
    Move,
    Phase,
    Player,
    Space,
    State,
    count_in,
    first_of,
    gain_diamonds,
    pair,
    second_of,
)
from sim.kernel import Moves, move_of, offer_if
from sim.kernel.bits import includes, only


def is_free(state: State, space: int) -> bool:
    return not includes(state.blocked, space)


def list_spaces(state: State, rules: Rules, moves: Moves) -> None:
    player = state.players[state.to_move]
    may_lead = is_free(state, Space.FIRST_PLAYER) and not state.is_opening_turn
    offer_if(may_lead, moves, Move.FIRST_PLAYER_SPACE)
    if is_free(state, Space.BUYING) and player.cash >= rules.buying_fee:
        can_pay = player.cash >= rules.buying_fee + lowest_price(state, rules)
        offer_if(can_pay, moves, Move.BUYING_SPACE)
    offer_if(is_free(state, Space.DISCARD) and player.hand != 0, moves, Move.DISCARD_SPACE)
    for kind in range(Kind.BOOKKEEPER + rules.bookkeeper_majority):
        total = count_in(player.showing, kind)
        if total and is_free(state, Space.MAJORITY + kind) and total >= most(state, rules, kind):
            claim = Move.BOOKKEEPER_MAJORITY if kind == Kind.BOOKKEEPER else Move.MAJORITY
            for tier in range(TIERS):
                is_enough = total >= rules.tiers[kind][tier].needs
                offer_if(is_enough, moves, move_of(claim, pair(kind, tier)))
    for tile in range(TILES):
        can_pay = player.cash >= rules.bonus_tiles[tile].fee
        offer_if(
            can_pay & is_free(state, Space.TILE + tile), moves, move_of(Move.RESERVE_TILE, tile)
        )
    for company in range(COMPANIES):
        list_track_spaces(state, rules, moves, company)


def most(state: State, rules: Rules, kind: int) -> int:
    """The highest total that anyone shows."""
    total = 0
    for seat in range(rules.players):
        total = max(total, count_in(state.players[seat].showing, kind))
    return total


def track_space(company: int, level: int) -> int:
    return Space.TRACK + 2 * company + level - 1


def offer_of(level: int, option: int) -> int:
    """The first ledger space's option is its points, and the first lobby's the track left out."""
    return 2 * option + level - 1


def terms_of(detail: int) -> tuple[int, int, int]:
    """The company, level and option of a move to a track's space."""
    return first_of(detail), second_of(detail) % 2 + 1, second_of(detail) // 2


def discardable(rules: Rules, player: Player, level: int) -> int:
    return player.hand & rules.of_kind[Kind.COFFEE] if level == 2 else player.hand


def list_track_spaces(state: State, rules: Rules, moves: Moves, company: int) -> None:
    """A player may use only one of a track's two spaces in a round."""
    player, track = state.players[state.to_move], rules.tracks[state.firms[company].side]
    if track.ability < Ability.LEDGER or player.spaces >> track_space(company, 1) & 0b11:
        return
    for level in range(1, player.level[track.ability] + 1):
        if is_free(state, track_space(company, level)) and player.cash >= track.fee[level - 1]:
            options = only(0)
            if track.ability == Ability.LEDGER:
                options = only(2) | only(level)
            elif track.ability == Ability.LOBBY:
                options = only(company) if level == 2 else ~only(company)
            elif track.ability == Ability.RESALE and discardable(rules, player, level) == 0:
                options = 0
            for option in range(COMPANIES):
                move = move_of(Move.TRACK_SPACE, pair(company, offer_of(level, option)))
                offer_if(includes(options, option), moves, move)


def place_marker(state: State, rules: Rules, kind: int, detail: int) -> None:
    player, turn = state.players[state.to_move], state.turn
    if kind == Move.FIRST_PLAYER_SPACE:
        space = int(Space.FIRST_PLAYER)
        state.start_player, turn.points = state.to_move, rules.first_player_points
    elif kind == Move.BUYING_SPACE:
        space = Space.BUYING
        player.cash -= rules.buying_fee
        state.phase, turn.pays_cash, turn.must_buy = Phase.BUYING, True, True
    elif kind == Move.DISCARD_SPACE:
        space = Space.DISCARD
        state.phase, turn.may_discard = Phase.DISCARDING, player.hand
        turn.premium = rules.discard_premium
    elif kind == Move.RESERVE_TILE:
        space = Space.TILE + detail
        player.cash -= rules.bonus_tiles[detail].fee
    elif kind == Move.TRACK_SPACE:
        company, level, option = terms_of(detail)
        space = track_space(company, level)
        use_track_space(state, rules, company, level, option)
    else:
        space = Space.MAJORITY + first_of(detail)
        claim_majority(state, rules, first_of(detail), second_of(detail))
    state.blocked |= only(space)
    player.spaces |= only(space)
    player.markers_placed += 1


def claim_majority(state: State, rules: Rules, kind: int, number: int) -> None:
    """The cards stay face up."""
    player, turn, tier = state.players[state.to_move], state.turn, rules.tiers[kind][number]
    player.cash += tier.pounds
    gain_diamonds(rules, player, tier.diamonds)
    turn.points, turn.removals = tier.points, tier.posts
    if tier.steps:
        turn.steps[tier.company] = tier.steps
    player.ledger.bookkeeper_majorities[number] += kind == Kind.BOOKKEEPER


def ledger_diamonds(level: int, points: int) -> int:
    return 2 + level - points


def resale_premium(rules: Rules, level: int) -> int:
    return rules.coffee_premium if level == 2 else rules.resale_premium


def use_track_space(state: State, rules: Rules, company: int, level: int, option: int) -> None:
    player, turn = state.players[state.to_move], state.turn
    track = rules.tracks[state.firms[company].side]
    player.cash -= track.fee[level - 1]
    if track.ability == Ability.LEDGER:
        turn.points = option
        gain_diamonds(rules, player, ledger_diamonds(level, option))
    elif track.ability == Ability.MARKET:
        gain_diamonds(rules, player, level)
        state.phase, turn.pays_cash, turn.discount = Phase.BUYING, True, level - 1
    elif track.ability == Ability.RESALE:
        state.phase, turn.may_discard = Phase.DISCARDING, discardable(rules, player, level)
        turn.premium = resale_premium(rules, level)
    else:
        for other in range(COMPANIES):
            if other != company and other != option:
                turn.steps[other] = rules.lobby_steps
