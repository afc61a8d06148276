"""The full check of `playtest verify`, and the quick one before a plug-in's first run."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sim.kernel import cache
from sim.kernel.declarations import declared
from sim.kernel.errors import GameFault, InputError
from sim.kernel.linking import code_hash, members_hash
from sim.kernel.origins import is_shipped
from sim.kernel.players import searches
from sim.kernel.records import layout
from sim.runs.catalog import DEFAULT, Kit, is_shipped_game
from sim.runs.experiment import bot_choice, experiment_of, rules_of
from sim.runs.hearing import Listener
from sim.runs.knobs import ROLLOUT
from sim.runs.manifest import BotChoice, Experiment
from sim.runs.verifying.parent import CannotSend, Failed, Passed, carry_out
from sim.runs.verifying.trials import Plan

RANDOM = "random"
QUICK_MOVES, FULL_MOVES = 200, 600  # That are examined closely, in each trial.
passed: set[str] = set()  # Also noted in the cache, where that can be written.


def full_check(kit: Kit, of_game: bool, of_bots: Sequence[str], listener: Listener) -> Passed:
    """At every size of table; and compiled, under every choice of every switch too."""
    rivals = [RANDOM, *[DEFAULT] * (not searches(kit.bots[DEFAULT]))]
    bots, counts = (
        list(dict.fromkeys([*of_bots, *rivals])),
        range(kit.players[0], kit.players[1] + 1),
    )
    trials = [experiment_of(kit, bots=[name, RANDOM], seating="orders") for name in of_bots]
    tables = [experiment_of(kit, bots=bots, seating="mixes", players=n) for n in counts]
    others = [experiment_of(kit, bots=bots, seating="mixes", rules=own) for own in readings(kit)]
    plan = Plan([*trials, *tables], [*tables, *others], of_game, of_bots, FULL_MOVES)
    try:
        return carry_out(kit, plan, listener.compiling)
    except Failed as failure:
        changes = dict(enumerate(readings(kit), len(trials) + 2 * len(tables)))
        for name, value in changes.get(failure.trial, {}).items():
            shown_by = f"{failure.mistake.shown_by[:-1]}, with {name}={value}."
            raise Failed(failure.mistake._replace(shown_by=shown_by)) from None
        raise


def readings(kit: Kit) -> Iterator[dict[str, Any]]:
    """Each other choice of each switch, where the game allows it."""
    for name, rule in declared(kit.rules).items():
        choices = [c for c, value in rule.choices.items() if value != rule.default]
        for choice in [not rule.default] if rule.kind is bool else choices:
            with suppress(InputError):
                rules_of(kit, experiment_of(kit, rules={name: choice}))
                yield {name: choice}


def quick_check(kit: Kit, experiment: Experiment, listener: Listener) -> None:
    """Once for each version of a user's code. It starts with the experiment's own first games."""
    quick = [without_search(kit, bot) for bot in experiment.bots]
    names = dict.fromkeys(bot.name for bot in quick)
    of_bots = [name for name in names if not is_shipped(kit.bots[name].choose)]
    of_game = not is_shipped_game(kit)
    if not of_game and not of_bots:
        return
    key = key_of(kit, of_bots)
    if key in passed or cache.read(key):
        return
    listener.say(f"Checking {', '.join([*[kit.name] * of_game, *of_bots])}, new or edited.")
    trials = [experiment.model_copy(update={"bots": quick})]
    for name in [*of_bots, *[RANDOM] * of_game]:
        trials.append(experiment_of(kit, bots=[name, RANDOM], players=experiment.players))
    try:
        carry_out(kit, Plan(trials, [], of_game, of_bots, QUICK_MOVES))
    except CannotSend as refusal:
        listener.say(f"Not checked: {refusal.mistake.what}. {refusal.mistake.cure}")
    except Failed as failure:
        if failure.trial == 0 and quick == experiment.bots:
            fault = GameFault(str(failure))
            fault.number = failure.number
            raise fault from None
        raise
    else:
        with cache.lock(key):
            cache.write(key, b"passed")
    passed.add(key)


def without_search(kit: Kit, bot: BotChoice) -> BotChoice:
    return bot_choice(kit, str(bot.knobs[ROLLOUT])) if searches(kit.bots[bot.name]) else bot


def key_of(kit: Kit, bots: Sequence[str]) -> str:
    parts = [part for part in vars(kit).values() if hasattr(part, "__code__")]
    code = [code_hash(own, {}) for own in [*parts, *(kit.bots[name].choose for name in bots)]]
    records = kit.state, kit.rules, *(kit.bots[name].knobs for name in bots)
    facts = (
        code,
        members_hash(records),
        [layout(record).descr for record in records],
        list(kit.kinds),
    )
    return f"checked-{hashlib.sha256(repr(facts).encode()).hexdigest()[:24]}"
