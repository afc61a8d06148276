"""A game's functions, or a bot, translated with all that they call."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sim.jit import hooks
from sim.jit.hooks import Guard, guards_of
from sim.jit.translate.calls import MOST_PASSES, Frame, Translated
from sim.jit.translate.flow import Unit, Unreachable, image_name
from sim.jit.translate.kinds import INT, NONE, Refused, Slip, Value
from sim.jit.translate.memory import kind_of
from sim.jit.translate.statements import Translator
from sim.kernel.chance import Rng
from sim.kernel.game import BaseRules, Bot, Function, Game
from sim.kernel.moves import Moves
from sim.mistakes import CannotCompile, Mistake, Mistaken, Place, place_of
from sim.records.slots import slot_of
from sim.system.origins import is_shipped, unjitted

Origin = tuple[str, Place]


@dataclass(frozen=True, eq=False)
class Program:
    """A user's function, translated. It takes the same arguments, with records as pointers."""

    entry: Translated
    images: Mapping[str, bytes]  # The words of its constants.
    origin: Origin

    @property
    def key(self) -> str:
        """Give the entry's name, which holds a hash of its text and so of all that it calls."""
        return self.entry.name

    @property
    def symbol(self) -> str:
        """Give the name by which its machine code is found."""
        return f"playtest_{self.key}"

    def with_rules(self, words: bytes) -> "Program":
        """Give a copy for these rules alone. They are constants in it, which LLVM can fold."""
        image = image_name(words)
        name, (heading, body) = f"{image}_{self.key}", self.entry.text.split("\n", 1)
        text = f"{heading.replace(self.key, name)}\n given1 = {image}\n{body}"
        entry = self.entry._replace(name=name, text=text)
        return Program(entry, {**self.images, image: words}, self.origin)

    def origins(self) -> dict[str, Origin]:
        """Map the hash in each function's name to the user's function that it works for."""
        origins: dict[str, Origin] = {}

        def visit(function: Translated, caller: Origin) -> None:
            if (digest := function.name.rpartition("_")[2]) not in origins:
                origins[digest] = function.origin or caller
                for callee in function.calls:
                    visit(callee, origins[digest])

        visit(self.entry, self.origin)
        return origins


@dataclass
class Task:
    function: Function
    parameters: Sequence[type]  # The state and the rules come first.
    unit: Unit
    guard: Guard | None = None
    is_bot: bool = False

    def translated(self) -> Program:
        origin = self.function.__name__, place_of(self.function)
        self.unit.start_pass()
        self.unit.place, self.unit.callers = origin[1], []
        try:
            entry = self.entry()
            for function in functions_in(entry):
                compile(function.text, function.name, "exec")
        except Refused as refusal:
            mistake = Mistake(refusal.what, self.unit.place, refusal.cure)
            raise (Mistaken if isinstance(refusal, Slip) else CannotCompile)(mistake) from None
        except (SyntaxError, RecursionError, MemoryError):
            what = "its loops or branches are too deep to compile"
            cure = "Split it into smaller functions."
            raise CannotCompile(Mistake(what, origin[1], cure)) from None
        return Program(entry, dict(self.unit.images), origin)

    def entry(self) -> Translated:
        writer = Translator(self.unit, "entry")
        writer.frame = Frame(functions_in, frozenset(), writer.path)  # type: ignore[arg-type]
        names = [f"given{index}" for index in range(len(self.parameters))]
        arguments = []
        for name, cls in zip(names, self.parameters, strict=True):
            if cls is int:
                arguments.append(Value(INT, (name,)))
            else:
                kind = kind_of(slot_of(cls), issubclass(cls, BaseRules))
                arguments.append(Value(kind, (name,)))
        with suppress(Unreachable):
            result = writer.call(self.function, *arguments)
            move = writer.whole(result).atom if self.is_bot else ""
            writer.commit(
                [value for value in arguments if value.kind is not INT and not value.kind.is_frozen]
            )
            if self.guard:
                writer.call(self.guard, *arguments[:2], arguments[-1])
            writer.lines.append(f"return {move}")
        self.unit.changes += writer.is_stale
        writer.lines.insert(0, f"heap = {'begin' if writer.uses_heap else 'null'}()")
        letters = "".join("i" if cls is int else "p" for cls in self.parameters)
        return writer.finished("entry", names, letters, INT if self.is_bot else NONE, None)


def functions_in(function: Translated) -> Iterator[Translated]:
    """Yield a function and all that it calls, each after those that it calls."""
    seen: set[str] = set()

    def visit(caller: Translated) -> Iterator[Translated]:
        if caller.name not in seen:
            seen.add(caller.name)
            for callee in caller.calls:
                yield from visit(callee)
            yield caller

    return visit(function)


def settled(tasks: Sequence[Task]) -> list[Program]:
    """Translate until the types settle. A mistake in any task is raised before a refusal."""
    for _ in range(MOST_PASSES):
        changes, programs, refusals = sum(task.unit.changes for task in tasks), [], []
        for task in tasks:
            try:
                programs.append(task.translated())
            except CannotCompile as refusal:
                refusals.append(refusal)
        if changes == sum(task.unit.changes for task in tasks):
            if refusals:
                raise refusals[0]
            return programs
    what = "the types of its variables cannot be worked out"
    raise CannotCompile(Mistake(what, place_of(tasks[0].function)))


def programs_of(game: Game) -> dict[Function, Program]:
    """Translate each of the game's functions that is a user's."""
    parameters, guards, changed = hooks.parameters_of(game), guards_of(game), set[type]()
    tasks = {
        hook: Task(unjitted(part), parameters[hook], Unit(changed), guards.get(hook))
        for hook, part in hooks.parts_of(game).items()
        if not is_shipped(unjitted(part))
    }
    return dict(zip(tasks, settled(list(tasks.values())), strict=True))


def program_of(game: Game, bot: Bot) -> Program:
    parameters = game.state, game.rules, Moves, bot.knobs, Rng
    return settled([Task(unjitted(bot.choose), parameters, Unit(set()), is_bot=True)])[0]
