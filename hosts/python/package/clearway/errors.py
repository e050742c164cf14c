"""An exception class for each cause of failure."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from ._native import Path


class Error(Exception):
    """Anything that Clearway raises. Its message may change between releases, but its `code` does not."""

    code: ClassVar[str] = "error"


class InvalidInput(Error, ValueError):
    """An option, a point or an array cannot be used, or this kind of world does not do what was asked."""

    code = "invalid"


class BadFile(Error, ValueError):
    """A file's contents cannot be used."""

    code = "bad_file"


class IoError(Error, OSError):
    """A file could not be read or written."""

    code = "io"


class FileMissing(IoError, FileNotFoundError):
    """A file, or the folder for one, does not exist."""


class GpuError(Error):
    """There is no GPU adapter, or it could not finish the bake."""

    code = "gpu"


class NoPath(Error):
    """A well-formed query has no answer."""


class StartOffMap(NoPath):
    """The agent fits nowhere within the snap distance of the start."""

    code = "start_off_map"


class GoalOffMap(NoPath):
    """The agent fits nowhere within the snap distance of the goal."""

    code = "goal_off_map"


class Unreachable(NoPath):
    """The agent fits at both ends, but no route joins them."""

    code = "unreachable"


class Partial(Unreachable):
    """With `partial=True`, the goal is out of reach, and `path` gets as near as it can."""

    code = "partial"

    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path

    def __reduce__(self) -> tuple[type[Unreachable], tuple[str]]:
        # A path cannot be pickled, and a pool of processes must still be able to report the failure.
        return Unreachable, (str(self),)


def _for_code(code: str, message: str) -> Error:
    classes = (InvalidInput, BadFile, GpuError, StartOffMap, GoalOffMap, Unreachable)
    return next((cause for cause in classes if cause.code == code), Error)(message)
