"""The whole C interface, as cffi gives it. Nothing here is checked."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

ffi: Any = import_module("reel._declarations").ffi

# Objects may be destroyed after this module at exit, so the libraries are never unloaded. The last
# one needs the others, and so gives their functions too.
_package = Path(__file__).parent
lib: Any = [
    ffi.dlopen(str(_package / path), os.RTLD_NOW | os.RTLD_NODELETE)
    for path in (_package / "libraries.txt").read_text("utf-8").splitlines()
][-1]
