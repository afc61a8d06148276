"""The companies: their tracks, their bases and their posts on the map."""

from sim.games.mombasa.rules import COLUMNS, COMPANIES, POSTS_A_COLUMN, Kind, Rules
from sim.games.mombasa.state import (
    Firm,
    Move,
    Phase,
    State,
    count_in,
    gain_diamonds,
    pair,
    tally_for,
)
from sim.kernel import Moves, move_of, offer, offer_if
from sim.kernel.bits import includes, lowest, only, without_lowest


def found_company(state: State, rules: Rules, company: int, side: int) -> None:
    firm = state.firms[company]
    firm.side, firm.in_base = side, COLUMNS * POSTS_A_COLUMN
    for column in range(COLUMNS):
        firm.posts[column] = POSTS_A_COLUMN
    find_borders(firm, rules, company)


def list_advances(state: State, moves: Moves) -> None:
    for company in range(COMPANIES):
        for steps in range(1, state.turn.units + 1):
            offer(moves, move_of(Move.ADVANCE, pair(company, steps)))


def toll_ahead(state: State, rules: Rules, company: int) -> int:
    track, at = rules.tracks[state.firms[company].side], state.players[state.to_move].steps[company]
    return track.tolls[min(at + 1, track.length)] - track.tolls[at]


def take_steps(state: State, rules: Rules) -> bool:
    """As far as the tolls. Says whether the player then stands at one that they could pay."""
    player, turn, is_stopped = state.players[state.to_move], state.turn, False
    for company in range(COMPANIES):
        if turn.steps[company]:
            at, track = player.steps[company], rules.tracks[state.firms[company].side]
            step_on(state, rules, company, min(turn.steps[company], track.free_until[at] - at))
            is_stopped |= turn.steps[company] > 0
    if is_stopped:
        for company in range(COMPANIES):
            if turn.steps[company] and 0 < toll_ahead(state, rules, company) <= player.cash:
                turn.company = company
                return True
        for company in range(COMPANIES):
            turn.steps[company] = 0
    return False


def pay_toll(state: State, rules: Rules) -> None:
    toll = toll_ahead(state, rules, state.turn.company)
    state.players[state.to_move].cash -= toll
    step_on(state, rules, state.turn.company, 1)


def step_on(state: State, rules: Rules, company: int, steps: int) -> None:
    """A special space pays whoever reaches it, and again all who were there before."""
    player, track = state.players[state.to_move], rules.tracks[state.firms[company].side]
    before = track.levels.value[player.steps[company]]
    player.steps[company] += steps
    state.turn.steps[company] -= steps
    for level in range(before, track.levels.value[player.steps[company]]):
        for seat in range(rules.players):
            if state.players[seat].steps[company] >= track.special_at[level]:
                state.players[seat].cash += track.special[level]


def coins_shown(rules: Rules, company: int, column: int, posts: int, cleared: int) -> int:
    """In a column of a base. Posts stand at the back, but not on a last space once it is clear."""
    base = rules.bases[company * COLUMNS + column]
    return base.shown[POSTS_A_COLUMN - cleared - posts] + cleared * base.coins[POSTS_A_COLUMN - 1]


def change_in_value(state: State, rules: Rules, company: int, column: int, posts: int) -> int:
    """If the column had so many posts more."""
    now, cleared = state.firms[company].posts[column], state.firms[company].cleared[column]
    before = coins_shown(rules, company, column, now, cleared)
    return coins_shown(rules, company, column, now + posts, cleared) - before


def change_base(state: State, rules: Rules, company: int, column: int, posts: int) -> None:
    firm = state.firms[company]
    firm.value += change_in_value(state, rules, company, column, posts)
    firm.posts[column] += posts
    firm.in_base += posts
    if firm.posts[column] == 0:
        firm.cleared[column] = 1


def list_posts(state: State, moves: Moves, kind: int, company: int) -> None:
    for column in range(COLUMNS):
        has_post = state.firms[company].posts[column] > 0
        offer_if(has_post, moves, move_of(kind, pair(company, column)))


def has_room(firm: Firm, column: int) -> bool:
    return firm.posts[column] + firm.cleared[column] < POSTS_A_COLUMN


def find_return(state: State) -> bool:
    """Says whether an ousted post is to go back to its base. With no room, it leaves the game."""
    for company in range(COMPANIES):
        if state.turn.ousted[company]:
            firm = state.firms[company]
            if has_room(firm, 0) or has_room(firm, 1) or has_room(firm, 2):
                state.turn.company = company
                return True
            firm.removed += state.turn.ousted[company]
            state.turn.ousted[company] = 0
    return False


def list_returns(state: State, moves: Moves) -> None:
    company = state.turn.company
    for column in range(COLUMNS):
        move = move_of(Move.RETURN_POST, pair(company, column))
        offer_if(has_room(state.firms[company], column), moves, move)


def posts_in_bases(state: State) -> int:
    posts = 0
    for company in range(COMPANIES):
        posts += state.firms[company].in_base
    return posts


def expand(state: State, rules: Rules, company: int) -> None:
    player, turn = state.players[state.to_move], state.turn
    turn.company, turn.expansion = company, count_in(player.showing, Kind.EXPANSION)
    player.face_up &= ~rules.of_kind[Kind.EXPANSION]
    player.showing -= tally_for(Kind.EXPANSION, turn.expansion)
    state.phase = Phase.EXPANDING


def cost_to_enter(region: int, single: int, occupied: int) -> int:
    return 2 - (single >> region & 1) + (occupied >> region & 1)


def within_reach(single: int, double: int, occupied: int, points: int) -> int:
    """The regions over these borders that cost no more than so many points."""
    if points >= 3:
        return single | double
    if points == 2:
        return single | double & ~occupied
    return single & ~occupied if points == 1 else 0


def list_regions(state: State, moves: Moves) -> None:
    firm, points = state.firms[state.turn.company], state.turn.expansion
    regions = within_reach(firm.borders.single, firm.borders.double, state.occupied, points)
    regions &= ~firm.regions
    offer(moves, Move.STOP_EXPANDING)
    while regions:
        offer(moves, move_of(Move.ENTER_REGION, lowest(regions)))
        regions = without_lowest(regions)


def enter_region(state: State, rules: Rules, number: int) -> None:
    player, turn, region = state.players[state.to_move], state.turn, rules.regions[number]
    firm = state.firms[turn.company]
    turn.expansion -= cost_to_enter(number, firm.borders.single, state.occupied)
    for company in range(COMPANIES):
        rival = state.firms[company]
        if includes(rival.regions, number):
            rival.regions ^= only(number)
            rival.mines -= region.mines
            find_borders(rival, rules, company)
            turn.ousted[company] += 1
    state.occupied |= only(number)
    firm.regions |= only(number)
    firm.mines += region.mines
    firm.borders.single |= rules.region_borders[number].single
    firm.borders.double |= rules.region_borders[number].double
    player.cash += region.pounds
    gain_diamonds(rules, player, region.diamonds)
    turn.steps[turn.company] += region.steps
    turn.points += region.points
    state.phase = Phase.SENDING


def find_borders(firm: Firm, rules: Rules, company: int) -> None:
    single, double = rules.base_borders[company].single, rules.base_borders[company].double
    regions = firm.regions
    while regions:
        single |= rules.region_borders[lowest(regions)].single
        double |= rules.region_borders[lowest(regions)].double
        regions = without_lowest(regions)
    firm.borders.single, firm.borders.double = single, double


def move_post(state: State, rules: Rules, kind: int, company: int, column: int) -> None:
    """Out of a base to the region just entered, back to it, or out of the game."""
    turn, firm = state.turn, state.firms[company]
    change_base(state, rules, company, column, 1 if kind == Move.RETURN_POST else -1)
    if kind == Move.RETURN_POST:
        turn.ousted[company] -= 1
    elif kind == Move.REMOVE_POST:
        turn.removals -= 1
        firm.removed += 1
    elif turn.expansion > 0 and firm.in_base > 0:
        state.phase = Phase.EXPANDING
