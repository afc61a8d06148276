"""Finds or trains the weights of an experiment's learned bots.

A bot is first trained by self-play under the baseline's rules. Where conditions differ in their
rules, each one adapts from there, the baseline too, so that none has more training than another.
A bot under a ban then learns a best reply to its rivals, and so does its namesake with no ban.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.config.bots import NEVER, bot_choice, learner_in, players_of, written_default
from sim.config.experiment import experiment_of, rules_of
from sim.config.schema import BotChoice, Experiment, Manifest, Training
from sim.engine.lineup import Player
from sim.engine.match import Match, code_of
from sim.errors import PlayError, plain
from sim.learning import weights_cache
from sim.mistakes import CELL, Mistaken, mistake_of, place_of
from sim.plugins.registry import DEFAULT, LEARNED, LoadedGame
from sim.system import cache
from sim.system.files import digest_of
from sim.system.origins import home_of, is_shipped, unjitted
from sim.system.progress import ProgressBar

if TYPE_CHECKING:
    from sim.learning.trainer import Trainer
    from sim.learning.weights import Weights

FIRST_WORK = 24 * 10**9  # For all copies together. It takes about as many nanoseconds of one core.
PART_WORK, FEWEST_PARTS, MOST_PARTS = 30 * 10**9, 4, 20  # Of longer training.
SHIPPED = "learned.npz"  # Beside a default bot.
SMALL_SEARCH = "mcts:simulations=48"
ADAPTING, AFTER_AN_EDIT = 0.16, 0.4  # Shares of FIRST_WORK.


class Coach:
    """`baseline` is the experiment from whose weights any other adapts."""

    def __init__(
        self, game: LoadedGame, baseline: Experiment, bar: ProgressBar, jobs: int, stop: Any
    ) -> None:
        self.game, self.bar, self.jobs, self.stop = game, bar, jobs, stop
        self.baselines = {baseline.players: baseline}

    def trained_manifest(self, manifest: Manifest) -> Manifest:
        """Give every learned bot of every condition its weights."""
        each = [manifest.experiment_in(condition) for condition in manifest.conditions]
        banned = {bot.label for own in each for bot in own.bots if self.is_banned(bot)}
        firsts = {own.players: own for own in reversed(each)}
        varied = {own.players for own in each if own.rules != firsts[own.players].rules}
        bots = [
            self.with_weights(
                own, firsts[own.players] if own.players in varied else None, banned
            ).bots
            for own in each
        ]
        return manifest.with_bots(bots)

    def trained(self, experiment: Experiment) -> Experiment:
        """Give weights to the bots of one experiment, such as a trial of a search."""
        if not self.is_untrained(experiment):
            return experiment
        baseline = self.baselines.setdefault(experiment.players, experiment)
        banned = {bot.label for bot in experiment.bots if self.is_banned(bot)}
        is_baseline = experiment.rules == baseline.rules
        return self.with_weights(experiment, None if is_baseline else baseline, banned)

    def at_once(self, experiment: Experiment, bot: BotChoice) -> BotChoice:
        """Give a bot that can play without waiting: with kept weights, or else a stand-in."""
        if not (learner := learner_in(self.game, bot)):
            return bot
        if digest := self.kept(experiment, learner):
            return having(bot, digest)
        stand_in = bot_choice(self.game, DEFAULT if written_default(self.game) else SMALL_SEARCH)
        ban = {name: value for name, value in bot.knobs.items() if name == NEVER}
        return stand_in.model_copy(update={"label": bot.label, "knobs": stand_in.knobs | ban})

    def is_untrained(self, experiment: Experiment) -> bool:
        return any(learner_in(self.game, bot) and not bot.weights for bot in experiment.bots)

    def is_banned(self, bot: BotChoice) -> bool:
        return learner_in(self.game, bot) is bot and players_of(self.game, [bot])[0].has_handicap

    def with_weights(
        self, experiment: Experiment, baseline: Experiment | None, replying: Collection[str]
    ) -> Experiment:
        def in_self_play(bot: BotChoice) -> BotChoice:
            if bot.weights or not (learner := learner_in(self.game, bot)):
                return bot
            learner = without_ban(learner)
            digest = self.root(baseline or experiment, learner)
            digest = self.adapted(digest, experiment, learner, []) if baseline else digest
            return having(bot, digest)

        bots = list(map(in_self_play, experiment.bots))

        def in_reply(bot: BotChoice) -> BotChoice:
            if learner_in(self.game, bot) is not bot:
                return bot
            rivals = list({b.label: b for b in bots if b.label != bot.label}.values())
            if (
                rivals
                and not baseline
                and (taught := kept_under(self.key_of(experiment, bot, rivals)))
            ):
                return having(bot, taught)
            if bot.label not in replying:
                return bot
            digest = self.adapted(bot.weights, experiment, bot, rivals)
            return having(bot, digest)

        return experiment.model_copy(update={"bots": list(map(in_reply, bots))})

    def kept(self, experiment: Experiment, bot: BotChoice) -> str:
        """Give the digest of a bot's weights for these rules, or "" if it has yet to learn them."""
        bot = without_ban(bot)
        if digest := kept_under(self.key_of(experiment, bot, [])):
            return digest
        digest = self.shipped(experiment, bot)
        return digest if digest and experiment.rules == experiment_of(self.game).rules else ""

    def shipped(self, experiment: Experiment, bot: BotChoice) -> str:
        """Give the digest of a correction that comes with a shipped default bot, if it applies."""
        base = written_default(self.game)
        if (
            not (base and is_shipped(base.choose))
            or experiment.players != self.game.default_players
        ):
            return ""
        file = Path(home_of(base.choose)[1]).with_name(SHIPPED)
        is_usual = bot.knobs == bot_choice(self.game, LEARNED).knobs
        return weights_cache.read(file) if is_usual and file.exists() else ""

    def root(self, experiment: Experiment, bot: BotChoice) -> str:
        """Give weights from self-play. They go on from the last ones after an edit or `learn`."""
        from sim.learning.selection import adapted, from_nothing

        key, work, seed = self.key_of(experiment, bot, []), work_of(bot), int(bot.knobs["seed"])
        if digest := self.kept(experiment, bot):
            return digest
        with cache.lock(f"training-{key}"):  # Jobs that start together train once between them.
            if digest := self.kept(experiment, bot):
                return digest
            last = weights_cache.recall(self.lineage_of(experiment, bot)) or {}
            if not last and (digest := self.shipped(experiment, bot)):
                last = {"digest": digest, "is_taught": True, "version": self.version()}
            is_taught, is_new_version = (
                bool(last.get("is_taught")),
                last.get("version") != self.version(),
            )
            if last and (is_taught or is_new_version) and weights_cache.contents_of(last["digest"]):
                parent, share = weights_cache.weights_of(last["digest"]), int(AFTER_AN_EDIT * work)
                heading = f"{bot.name} is adapting its last weights to {self.game.name}."
                with self.trainer(experiment, bot, [], heading, share) as trainer:
                    weights = adapted(trainer, parent, seed, share, work)
            else:
                heading = f"{bot.name} is learning {self.game.name} by playing it. That is kept."
                with self.trainer(experiment, bot, [], heading, work) as trainer:
                    weights = from_nothing(trainer, seed, work)
            self.keep(experiment, bot, [], weights, is_taught=is_taught, leads=is_new_version)
        return weights.digest

    def teach(
        self, experiment: Experiment, bot: BotChoice, rivals: Sequence[BotChoice], work: int
    ) -> list[BotChoice]:
        """Train a bot for longer, against `rivals` or else itself, and keep the result.

        Give the bot as it began, and as it was after each part of its training. The last is what
        is kept: the same as the first, if training made it worse.
        """
        from sim.learning.selection import gated, is_worse, reconsidered, stretch

        key = self.key_of(experiment, bot, rivals)
        first = kept_under(key) or self.root(experiment, without_ban(bot))
        progress_key = digest_of([key, first, work, [rival.weights for rival in rivals]])[:24]
        digests = list(
            takewhile(weights_cache.contents_of, weights_cache.recall(progress_key) or [first])
        )
        seed, parts = int(bot.knobs["seed"]), min(max(work // PART_WORK, FEWEST_PARTS), MOST_PARTS)
        weights = weights_cache.weights_of(digests[-1])
        gate_work = work // 5 * bool(written_default(self.game))
        heading = f"{bot.name} is learning more of {self.game.name}."
        left = (work - gate_work) * (parts + 1 - len(digests)) // parts
        with self.trainer(experiment, bot, rivals, heading, left) as trainer:
            for part in range(len(digests) - 1, parts):
                if part == 0:
                    weights = reconsidered(trainer, weights, seed, work)
                weights = stretch(
                    trainer, weights.having(is_used=True), seed, work - gate_work, part, parts
                )
                digests.append(weights_cache.keep(weights))
                weights_cache.note(progress_key, digests)  # After a kill, it goes on from here.
            weights = gated(trainer, weights, seed, gate_work)
            if is_worse(trainer, weights, weights_cache.weights_of(first), work // 20):
                weights = weights_cache.weights_of(first)
        self.keep(experiment, bot, rivals, weights, is_taught=True, leads=NEVER not in bot.knobs)
        return [having(bot, digest) for digest in [*digests[:-1], weights.digest]]

    def keep(
        self,
        experiment: Experiment,
        bot: BotChoice,
        rivals: Sequence[BotChoice],
        weights: "Weights",
        *,
        is_taught: bool,
        leads: bool,
    ) -> None:
        """Keep weights for later runs. If they are to lead, the next edit goes on from them."""
        facts = {
            "digest": weights_cache.keep(weights),
            "version": self.version(),
            "is_taught": is_taught,
        }
        weights_cache.note(self.key_of(experiment, bot, rivals), facts)
        if leads and not rivals:
            weights_cache.note(self.lineage_of(experiment, bot), facts)

    def afresh(self, experiment: Experiment, bot: BotChoice) -> str:
        """Give weights from self-play that owe nothing to any earlier ones."""
        from sim.learning.selection import from_nothing

        key, work = digest_of(["afresh", self.key_of(experiment, bot, [])])[:24], work_of(bot)
        if not (digest := kept_under(key)):
            heading = f"{bot.name} is learning {self.game.name} again, from scratch."
            with self.trainer(experiment, bot, [], heading, work) as trainer:
                digest = weights_cache.keep(from_nothing(trainer, int(bot.knobs["seed"]), work))
            weights_cache.note(key, {"digest": digest})
        return digest

    def adapted(
        self, parent: str, experiment: Experiment, bot: BotChoice, rivals: Sequence[BotChoice]
    ) -> str:
        from sim.learning.selection import adapted

        key = digest_of(
            [parent, self.key_of(experiment, bot, rivals), [b.weights for b in rivals]]
        )[:24]
        if (digest := weights_cache.recall(key)) and weights_cache.contents_of(digest):
            return str(digest)
        work, seed = work_of(bot), int(bot.knobs["seed"])
        heading = f"{bot.name} is adapting to {'its rivals' if rivals else 'each condition'}."
        with self.trainer(experiment, bot, rivals, heading, int(ADAPTING * work)) as trainer:
            weights = adapted(
                trainer, weights_cache.weights_of(parent), seed, int(ADAPTING * work), work
            )
        weights_cache.note(key, weights_cache.keep(weights))
        return weights.digest

    @contextmanager
    def trainer(
        self,
        experiment: Experiment,
        bot: BotChoice,
        rivals: Sequence[BotChoice],
        heading: str,
        work: int,
    ) -> Iterator["Trainer"]:
        """Set up training, with a progress bar. A slip in the game becomes a message."""
        from sim.learning.compiled import compile_all
        from sim.learning.trainer import Trainer

        learner, *others = players_of(self.game, [bot.model_copy(update={"weights": ""}), *rivals])
        rules = rules_of(self.game, experiment)
        match = Match(
            self.game, rules, [learner, *others], stop=self.stop, on_compile=self.bar.compiling
        )
        compile_all(self.bar.compiling)
        if not match.is_compiled:
            self.bar.say_once(
                f"{self.game.name} cannot be compiled, so {bot.name} learns from few games, and "
                "will play weakly."
            )
        self.bar.say_once(heading)
        with self.bar.learning(work) as on_work:
            try:
                yield Trainer(match, learner, others, self.jobs, on_work)
            except (Exception, SystemExit) as error:
                if self.stop[0] or (
                    isinstance(error, PlayError) and not isinstance(error, Mistaken)
                ):
                    raise
                shown_by = f"It shows in a game that {bot.name} played to learn."
                raise Mistaken(mistake_of(error)._replace(shown_by=shown_by)) from error

    def version(self) -> str:
        """Hash the game's code and its usual rules, which an edit to a card's file changes."""
        usual = rules_of(self.game, experiment_of(self.game)).tobytes().hex()
        return digest_of([code_of(self.game, []), usual])[:24]

    def key_of(self, experiment: Experiment, bot: BotChoice, rivals: Sequence[BotChoice]) -> str:
        """Hash all that a bot's training depends on. `default` and `learned` may be one bot."""
        players: list[Player] = players_of(
            self.game, [bot.model_copy(update={"weights": ""}), *rivals]
        )
        code = code_of(self.game, [*filter(None, [players[0].base]), *players[1:]])
        rules = rules_of(self.game, experiment).tobytes().hex()
        field = sorted(digest_of([rival.name, rival.knobs]) for rival in rivals)
        knobs = without_ban(bot).knobs
        ban = players[0].never + tuple(map(plain, players[0].never_items))
        return digest_of([code, rules, knobs, work_of(bot), ban, field])[:24]

    def lineage_of(self, experiment: Experiment, bot: BotChoice) -> str:
        """Hash what stays the same when a game is edited."""
        has_base = bool(players_of(self.game, [bot.model_copy(update={"weights": ""})])[0].base)
        file = place_of(unjitted(self.game.play_move)).file
        home = "a notebook" if CELL.search(file) else file
        return digest_of([self.game.name, home, experiment.players, has_base, bot.knobs])[:24]


def kept_under(key: str) -> str:
    """Give the digest that `Coach.keep` noted under a key, or "" if those weights have gone."""
    facts = weights_cache.recall(key)
    return str(facts["digest"]) if facts and weights_cache.contents_of(facts["digest"]) else ""


def having(bot: BotChoice, digest: str) -> BotChoice:
    weights = weights_cache.weights_of(digest)
    training = Training(
        method=weights.settings.method.name.lower(),
        games=sum(copy.settings.games for copy in weights.copies),
        is_used=weights.settings.is_used,
    )
    return bot.model_copy(update={"weights": digest, "training": training})


def without_ban(bot: BotChoice) -> BotChoice:
    return bot.model_copy(update={"knobs": {k: v for k, v in bot.knobs.items() if k != NEVER}})


def work_of(bot: BotChoice) -> int:
    return int(FIRST_WORK * float(bot.knobs["training"]))
