"""Play a game as Python, trusting none of the functions under examination."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Any, NoReturn

from sim.engine import referee
from sim.engine.lineup import Player
from sim.engine.narration import move_in_words
from sim.engine.python_calls import CHANGERS, Call, Check, CheckedCalls, contents, foreign_chance
from sim.engine.rows import take_scores
from sim.engine.stepper import Stepper
from sim.jit import hooks
from sim.kernel.game import Function, Game
from sim.kernel.moves import is_offered
from sim.mistakes import STREAMS, Mistake, Mistaken, Place, place_of
from sim.records.packing import copied, packed, renew
from sim.records.slots import ListSlot, RecordSlot, Slot
from sim.system.origins import unjitted

STATE, MOVES = {0: "the state"}, {2: "the list of moves"}
LOOK_ONLY = (
    "Only setup, play_move and redeal change the state, and only derive the rules. "
    "A bot keeps notes in its knobs."
)
SELDOM = 10  # Moves, from one examination of the words, a score or a redeal to the next.


def refuse(what: str, place: Place | None, cure: str) -> NoReturn:
    raise Mistaken(Mistake(what, place, cure))


class SeatList(list[Any]):
    """A `PerSeat` that refuses a negative index which would wrap round to an empty seat."""

    players = 0

    def __getitem__(self, index: Any) -> Any:
        self.refuse_empty_seat(index)
        return super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.refuse_empty_seat(index)
        super().__setitem__(index, value)

    def refuse_empty_seat(self, index: Any) -> None:
        if isinstance(index, int) and index < 0 and index + len(self) >= self.players:
            what = f"a PerSeat is given the index {index}, which wraps round to an empty seat"
            cure = "Write (seat - 1) % rules.players. Or is to_move already GAME_OVER?"
            refuse(what, None, cure)


def with_seat_lists(value: Any, slot: Slot, players: int) -> Any:
    if isinstance(slot, RecordSlot):
        for name, item in zip(slot.names, slot.items, strict=True):
            setattr(value, name, with_seat_lists(getattr(value, name), item, players))
    elif isinstance(slot, ListSlot) and not slot.item.is_value:
        value[:] = [with_seat_lists(item, slot.item, players) for item in value]
    if isinstance(slot, ListSlot) and slot.is_per_seat:
        value = SeatList(value)
        value.players = players
    return value


class ExaminedCalls(CheckedCalls):
    """Checked calls that, while wary, call each examined function twice and compare the results."""

    examiner: "Examiner"
    chance: object = None  # Where the generators stood after the last call that was not examined.

    def call(
        self, hook: Function, function: Function, arguments: Sequence[Any], check: Check | None
    ) -> Any:
        examiner = self.examiner
        is_subject = (function if hook is hooks.choose else self.game) in examiner.subjects
        if not (self.is_wary and is_subject):
            self.chance = None
            return super().call(hook, function, arguments, check)
        blind = examiner.blind_choice() if hook is hooks.choose else None
        call, self.chance = Call(function, arguments), self.chance or foreign_chance()
        fixed = {} if hook in CHANGERS else STATE | MOVES if hook is hooks.choose else STATE
        try:
            result = super().call(hook, function, arguments, check)
        except Mistaken as error:
            if hook is hooks.choose and "not a move" in error.mistake.what:
                examiner.refuse_move(call, call.make_again())
            raise
        refuse_meddling(call, self.chance, fixed)
        copies = call.copies()
        with_seat_lists(copies[0], self.state, arguments[1].players)
        again = function(*copies)
        is_alike = has_contents(copies, after := contents(arguments))
        if check and not is_alike:  # The check may mend the copies, as it did the originals.
            check(copies, True)
            is_alike = has_contents(copies, after)
        if again != result or not is_alike:
            what = f"{function.__name__} does two things from one position and the same luck"
            cure = f"{STREAMS} Keep what changes in the state or the knobs."
            refuse(what, call.line_that_parts_from(call), cure)
        if hook is hooks.choose:
            examiner.examine_choice(call, result, blind)
        return result


def has_contents(arguments: Sequence[Any], words: Sequence[bytes | None]) -> bool:
    try:
        return contents(arguments) == words
    except Exception:  # One of them does not fit its declaration.
        return False


def refuse_meddling(call: Call, chance: object, fixed: Mapping[int, str]) -> None:
    """Raise if a call changed a `fixed` argument, or moved the generators on from `chance`."""
    name = call.function.__name__
    if foreign_chance() != chance:
        place = call.line_that_changes(foreign_chance, foreign_chance())
        refuse(f"{name} uses Python's or NumPy's random, so no game repeats", place, STREAMS)
    for index, what in fixed.items():

        def read(arguments: Sequence[Any], index: int = index) -> object:
            try:
                return packed(arguments[index])
            except Exception:  # It no longer fits its declaration.
                return None

        if read(call.arguments) != call.before[index]:
            place = call.line_that_changes(read, call.before[index])
            refuse(f"{name} changes {what}", place, LOOK_ONLY)


class Examiner(Stepper):
    """Steps a game and examines its `subjects`: bots' functions, and perhaps the game itself."""

    def __init__(
        self, game: Game, rules: Any, seated: Sequence[Player], subjects: Collection[object]
    ) -> None:
        self.subjects = [unjitted(subject) for subject in subjects]
        parts = ExaminedCalls(game, [player.bot.choose for player in seated])
        parts.examiner, self.is_thorough = self, False
        super().__init__(game, rules, seated, parts=parts)

    def examine(self, seed: int, number: int, wary_moves: int) -> None:
        """Play one game, examining `wary_moves` closely and then only watching for a fault."""
        try:
            self.play_through(seed, number, wary_moves)
        except Mistaken as error:
            if error.mistake.place:
                raise
            self.is_thorough = True
            renew(self.play.trace)
            self.play_through(seed, number, self.play.moves_made + 1)
            raise

    def play_through(self, seed: int, number: int, wary_moves: int) -> None:
        self.parts.is_wary = True
        self.begin(seed, number)
        self.inspect()
        while not self.is_over:
            self.parts.is_wary = self.play.moves_made < wary_moves
            move = self.choice()
            if self.parts.is_wary and self.game in self.subjects:
                self.try_watch(move)
                self.try_words(move)
            self.make(move)
            self.inspect()
            self.game.outcome_in_words(self.state, self.rules, move)
        self.parts.is_wary = True
        self.parts.fit([(self.play.trace, self.parts.trace, "trace")], 0, True)
        self.result()

    def call(self, hook: Function, state: Any, *others: Any) -> None:
        with self.build.watched():
            self.parts.hooks[hook](state, self.python_rules, *others)

    def try_watch(self, move: int) -> None:
        """Examine `watch`. A trace is slow to copy, so most calls can show a fault but no line."""
        if not self.game.watch:
            return
        state, trace = self.play.state, self.play.trace
        if self.is_thorough or self.play.moves_made % (2 * SELDOM) == 0:
            self.parts.fit([(trace, self.parts.trace, "trace")], 0, True)
            self.call(hooks.watch, state, move, trace)
            return
        words, chance = contents([state]), foreign_chance()
        with self.parts.unwary():
            self.call(hooks.watch, state, move, trace)
        if not has_contents([state], words) or foreign_chance() != chance:
            refuse("watch changes more than the trace", None, LOOK_ONLY)

    def blind_choice(self) -> Any:
        """Give the referee's answer, or None if the bot fails, which its real call will show."""
        if self.game.redeal is None:
            return None
        moves = self.play.moves
        listed = moves.count, moves.move[:]
        with self.parts.unwary(), suppress(Exception):
            self.build.link(referee.redeal_keeps_moves)(self.play, self.python_rules)
            try:
                ask = self.build.link(referee.blind_choice)
                return ask(self.play, self.python_rules, self.knobs)
            finally:
                moves.count, moves.move[:] = listed
        return None

    def examine_choice(self, real: Call, move: Any, blind_move: Any) -> None:
        """Raise, with the line to blame, if a bot's move is illegal or rests on a peek."""
        if not self.is_allowed(move):
            self.refuse_move(real, move)
        if self.game.redeal and blind_move != move:
            name, world = real.function.__name__, copied(self.play.spare, self.parts.state)
            blind = Call(real.function, [world, *real.copies()[1:]])
            if any(len({call.make_again() for _ in range(8)}) > 1 for call in (real, blind)):
                what = f"{name} does two things from one position and the same luck"
                refuse(what, real.line_that_parts_from(real), STREAMS)
            refuse(
                f"{name} peeks: its choice rests on something that its seat cannot see",
                real.line_that_parts_from(blind),
                "Use nothing that the game's redeal draws afresh.",
            )

    def refuse_move(self, call: Call, move: Any) -> NoReturn:
        legal = self.listed()
        examples = (
            f"{each} ({move_in_words(self.game, self.state, self.rules, each)})"
            for each in legal[:6]
        )
        refuse(
            f"{call.function.__name__} returns {move}, which is not a legal move",
            call.last_line(),
            f"Return one of moves.move[:moves.count], here {', '.join(examples)}"
            f"{', ...' if legal[6:] else '.'} is_offered(moves, move) tests one.",
        )

    def is_allowed(self, move: Any) -> bool:
        play = self.play
        is_banned = play.seats[play.state.to_move].handicap.is_set
        return hasattr(move, "__index__") and (
            is_offered(play.moves, move) or (is_banned and is_offered(play.struck, move))
        )

    def inspect(self) -> None:
        """Raise if the position fails the game's `check`, or a redeal changes its legal moves."""
        game, state = self.game, self.play.state
        if game not in self.subjects:
            return
        self.call(hooks.check, state)
        if self.parts.is_wary and game.redeal and not self.is_over:
            is_examined = self.is_thorough or self.play.moves_made % SELDOM == 0
            with self.build.watched(), nullcontext() if is_examined else self.parts.unwary():
                is_kept = self.build.link(referee.redeal_keeps_moves)(self.play, self.python_rules)
            if not is_kept:
                refuse(
                    "a redeal changes the legal moves",
                    place_of(game.redeal),
                    "Leave alone all that the seat can see. Its moves must rest on nothing else.",
                )

    def try_words(self, move: int) -> None:
        game, position = self.game, (self.state, self.rules)
        tellers = [(game.tell_move, (*position, move)), (game.tell_in_public, (*position, move))]
        if self.play.moves_made % SELDOM == 0:
            with self.playing():
                self.build.link(take_scores)(self.play, self.python_rules)
            tellers.append((game.tell_state, position))  # type: ignore[arg-type]
        for tell, arguments in tellers:
            if tell:
                call, chance = Call(tell, arguments), foreign_chance()
                with self.build.watched():
                    self.parts.calls = self.play.moves_made
                    words = call.make()
                refuse_meddling(call, chance, STATE)
                if not isinstance(words, str):
                    refuse(f"{tell.__name__} gives no text", place_of(tell), "Return a str.")
