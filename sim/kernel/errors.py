"""The ways in which a run can fail."""


class InputError(ValueError):
    """Something that the user typed or supplied cannot be used. The message is one line."""


class PlayError(RuntimeError):
    """A game or a bot failed to compile or to play, or its results could not be stored."""


class GameFault(PlayError):
    """One game failed."""

    number = condition = 0
