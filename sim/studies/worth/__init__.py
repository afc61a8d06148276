"""What each item and faction is worth, and what an item should cost: see `docs/worth.md`."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sim.config.bots import NEVER, bot_texts, learner_in
from sim.config.command_line import command_line, options_of
from sim.config.factions import Factions, factions_in
from sim.config.request import checked_request
from sim.config.schema import Experiment
from sim.config.table_copy import write_table
from sim.engine.lineup import parts_of
from sim.errors import InputError, find
from sim.execution.replay import first_games_hash
from sim.execution.runner import executor_for
from sim.execution.worker import LEARNED_COST
from sim.kernel.game import Game
from sim.learning import weights_cache
from sim.plugins.registry import LEARNED, LoadedGame
from sim.storage.locks import lock_study
from sim.storage.study_files import (
    FactionWorth,
    Proposal,
    StudyRecord,
    earlier_study_file,
    write_study_file,
)
from sim.studies.optimise import texts_in
from sim.studies.runs import TrialRunner, games_for
from sim.studies.worth.factions import standings
from sim.studies.worth.findings import Writer, stored, worths_of
from sim.studies.worth.items import Appraisal, Members
from sim.studies.worth.pairs import Pair, pairs_in
from sim.studies.worth.prices import (
    Prices,
    break_evens,
    confirms,
    prices_in,
    proposed,
    put_to_the_test,
    usual_prices,
)
from sim.studies.worth.trials import Trials, item_names
from sim.system.files import digest_of, usual_folder
from sim.system.progress import ProgressBar

USUAL_MOVES, MOST_GAMES = 1e7, 20_000  # In one trial.
LEAST_TRAINING = 0.01


class Question:
    """What was asked, checked. Nothing is compiled or written before `answer`."""

    def __init__(
        self,
        game: LoadedGame,
        given: Mapping[str, Any],
        price: object,
        of: str | None,
        only: object,
    ) -> None:
        bots = bot_texts(given.get("bots")) or [LEARNED]
        if len(bots) > 1:
            raise InputError("worth seats one bot everywhere. Give one --bot, or none")
        self.request = checked_request(game, game.name, {**given, "bots": bots})
        self.game, self.given, self.base = game, given, self.request.manifest.experiment
        if NEVER in self.base.bots[0].knobs:
            raise InputError("worth makes its own bans. Leave never out of the bot's knobs")
        if of is not None and (price is not None or only):
            raise InputError("--of compares factions, and takes no --price or --only")
        self.factions = None if of is None else factions_in(game, self.base.players, of)
        self.subjects = {} if self.factions else subjects_in(game, self.base, only)
        self.prices = None
        if price is not None:
            self.prices = prices_in(game, self.base, price, item_names(game, self.base))
        self.own_options = {
            "price": self.prices and f"{self.prices.table}.{self.prices.column}",
            "of": self.factions and self.factions.name,
            "only": list(self.subjects) if only else None,
        }

    def answer(self, bar: ProgressBar, parent: Path | None = None) -> tuple[StudyRecord, Path]:
        """Give the findings and their folder, which lies within any `parent`."""
        request, manifest = self.request, self.request.manifest
        with executor_for(request, bar) as executor:
            runner = TrialRunner(executor)
            base, games, training = self.budget(runner)
            manifest = manifest.with_bots([base.bots])
            asked = [
                manifest.identity(),
                base.tolerance,
                games,
                self.own_options,
                self.prices and [tag.key for tag in self.prices.tags.values()],
            ]
            asked.append(
                executor.wait_for(partial(first_games_hash, manifest, executor.build_cache))
            )
            usual = usual_folder(f"{self.game.name}-worth", asked)
            usual = parent / usual.name if parent else usual
            folder = request.folder if request.is_folder_chosen else usual
            earlier = earlier_study_file(StudyRecord, folder, digest_of(asked))
            if earlier and not earlier.partial:
                return earlier, folder
            subject = f"Each {self.factions.name}" if self.factions else "What each item is worth"
            study = StudyRecord(
                asked=digest_of(asked),
                command=self.command(),
                title=f"{subject} in {manifest.game_info.title}",
                manifest=manifest,
                is_ranked=False,
            )
            with lock_study(folder):
                write_study_file(study, folder)
                weights_cache.store_in(folder, [base.bots[0].weights])
                writer = Writer(Trials(runner, base, folder, bar, games, training), study.command)
                found = (
                    self.of_factions(writer, self.factions)
                    if self.factions
                    else self.of_items(writer, folder)
                )
                told = {
                    "findings": writer.findings,
                    "figures": writer.figures,
                    "notes": writer.notes,
                }
                study = study.model_copy(update=found | told | {"partial": False})
                write_study_file(study, folder)
        return study, folder

    def budget(self, runner: TrialRunner) -> tuple[Experiment, int, float]:
        """Give the experiment with its trained bot, a trial's games, and its share of training."""
        base, (bot,) = self.base, self.base.bots
        share = 1.0
        if "games" in self.given and learner_in(self.game, bot) is bot:
            quick = checked_request(self.game, "", {**self.given, "bots": ["random"]})
            cost = LEARNED_COST * runner.cost(quick.manifest.experiment)
            share = max(base.games / games_for(USUAL_MOVES, cost, MOST_GAMES), LEAST_TRAINING)
            training = max(float(f"{min(share, 1) * float(bot.knobs['training']):.2g}"), 0.001)
            bot = bot.model_copy(update={"knobs": bot.knobs | {"training": training}})
        executor, base = runner.executor, base.model_copy(update={"bots": [bot]})
        base = executor.wait_for(partial(executor.build_cache.trained, base))
        if "games" in self.given:
            return base, base.games, max(share, 1)
        return base, games_for(USUAL_MOVES, runner.cost(base), MOST_GAMES), 1

    def command(self) -> str:
        options = options_of(self.request.manifest)
        names = ["plugins", "rules", *(n for n in ("bots", "players", "games") if n in self.given)]
        kept = {name: options[name] for name in [*names, "seed", "tolerance"]}
        return command_line("worth", self.game.name, self.own_options | kept)

    def of_factions(self, writer: Writer, factions: Factions) -> dict[str, Any]:
        each = standings(writer.trials, factions)
        writer.factions(factions, each)
        worths = [
            FactionWorth(
                faction=name,
                **dict(zip(("win", "low", "high"), standing.result, strict=True)),
                verdict=standing.verdict,
                ahead_of={other: stored(rate) for other, rate in standing.ahead_of.items()},
            )
            for name, standing in each.items()
        ]
        return {"factions": worths}

    def of_items(self, writer: Writer, folder: Path) -> dict[str, Any]:
        prices = self.prices or usual_prices(self.game, self.base, writer.trials.item_names)
        appraisal, pairs = judge_items(writer, self.subjects, prices)
        found = {"items": worths_of(appraisal, {})}
        if self.prices:
            found = self.of_prices(writer, appraisal, self.prices, folder)
        if len(self.subjects) > 1:
            writer.pairs(pairs)
        return found

    def of_prices(
        self, writer: Writer, appraisal: Appraisal, prices: Prices, folder: Path
    ) -> dict[str, Any]:
        break_even = break_evens(appraisal, prices)
        found: dict[str, Any] = {"items": worths_of(appraisal, break_even), "has_prices": True}
        if changes := proposed(appraisal, prices, break_even):
            changes, confirmed = put_to_the_test(appraisal, prices, changes)
            cells = {prices.tags[name].key: price for name, price in changes.items()}
            file = folder / f"{prices.table}.csv"
            rules = {**self.given.get("rules", {}), **cells}
            write_table(self.game, prices.table, rules, file, overwrite=True)
            writer.proposal(appraisal, confirmed, prices, changes, str(file))
            found["proposal"] = Proposal(
                changes=dict(cells),
                file=file.name,
                is_confirmed=confirms(appraisal, confirmed),
                items=worths_of(confirmed, {}),
            )
        else:
            writer.no_proposal(appraisal, prices)
        writer.break_evens(prices, break_even)
        return found


def judge_items(
    writer: Writer, subjects: Mapping[str, Members], prices: Prices | None
) -> tuple[Appraisal, list[Pair]]:
    """Put some items through every trial, and write down the verdicts."""
    trials = writer.trials
    appraisal = Appraisal(trials, trials.base, subjects, prices.printed if prices else {})
    appraisal.weigh()
    appraisal.try_the_rest()
    appraisal.look_again()
    pairs = pairs_in(appraisal)
    writer.items(appraisal, prices)
    return appraisal, pairs


def subjects_in(game: Game, experiment: Experiment, only: object) -> dict[str, Members]:
    """Give the items to judge: all, or those that are typed. A+B is judged as one."""
    names = item_names(game, experiment)
    if not names:
        raise InputError(
            f"{game.name} does not say which moves take an item. If a move's detail is a row of "
            "its table, add taken_by=Move.KIND to its Game. Otherwise give it items and watch"
        )
    subjects = {}
    for text in texts_in(only, "only"):
        members = [find(part, names, "item", f"in {game.name}") for part in parts_of(text, names)]
        subjects["+".join(members)] = tuple(map(names.index, members))
    return subjects or {name: (number,) for number, name in enumerate(names)}
