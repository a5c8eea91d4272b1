"""libreel from Python: load, author, edit, play and sample animation."""

from ._call import text_of as _text_of
from ._generated import *  # noqa: F401,F403
from .animator import Animator as Animator, Player as Player, Rig as Rig
from .c import lib as _lib
from .document import (
    Channel as Channel,
    Document as Document,
    Edit as Edit,
    Explanation as Explanation,
    Sequence as Sequence,
    Target as Target,
    load as load,
    loads as loads,
)
from .errors import (
    ArgumentError as ArgumentError,
    Error as Error,
    FileError as FileError,
    FormatError as FormatError,
    NotFoundError as NotFoundError,
    OutOfMemoryError as OutOfMemoryError,
    StaleError as StaleError,
    WrongTypeError as WrongTypeError,
)
from .units import Quat as Quat, frames as frames

__version__ = _text_of(_lib.reel_version())
