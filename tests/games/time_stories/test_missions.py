"""The beacon, the generated missions, and what the team may know of them."""

import re

import numpy as np
import pytest
from games.time_stories.table import CLUE, LIFE, TOKEN, B, C, D, E, F, Table, card, go
from support import Position, near, player, rules_for

from sim.engine.narration import as_seen
from sim.games.time_stories import GAME
from sim.games.time_stories.rules import Sort
from sim.games.time_stories.state import GOAL, Move, Phase
from sim.kernel import GAME_OVER, InputError, Rng
from sim.kernel.chance import start
from sim.records.operations import copy_record, new, same

MIXED = [
    card("detour"),
    card("find", TOKEN + 1),
    card("nothing", seal=TOKEN),
    card("delay", mark="compulsory"),
    card("nothing", mark="fleeting"),
    card("nothing", seal=TOKEN + 1),
]


@pytest.mark.parametrize(
    ("rules", "runs"),
    [({}, [3]), ({"beacon_works_later": True}, [3, 4, 5]), ({"beacons": 0}, [])],
)
def test_a_beacon_works_only_in_the_third_run(rules, runs):
    table = Table(rules=rules)
    assert [run for run in range(1, 6) if Move.BEACON in table.go_to_run(run).moves()] == runs


def test_each_beacon_works_once_and_only_before_entering():
    table = Table(rules={"beacons": 2}).go_to_run(3)
    table.play(Move.BEACON)
    assert table.moves() == [Move.ENTER, Move.PASS_BY]
    table.travel(1)
    assert Move.BEACON not in table.enter(B, B, B, B).moves()
    table.travel(2)
    table.play(Move.BEACON)
    table.travel(0)
    assert Move.BEACON not in table.moves()


@pytest.mark.parametrize(
    ("rules", "shown"),
    [
        ({}, [B, C]),
        ({"beacon_shows_sealed": True}, [B, C, D]),
        ({"beacon_shows_marked": True}, [B, C, E, F]),
    ],
)
def test_a_beacon_shows_the_unrestricted_cards_for_free_and_triggers_nothing(rules, shown):
    table = Table(rules=rules).go_to_run(3)
    table.lay(1, MIXED)
    table.give(TOKEN)
    table.travel(1, roll=2)
    table.play(Move.BEACON)
    assert (table.known(1), table.state.time, table.life()) == (shown, 28, LIFE)
    assert not table.holds(TOKEN + 1)
    assert table.moves() == [Move.ENTER]  # The compulsory card still compels.


def test_if_a_beacon_binds_the_team_must_enter_after_it():
    table = Table(rules={"beacon_binds": True}).go_to_run(3)
    assert table.moves() == [Move.ENTER, Move.PASS_BY, Move.BEACON]
    table.play(Move.BEACON)
    assert table.moves() == [Move.ENTER]


def test_a_clue_that_a_beacon_shows_is_read():
    table = Table(card("find", CLUE), card("nothing", seal=CLUE)).go_to_run(3)
    table.play(Move.BEACON)
    assert table.enter().details(Move.PLACE) == [B, C]


def played(seed, until, **rules):
    position, (bot, knobs, *_) = Position(GAME, 4, rules, seed), player(GAME, "default")
    state, rules = position.state, position.rules
    while state.to_move != GAME_OVER and not until(state):
        position.play(bot.choose(state, rules, position.listed(), knobs[0], None))
    return position


def test_run_3_branches_from_the_same_state_whatever_the_beacons_and_the_later_dice():
    arms = {"beacons": 0}, {"beacons": 4}, {"dice_sequence": 1}
    without, with_four, redone = (played(0, lambda s: s.round == 3, **arm) for arm in arms)
    assert without.state.round == 3
    assert same(without.state, with_four.state) and same(without.luck, with_four.luck)
    assert same(without.state, redone.state) and not same(without.luck, redone.luck)


def redealt(position, seed, state=None):
    world, rng = new(GAME.state)[0], new(Rng)[0]
    copy_record(world, position.state if state is None else state)
    start(rng, np.uint64(seed))
    GAME.redeal(world, position.rules, 0, rng)
    return world


@pytest.fixture(scope="module")
def midway():
    """In run 2, with cards read, forgotten and never seen, and twenty redeals of it."""
    position = played(1, lambda state: state.round == 2 and state.time < 20, recall=0.6)
    return position, [redealt(position, seed) for seed in range(20)]


def test_a_redeal_keeps_what_is_known_and_draws_all_else_afresh(midway):
    position, worlds = midway
    state, kinds = position.state, set()
    for index, place in enumerate(state.places[: state.mission.locations]):
        copies = [world.places[index] for world in worlds]
        backs = {(p.laid, p.compulsory, p.fleeting, *p.cards["seal"]) for p in [place, *copies]}
        is_seen = bool(state.notes.seen >> index & 1)
        assert (len(backs) == 1) == is_seen
        for at in range(int(place.laid).bit_count()):
            faces = {own.cards[at].tobytes() for own in [place, *copies]}
            is_known = bool(place.known >> at & 1)
            assert (len(faces) == 1) == is_known
            kinds.add((is_seen, is_known))
    assert len(kinds) == 3
    assert len({world.mission.red for world in worlds}) > 1
    for world in worlds:
        GAME.check(world, position.rules)


def test_a_redeal_owes_nothing_to_the_hidden_truth(midway):
    position, worlds = midway
    assert same(redealt(position, 0, worlds[1]), worlds[0])


def test_a_person_is_shown_the_known_cards_and_no_others(midway):
    position, worlds = midway
    told = GAME.tell_state(position.state, position.rules)
    seen = as_seen(worlds, lambda world: GAME.tell_state(world, position.rules))
    assert re.sub(r"\[.*?\]", "", seen) == re.sub(r"\[.*?\]", "", told)
    assert re.search(r"\[\w", told)
    assert not re.search(r"\w", "".join(re.findall(r"\[.*?\]", seen)))


def test_different_moves_read_differently():
    table = Table("guard", "nothing", "nothing").enter(B, B, C, C)
    table.play(Move.SPEND)
    words = {GAME.tell_move(table.state, table.rules, move) for move in table.moves()}
    assert len(words) == len(table.moves()) == 2 + 2 + 3
    table.play(go(Move.MOVE, D))
    assert GAME.tell_outcome(table.state, table.rules, go(Move.MOVE, D)) == "D is nothing"
    assert table.state.phase == Phase.ACTING


@pytest.fixture(scope="module")
def deals():
    return [Position(GAME, 4, seed=seed) for seed in range(30)]


def test_a_mission_has_the_declared_shape_and_needs_each_of_its_steps(deals):
    for mission in (deal.state.mission for deal in deals):
        assert 12 <= mission.locations <= 16 and mission.open_at_start in (0b1111, 0b11111)
        assert int(mission.red).bit_count() <= 2 and 1 <= int(mission.logos).bit_count() <= 3
        needed, ahead = set(), [GOAL]
        while ahead:
            needs = mission.needs[ahead.pop()] & ~mission.open_at_start
            ahead += [key for key in range(CLUE) if needs >> key & 1 and key not in needed]
            needed.update(ahead)
        assert 5 <= len(needed) == mission.steps <= 8
        assert 19.5 <= mission.route <= 25.5


def test_cards_come_in_the_declared_shares(deals):
    places = [place for deal in deals for place in deal.state.places]
    cards = np.concatenate([place.cards[: int(place.laid).bit_count()] for place in places])
    sorts = np.bincount(deals[0].rules.cards["sort"][cards["face"]]) / len(cards)
    assert near(sorts[Sort.FIND] + sorts[Sort.AID], 0.25, len(cards))
    assert near(sorts[Sort.TEST] + sorts[Sort.FINAL], 0.3, len(cards))
    assert near(sorts[Sort.TRAP], 0.2, len(cards))
    assert near((cards["seal"] > 0).mean(), 0.2, len(cards))


def test_a_tests_effort_is_the_mean_time_that_four_average_hosts_need():
    """Eight dice all miss once in 256 times, and give just one hit 8 * (1/3) / 128 of the time."""
    rules = rules_for(GAME, 4)[0]
    miss, one_hit = 1 / 256, 8 / 3 / 128
    chat = rules.cards[rules.cards["name"].tolist().index("chat")]
    assert chat.effort == pytest.approx((1 + one_hit / (1 - miss)) / (1 - miss), abs=1e-3)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"fewest_steps": 9}, "fewest_steps is 9, and cannot be more than most_steps"),
        ({"trap_share": 0.5}, "add up to more than 1"),
        ({"cards.guard.normal": 0, "cards.guard.skulls": 0}, '"guard" is a test'),
        ({"cards.beast.clocks": 1}, '"beast" has more than 3 stacks'),
        ({"cards.find.normal": 1}, '"find" has shields'),
        ({"cards.nothing.fails": True}, '"nothing" ends the run'),
        ({"cards.nothing.copies": 0}, "sort empty have 0 copies"),
        ({"shortest_route": 50, "longest_route": 60}, "far from shortest_route"),
        ({"fewest_steps": 20, "most_steps": 20}, "only 12 plan cards and tokens"),
        ({f"action_die.{s}.hits": 0 for s in ("two_hits", "first_hit", "second_hit")}, "a hit"),
    ],
)
def test_rules_that_make_no_mission_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        rules_for(GAME, 4, rules)
