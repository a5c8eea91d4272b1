"""The exceptions, each with the library's message."""

from __future__ import annotations

from .c import ffi


class Error(Exception):
    """A call that libreel refused, and that changed nothing."""

    status = ""
    """The reel_status, as "cycle" for REEL_ERROR_CYCLE."""


class ArgumentError(Error, ValueError):
    """An argument is missing, not finite or out of range."""


class WrongTypeError(Error, TypeError):
    """A value has the wrong type or size."""


class NotFoundError(Error, LookupError):
    """Nothing has that name."""


class StaleError(Error):
    """The thing was removed, destroyed or closed."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class FormatError(Error, ValueError):
    """A file is malformed."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed."""


_CLASSES = {
    "argument": ArgumentError,
    "type": WrongTypeError,
    "not_found": NotFoundError,
    "stale": StaleError,
    "io": FileError,
    "format": FormatError,
    "memory": OutOfMemoryError,
}


def failure(status: int | str, message: str) -> Error:
    if isinstance(status, int):
        constant: str = ffi.string(ffi.cast("reel_status", status))
        status = constant.removeprefix("REEL_ERROR_").lower()
    error = _CLASSES.get(status, Error)(message)
    error.status = status
    return error
