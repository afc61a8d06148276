"""What Busy Bees conserves. The checked build asks after every move."""

from sim.games.busy_bees.hives import PARTS, SPACES, SPOTS, Hive, spaces_in, spots_in
from sim.games.busy_bees.meadow import BEES, SQUARES, WHOLE_MEADOW, Meadow, planted
from sim.games.busy_bees.rules import FLOWERS, Rules
from sim.games.busy_bees.state import Phase, State
from sim.kernel import GAME_OVER, total
from sim.kernel.bits import only, size


def check(state: State, rules: Rules) -> None:
    check_meadow(state.meadow)
    is_over, phase = state.to_move == GAME_OVER, state.phase
    in_hand = phase == Phase.PLACING or phase == Phase.PUTTING_BACK or phase == Phase.SOWING
    flowers, complete = size(planted(state.meadow)) + (in_hand and not is_over), 0
    for seat in range(rules.players):
        player = state.players[seat]
        check_hive(player.hive)
        flowers += player.hive.size
        complete += player.hive.right == SPACES
        assert 0 <= player.wild_battles <= rules.wild_battles[seat], "Wild Battles are miscounted"
    assert flowers == rules.flowers, "flowers came or went"
    if is_over or phase != Phase.PUTTING_BACK:
        assert complete == is_over, "the game must end when one hive is complete, and only then"


def check_meadow(meadow: Meadow) -> None:
    covered, things = meadow.open | planted(meadow), size(meadow.open) + BEES
    for flower in range(FLOWERS):
        things += size(meadow.flowers[flower])
    for bee in range(BEES):
        covered |= only(meadow.bee[bee])
    assert covered == WHOLE_MEADOW and things == SQUARES, "a square must hold one thing, or be open"


def check_hive(hive: Hive) -> None:
    held, room = 0, 0
    for spot in range(SPOTS):
        held |= (hive.copies[spot] != 0) << spot
    for part in range(PARTS):
        room |= spots_in(part) * (hive.filled[part] != spaces_in(part))
    assert held == hive.held and room == hive.room, "a hive's spots are out of date"
    assert hive.size == total(hive.copies) == total(hive.filled), "a hive is miscounted"
    assert hive.right <= hive.size <= SPACES, "a hive is overfull"
