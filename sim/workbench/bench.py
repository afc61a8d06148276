"""All that the workbench remembers: the game, the baseline, the try in hand and those kept.

It outlives any one page, so reloading a page loses nothing. Only the server's thread changes it.
"""

import hashlib
import itertools
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w

from sim.config.conditions import variants_of
from sim.config.request import Request, checked_request
from sim.config.scaffold import path_from
from sim.errors import InputError, PlayError, quoted
from sim.mistakes import mistake_of
from sim.plugins.registry import each_of, find_game, is_python_file
from sim.system.files import file_name, path_of, save, save_new
from sim.system.progress import ProgressBar
from sim.system.threads import in_background
from sim.verification.checks import quick_check
from sim.workbench.edition import Edition
from sim.workbench.settings import Settings

BASELINE, IN_HAND = "Baseline", "This try"
GAMES = 20_000
Stamps = dict[Path, tuple[int, int]]


class Bench:
    def __init__(self, what: object, typed: Mapping[str, Any]) -> None:
        options = {"games": GAMES, **typed}
        self.what = path_of(what, "file").absolute() if is_python_file(what) else what
        self.plugins = [
            path_of(p, "file").absolute() for p in each_of(options.pop("plugins", None))
        ]
        self.given_bots = options.pop("bots", None)
        self.edition = Edition(find_game(self.what, self.plugins, self.given_bots))
        players, rules = options.pop("players", None), options.pop("rules", None)
        self.baseline = self.settings = self.edition.settings_of(players, self.given_bots, rules)
        self.kept: dict[str, Settings] = {}
        self.request = self.request_for(self.edition, self.baseline, options)
        experiment = self.request.manifest.experiment
        self.games, self.seed = experiment.games, experiment.seed
        self.tolerance, self.column = experiment.tolerance, "score"
        self.home = Path.cwd()
        self.scratch = tempfile.TemporaryDirectory(prefix="playtest-", ignore_cleanup_errors=True)
        self.stamps, self.news, self.mistake = stamps_of(self.files()), "", ""
        self.reloading: Future[tuple[Edition, Request]] | None = None

    @property
    def title(self) -> str:
        return self.edition.game.title or self.edition.game.name

    def close(self) -> None:
        self.scratch.cleanup()

    # Experiments.

    @staticmethod
    def request_for(edition: Edition, settings: Settings, options: Mapping[str, Any]) -> Request:
        return checked_request(
            edition.game, edition.game.name, {**options, **settings.as_variant()}
        )

    def in_hand(self) -> dict[str, Settings]:
        """Give the baseline, and the try in hand if that differs from it."""
        is_changed = self.edition.changes(self.baseline, self.settings)
        return {BASELINE: self.baseline} | ({IN_HAND: self.settings} if is_changed else {})

    def side_by_side(self) -> dict[str, Settings]:
        kept = {name: self.edition.fitted(settings) for name, settings in self.kept.items()}
        return {BASELINE: self.baseline, **kept}

    def options_for(self, tries: Mapping[str, Settings]) -> dict[str, Any]:
        """Give the options of the run that the page plays, which are also those that it saves."""
        variants = {name: settings.as_variant() for name, settings in tries.items()}
        shared = {"games": self.games, "seed": self.seed, "tolerance": self.tolerance}
        return shared | {"variants": variants}

    def asking(self, tries: Mapping[str, Settings], **more: Any) -> Callable[[], Request]:
        """Give a function that makes the request for some tries as they now are, in any thread."""
        options = self.options_for(tries) | {"jobs": self.request.jobs} | more
        return partial(request_for_tries, self.edition, tries, options)

    def try_out(self, settings: Settings) -> None:
        """Make some settings the try in hand, unless the game refuses one of them by itself."""
        self.edition.changes(self.baseline, settings)
        self.settings = settings

    def keep(self, typed: str) -> None:
        unused = (f"Try {n}" for n in itertools.count(len(self.kept) + 1))
        name = " ".join(typed.split()) or next(name for name in unused if name not in self.kept)
        try:
            variants_of({other: {} for other in [BASELINE, *self.kept]} | {f"{name} ": {}})
        except InputError:
            raise InputError(f"{quoted(name)} is taken, or is not a name. Choose another") from None
        self.edition.check(self.settings)
        self.kept = {**self.kept, name: self.settings}

    def save(self) -> Path:
        """Write the kept tries as a new experiment file, with any uploaded tables beside it."""
        game, options = self.edition.game, self.options_for(self.side_by_side())
        stem = f"{file_name(game.name)}-tries"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        path = next(p for name in names if not os.path.lexists(p := self.home / f"{name}.toml"))
        for rules in (variant["rules"] for variant in options["variants"].values()):
            for table in self.edition.tables.keys() & rules.keys():
                if (file := Path(rules[table])).is_relative_to(self.scratch.name):
                    copy = path.with_name(f"{path.stem}-{file.parent.name[:8]}-{file.name}")
                    save(copy, file.read_bytes())
                    file = copy
                rules[table] = path_from(self.home, str(file))
        plugins = [path_from(self.home, file) for file in game.files]
        heading = {"game": game.name} | ({"plugins": plugins} if plugins else {})
        return save_new(path, tomli_w.dumps(heading | options).encode())

    def upload(self, table: str, name: str, contents: bytes) -> None:
        """Use a spreadsheet for a table. It is kept under a name of our own, and only as data."""
        folder = Path(self.scratch.name, "uploads", hashlib.sha256(contents).hexdigest())
        suffix = ".xlsx" if name.lower().endswith(".xlsx") else ".csv"
        save(path := folder / f"{file_name(name.rpartition('.')[0] or name)}{suffix}", contents)
        try:
            self.try_out(self.settings.with_rule(table, str(path)))
        except InputError as error:
            raise InputError(str(error).replace(quoted(path), quoted(name))) from None

    # Following edits to the game's files.

    def own_tables(self) -> set[tuple[str, str]]:
        """Give each table that is set to a user's file, other than an upload, and that file."""
        every, tables = (self.baseline, self.settings, *self.kept.values()), self.edition.tables
        typed = {(name, str(s.rules[name])) for s in every for name in tables.keys() & s.rules}
        return {(name, file) for name, file in typed if not file.startswith(self.scratch.name)}

    def files(self) -> set[Path]:
        return self.edition.files() | {Path(file) for _, file in self.own_tables()}

    def follow_edits(self) -> None:
        """Read the game again if a file has changed. It takes the old one's place once checked."""
        if self.reloading and self.reloading.done():
            reloaded, self.reloading = self.reloading, None
            self.take_up(reloaded)
        elif not self.reloading and (stamps := stamps_of(self.files())) != self.stamps:
            self.stamps, self.news = stamps, "The game's files have changed. Checking them…"
            self.reloading, _ = in_background(self.read_again)

    def read_again(self) -> tuple[Edition, Request]:
        edition = Edition(find_game(self.what, self.plugins, self.given_bots))
        for table, file in self.own_tables():
            if table in edition.tables:
                edition.rows_in(table, file)  # A mistake in one is to be told, and not dropped.
        request = self.request_for(
            edition, edition.fitted(self.baseline), {"jobs": self.request.jobs}
        )
        quick_check(edition.game, request.manifest.experiment, ProgressBar(shown=False))
        return edition, request

    def take_up(self, reloaded: Future[tuple[Edition, Request]]) -> None:
        if error := reloaded.exception():
            self.news, self.mistake = "", one_line(error)
            return
        self.edition, self.request = reloaded.result()
        before = self.baseline, self.settings
        self.baseline, self.settings = after = tuple(map(self.edition.fitted, before))
        self.news, self.mistake = "The game has been read again, with your edits.", ""
        if after != before:
            self.news += " Settings that it no longer has or allows were dropped."


def request_for_tries(
    edition: Edition, tries: Mapping[str, Settings], options: Mapping[str, Any]
) -> Request:
    """Make the request for some tries, if it reads their tables as the page shows them."""
    try:
        request = checked_request(edition.game, edition.game.name, options)
    except InputError:
        edition.check(tries.get(IN_HAND, tries[BASELINE]))  # It says why, and names no variant.
        raise
    for condition, settings in zip(request.manifest.conditions, tries.values(), strict=True):
        if request.manifest.experiment_in(condition).rules != edition.values(settings):
            raise InputError("A table's file has changed. Play goes on once it is read again.")
    return request


def stamps_of(files: Iterable[Path]) -> Stamps:
    stamps = {}
    for file in files:
        with suppress(OSError):
            stamps[file] = file.stat().st_mtime_ns, file.stat().st_size
    return stamps


def one_line(error: BaseException) -> str:
    """Tell an error in a line, which names the place of any mistake in the game."""
    if isinstance(error, InputError | PlayError):
        return str(error).partition("\n")[0]
    return mistake_of(error).heading
