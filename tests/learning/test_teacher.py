"""What a network learns from `mcts`."""

from pathlib import Path

import pytest

from sim.config.bots import players_of
from sim.config.experiment import experiment_of, rules_of
from sim.engine.match import Match
from sim.learning import selection, trainer
from sim.learning.model import Method
from sim.learning.weights import Weights
from sim.plugins.registry import find_game

pytestmark = pytest.mark.xdist_group("learning")


@pytest.fixture(autouse=True)
def searching_at_once(monkeypatch):
    monkeypatch.setattr(trainer, "SEARCH_WORK", 0)


def trainer_of(jobs=1, **rules):
    game = find_game(Path(__file__).with_name("boxes.py"))
    experiment = experiment_of(game, bots="learned", rules=rules)
    (learner,) = players_of(game, experiment.bots)
    return trainer.Trainer(Match(game, rules_of(game, experiment), [learner]), learner, jobs=jobs)


def wins_against_default(pupil, copies):
    player = pupil.player(Weights(tuple(copies)))
    return selection.results(pupil, 100, player, [pupil.learner.base], 60, 2).mean()


def test_the_search_teaches_a_move_that_training_never_plays(monkeypatch):
    follow_schedule = trainer.follow_schedule

    def never_exploring(schedule, model, *others):
        follow_schedule(schedule, model, *others)
        schedule.slips, model.trust = 0, 1000

    monkeypatch.setattr(trainer, "follow_schedule", never_exploring)
    pupil, wins = trainer_of(), {}
    for method in (Method.VALUE, Method.SEARCH):
        copies = (pupil.trained(pupil.fresh(method, key), key, 10**8, 0, 1) for key in range(3))
        wins[method] = wins_against_default(pupil, copies)
    assert wins[Method.VALUE] < wins[Method.SEARCH] == 1


def test_it_is_tried_unasked_and_repeats_on_any_number_of_cores(monkeypatch):
    """The game outlasts the search's horizon, so the network's own estimates are in play."""
    ranked, entrants = selection.ranked, []

    def noting(pupil, copies, work):
        entrants.append({copy.settings.method: Weights((copy,)).digest for copy in copies})
        return ranked(pupil, copies, work)

    monkeypatch.setattr(selection, "ranked", noting)
    for jobs in (1, 3):
        pupil = trainer_of(jobs, talk=20)
        copies = selection.corrections(pupil, 1, 8 * 10**8)
    assert set(entrants[0]) == {Method.BRANCHES, Method.VALUE, Method.SEARCH}
    assert entrants[0] == entrants[1]
    assert wins_against_default(pupil, copies) > 0.9


def test_longer_training_tries_it_and_moves_every_copy_to_the_winner(monkeypatch):
    def search_first(pupil, copies, work):
        return sorted(copies, key=lambda copy: copy.settings.method != Method.SEARCH)

    monkeypatch.setattr(selection, "ranked", search_first)
    pupil = trainer_of()
    held = Weights((pupil.trained(pupil.fresh(Method.VALUE, 1), 1, 10**7, 0, 1),) * 3)
    later = selection.reconsidered(pupil, held, 1, 2 * 10**8)
    assert [copy.settings.method for copy in later.copies] == [Method.SEARCH] * 3
