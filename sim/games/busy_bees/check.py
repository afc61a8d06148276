"""What Busy Bees conserves. The checked build asks after every move."""

from sim.games.busy_bees.hives import PARTS, SPACES, Hive, is_complete, spaces_in, spot_of
from sim.games.busy_bees.meadow import BEES, SQUARES, WHOLE_MEADOW, Meadow, planted
from sim.games.busy_bees.rules import FLOWERS, Rules
from sim.games.busy_bees.state import SEATS, Phase, State
from sim.kernel import GAME_OVER
from sim.kernel.bits import includes, only, size


def check(state: State, rules: Rules) -> None:
    check_meadow(state.meadow)
    is_over, phase = state.to_move == GAME_OVER, state.phase
    in_hand = phase == Phase.PLACING or phase == Phase.PUTTING_BACK or phase == Phase.SOWING
    flowers, complete = size(planted(state.meadow)) + (in_hand and not is_over), 0
    for seat in range(SEATS):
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
    flowers = 0
    for part in range(PARTS):
        filled = 0
        for flower in range(FLOWERS):
            spot = spot_of(part, flower)
            filled += hive.copies[spot]
            assert includes(hive.held, spot) == (hive.copies[spot] != 0), "a hive is miscounted"
        assert filled == hive.filled[part] <= spaces_in(part), "a part of a hive is overfull"
        has_room = includes(hive.room, spot_of(part, 0))
        assert has_room == (filled < spaces_in(part)), "a hive's open spaces are miscounted"
        flowers += filled
    assert hive.right <= flowers == hive.size, "a hive is miscounted"
    assert is_complete(hive) == (hive.right == SPACES), "a hive's progress is out of date"
