"""The trials of a search so far. A search repeats, so it resumes by looking its trials up."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sim.runs.files import cannot_write


class Journal:
    def __init__(self, folder: Path, asked: str) -> None:
        self.path, self.losses = folder / f".trials-{asked[:16]}", dict[str, list[float]]()
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # A line that was cut short.
                    self.losses.update(json.loads(line))

    def recalled(self, trial: object, measure: Callable[[], list[float]]) -> list[float]:
        key = json.dumps(trial)
        if key not in self.losses:
            self.losses[key] = measure()
            try:
                with self.path.open("a", encoding="ascii") as file:
                    file.write(f"\n{json.dumps({key: self.losses[key]})}")
            except OSError as error:
                raise cannot_write(self.path.parent, error) from None
        return self.losses[key]

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
