"""One call of the library: its locks, its conversions, its callbacks and its failure.

generator/types.py says how the types are spelt. All that comes back from C is copied.
"""

from __future__ import annotations

import dataclasses
import keyword
import math
import os
import threading
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Union

import numpy as np

from .c import ffi, lib
from .errors import Error, failure
from .units import TICKS_PER_SECOND, Quat, floats_of

if TYPE_CHECKING:
    from ._object import Owner, Subject

Fields = Union[tuple[Any, ...], Mapping[str, Any]]

DEFAULT: Any = type("Default", (), {"__repr__": lambda _: "..."})()
"""An argument that leaves its field as it is."""

FOREVER = 2**63 - 1  # REEL_SEQUENCE_END and REEL_NO_BUDGET

# The generated module fills these.
classes: dict[str, Any] = {}
enums: dict[str, dict[str, int]] = {}
structs: dict[str, tuple[type, dict[str, str]]] = {}
silent: set[str] = set()  # The functions that leave no message.

_running = threading.local()


def callback(ctype: str, function: Callable[..., Any]) -> Any:
    """C cannot unwind, so the call that is running raises the function's first exception later."""

    def guarded(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except BaseException as error:
            if getattr(_running, "raised", None) != []:
                raise  # cffi reports it.
            _running.raised.append(error)
            return False if ctype.startswith("bool") else None

    return ffi.callback(ctype, guarded)


def text_of(pointer: Any) -> str:
    return str(ffi.string(pointer).decode("utf-8", "surrogateescape")) if pointer else ""


def spelling(ctype: str) -> Any:
    return "char *" if ctype == "str" else ctype


class Call:
    """Within `with`, no other thread uses the objects that it was given, and none is destroyed."""

    def __init__(self, subject: Subject | None = None) -> None:
        self.subject = subject
        self.owner = subject._owner if subject is not None else None
        self.document = subject._document if subject is not None else None
        # A document among the arguments is that of the next handle, or for a rig of all the rest.
        self.named_in = self.document
        self.source: Any = None  # The first rig or player among the results: later ones are its.
        self.first: list[Any] = []
        self.kept: list[Any] = []
        self.locks: list[Any] = []
        self.values: list[Any] = []

    def __enter__(self) -> Call:
        if self.subject is not None:
            self.first = [self.use(self.subject._owner), *self.subject._key]
        return self

    def __exit__(self, *_: object) -> None:
        self.first.clear()
        self.kept.clear()
        while self.locks:
            self.locks.pop().release()

    def use(self, owner: Owner) -> Any:
        pointer = self.keep(owner._pointer)
        if pointer is None:
            raise failure("stale", f"the {type(owner).__name__.lower()} is closed")
        owner._lock.acquire()
        self.locks.append(owner._lock)
        return pointer

    def keep(self, memory: Any) -> Any:
        self.kept.append(memory)
        return memory

    def run(self, name: str, *arguments: Any) -> Any:
        """Supplies the subject and the reel_error, and raises a failure."""
        try:
            return self._run(name, arguments)
        except Error as error:
            if error.status != "type" or not self._reinterpret():
                raise
            refusal = error
        try:
            return self._run(name, arguments)
        except Error as error:
            raise (refusal if error.status == "type" else error) from None

    def _run(self, name: str, arguments: tuple[Any, ...]) -> Any:
        function = getattr(lib, name)
        signature = ffi.typeof(function)
        errors = [ffi.new("reel_error *")] if signature.args[-1] is ERROR else []
        outer = getattr(_running, "raised", None)
        raised = _running.raised = list[BaseException]()
        try:
            result = function(*self.first, *arguments, *errors)
        finally:
            _running.raised = outer
        if raised:
            raise raised.pop()
        if signature.result is not STATUS or result == lib.REEL_OK:
            return result
        if errors:
            raise failure(result, text_of(errors[0].message))
        if name in silent or self.owner is None:
            raise failure(result, f"{name}: {text_of(lib.reel_status_name(result))}")
        raise failure(result, text_of(getattr(lib, f"{self.owner._ctype}_message")(self.first[0])))

    def _reinterpret(self) -> bool:
        """An int may be meant as a float and four floats as a rotation. Only the library knows."""
        changed = False
        for value in self.values:
            if value.type == lib.REEL_TYPE_INT:
                getattr(value, "as").floats[0] = getattr(value, "as").integer
                value.type, changed = lib.REEL_TYPE_FLOAT, True
            elif value.type == lib.REEL_TYPE_FLOAT and value.count == 4:
                value.type, changed = lib.REEL_TYPE_QUAT, True
        return changed

    # From Python to C.

    def new(self, ctype: str) -> Any:
        place = self.keep(ffi.new(ffi.getctype(spelling(ctype), "*")))
        if ctype in structs and hasattr(lib, ctype + "_init"):
            getattr(lib, ctype + "_init")(place, ffi.sizeof(ctype))
        return place

    def desc(self, ctype: str, fields: Mapping[str, Any]) -> Any:
        return self._fill(self.new(ctype), ctype, fields)

    def get(self, ctype: str) -> Any:
        """The subject's desc."""
        assert self.subject is not None
        desc = self.new(ctype)
        self.run(self.subject._ctype + "_get", desc)
        return desc

    def changed(self, ctype: str, fields: Mapping[str, Any]) -> Any:
        return self._fill(self.get(ctype), ctype, fields)

    def _fill(self, struct: Any, ctype: str, given: Mapping[str, Any]) -> Any:
        fields = structs[ctype][1]
        arrays = {  # With the field that counts each.
            name: held.rpartition("[")[2][:-1]
            for name, held in fields.items()
            if held.endswith("]") and not held[-2].isdigit()
        }
        lengths = {name: getattr(struct, count) for name, count in arrays.items()}
        for name, value in given.items():
            name = name.removesuffix("_")
            if name not in fields:
                raise TypeError(f"{ctype} has no field {name!r}")
            if value is DEFAULT:
                continue
            if name in arrays:
                pointer, lengths[name] = self.array(fields[name].rpartition("[")[0], value)
                setattr(struct, name, pointer)
                if pointer or [*arrays.values()].count(arrays[name]) == 1:
                    setattr(struct, arrays[name], lengths[name])
            else:
                setattr(struct, name, self.to_c(fields[name], value))
            if fields[name] == "reel_value":
                self.values.append(getattr(struct, name))
        for name, count in arrays.items():
            if getattr(struct, name) and lengths[name] != getattr(struct, count):
                raise failure("argument", f"{name} has {lengths[name]} items, and the {count} "
                              f"is {getattr(struct, count)}")
        return struct

    def array(self, ctype: str, values: Any) -> tuple[Any, int]:
        if values is None:
            return ffi.NULL, 0
        if isinstance(values, str):
            raise TypeError(f"a list is needed, not the string {values!r}")
        items = [self.to_c(ctype, value) for value in values]
        memory = self.keep(ffi.new(ffi.getctype(spelling(ctype), "[]"), items))
        return ffi.cast("void *", memory), len(items)

    def to_c(self, ctype: str, value: Any) -> Any:
        if ctype.endswith("*"):
            if value is None:
                return ffi.NULL
            return ffi.cast("void *", ffi.addressof(self.to_c(ctype[:-1], value)))
        if ctype.endswith("]"):
            item, _, length = ctype[:-1].rpartition("[")
            if len(value) != int(length):
                raise failure("type", f"{length} items are needed, not {len(value)}")
            return [self.to_c(item, each) for each in value]
        if convert := getattr(self, "_to_" + ctype, None):
            return convert(value)
        if ctype in classes:
            return self._handle_to_c(ctype, value)
        if ctype in enums:
            if value not in enums[ctype]:
                raise failure("argument", f"{value!r} is not one of {', '.join(enums[ctype])}")
            return enums[ctype][value]
        return self._struct_to_c(ctype, value) if ctype in structs else value

    def _struct_to_c(self, ctype: str, value: Any) -> Any:
        names = structs[ctype][1]
        if dataclasses.is_dataclass(value):
            value = vars(value)
        elif not isinstance(value, Mapping):
            items = value if isinstance(value, (tuple, list)) else [value]
            if len(items) > len(names):
                raise failure("type", f"{ctype} has only these fields: {', '.join(names)}")
            value = dict(zip(names, items))
        return self.desc(ctype, value)[0]

    def _handle_to_c(self, ctype: str, value: Any) -> Any:
        if value is None:
            return self.new(ctype)[0]
        if isinstance(value, str) and self.named_in is not None:
            value = self.named_in._find(ctype, value)
        if not isinstance(value, classes[ctype]):
            raise TypeError(f"a {classes[ctype].__name__} is needed, not {value!r}")
        home = self.named_in if value._owner is value._document else self.owner
        if value._owner is not home:
            kind = type(value._owner).__name__.lower()
            raise failure("argument", f"{value!r} belongs to another {kind}")
        if self.owner is self.document:
            self.named_in = self.document
        return value._key[0]

    def _to_reel_document(self, document: Any) -> Any:
        if document is None:
            return ffi.NULL
        if not isinstance(document, classes["reel_document"]):
            raise TypeError(f"a Document is needed, not {document!r}")
        self.named_in = document
        return self.use(document)

    def _to_str(self, text: Any) -> Any:
        if text is None:
            return ffi.NULL
        encoded = str.encode(os.fspath(text), "utf-8", "surrogateescape")
        if b"\0" in encoded:
            raise failure("argument", f"{text!r} has a null character")
        return self.keep(ffi.new("char[]", encoded))

    def _to_reel_ticks(self, seconds: Any) -> Any:
        return FOREVER if seconds == math.inf else lib.reel_ticks_from_seconds(seconds)

    def _to_reel_nanoseconds(self, seconds: Any) -> int:
        return round(min(float(seconds) * 1e9, FOREVER))

    def _to_reel_ratio(self, number: Any) -> Any:
        return lib.reel_ratio_from_double(number)

    def _to_reel_ease(self, ease: Any) -> Any:
        if not isinstance(ease, str):
            return self._struct_to_c("reel_ease", ease)
        found = self.new("reel_ease")
        if lib.reel_ease_find(self._to_str(ease), found) != lib.REEL_OK:
            raise failure("not_found", f"no ease is named {ease!r}")
        return found[0]

    def _to_reel_matrix(self, matrix: Any) -> Any:
        if np.shape(matrix) != (4, 4):
            raise failure("type", f"a matrix has the shape (4, 4), not {np.shape(matrix)}")
        return self.keep(ffi.new("reel_matrix *", [floats_of(matrix).ravel("F").tolist()]))[0]

    def _to_reel_value(self, given: Any) -> Any:
        value = self.new("reel_value")[0]
        held = getattr(value, "as")
        value.count = int(given is not None)
        if isinstance(given, (bool, np.bool_)):
            value.type, held.boolean = lib.REEL_TYPE_BOOL, bool(given)
        elif isinstance(given, (int, np.integer)):
            value.type, held.integer = lib.REEL_TYPE_INT, given
        elif isinstance(given, str):
            value.type, held.string = lib.REEL_TYPE_STRING, self._to_str(given)
        elif given is not None:
            floats = floats_of(given).ravel()
            value.type = lib.REEL_TYPE_QUAT if isinstance(given, Quat) else lib.REEL_TYPE_FLOAT
            value.count = floats.size
            if floats.size > len(held.floats):
                held.array = self.keep(ffi.from_buffer("float[]", floats))
            else:
                held.floats = floats.tolist()
        self.values.append(value)
        return value

    def _callback(self, ctype: str, function: Callable[..., Any]) -> list[Any]:
        return [self.keep(callback(ctype, function)), ffi.NULL]

    def _to_reel_log(self, log: Any) -> Any:
        if log is None:
            return self.new("reel_log")[0]
        return self._callback("void(void *, char *)", lambda _, text: (log(text_of(text)), None)[1])

    def _to_reel_progress(self, report: Any) -> Any:
        if report is None:
            return self.new("reel_progress")[0]
        return self._callback("bool(void *, double)", lambda _, share: report(share) is not False)

    def writer(self, written: bytearray) -> Any:
        def write(_: Any, data: Any, size: int) -> bool:
            written.extend(ffi.buffer(data, size))
            return True

        return self._callback("bool(void *, char *, size_t)", write)

    # From C to Python.

    def from_c(self, ctype: str, value: Any) -> Any:
        if ctype.endswith("*"):
            held = ctype[:-1]
            return self.from_c(held, ffi.cast(held + "*", value)[0]) if value else None
        if ctype.endswith("]"):
            return self.items(ctype.rpartition("[")[0], value, len(value))
        if convert := getattr(self, "_from_" + ctype, None):
            return convert(value)
        if ctype in classes:
            return classes[ctype]._of(self, value)
        if ctype in enums:
            return next(word for word, number in enums[ctype].items() if number == value)
        if ctype not in structs:
            return value
        record = structs[ctype][0]
        return record(*(self.field(value, ctype, each.name) for each in dataclasses.fields(record)))

    def field(self, struct: Any, ctype: str, name: str) -> Any:
        name = name[:-1] if keyword.iskeyword(name[:-1]) else name
        held = structs[ctype][1][name]
        item, _, count = held[:-1].rpartition("[")
        if item and not count.isdigit():
            pointer = getattr(struct, name)
            return self.items(item, pointer, getattr(struct, count) if pointer else 0)
        return self.from_c(held, getattr(struct, name))

    def items(self, ctype: str, pointer: Any, count: int) -> Any:
        if not ctype.startswith(("float", "reel_matrix")):
            return [self.from_c(ctype, pointer[index]) for index in range(count)]
        floats = np.empty((count, ffi.sizeof(ctype) // 4), np.float32)
        ffi.memmove(floats, pointer, floats.nbytes)
        if ctype == "reel_matrix":
            return floats.reshape(count, 4, 4).swapaxes(1, 2)
        return floats[:, 0] if ctype == "float" else floats

    def found(self, ctype: str, handle: Any) -> Any:
        """A handle that the subject has unless it is gone, or of another kind."""
        if (result := self.from_c(ctype, handle)) is None:
            raise failure("not_found", f"{self.subject!r} has no such {ctype[5:]}")
        return result

    def listing(self, name: str, ctype: str) -> Any:
        """What a function writes to an array with a capacity."""
        memory = ffi.new(ctype + "[]", self.run(name, ffi.NULL, 0))
        return self.items(ctype, memory, self.run(name, memory, len(memory)))

    def borrow(self, name: str, ctype: str) -> Any:
        """A copy of the array that a function points to."""
        count = self.new("size_t")
        return self.items(ctype, self.run(name, count), count[0])

    def _from_str(self, pointer: Any) -> str:
        return text_of(pointer)

    def _from_reel_ticks(self, ticks: int) -> float:
        return math.inf if ticks == FOREVER else ticks / TICKS_PER_SECOND

    def _from_reel_nanoseconds(self, nanoseconds: int) -> float:
        return nanoseconds / 1e9

    def _from_reel_ratio(self, ratio: Any) -> Fraction:
        return Fraction(ratio.numerator, ratio.denominator)

    def _from_reel_matrix(self, matrix: Any) -> Any:
        return self.items("reel_matrix", matrix.m, 1)[0]

    def _from_reel_value(self, value: Any) -> Any:
        held = getattr(value, "as")
        if value.type in (lib.REEL_TYPE_FLOAT, lib.REEL_TYPE_QUAT):
            pointer = held.array if value.count > len(held.floats) else held.floats
            floats = self.items("float", pointer, value.count)
            if value.type == lib.REEL_TYPE_QUAT:
                return Quat(*floats.tolist())
            return floats.item() if value.count == 1 else floats
        if value.type == lib.REEL_TYPE_STRING:
            return text_of(held.string)
        if value.type == lib.REEL_TYPE_BOOL:
            return held.boolean
        return held.integer if value.type == lib.REEL_TYPE_INT else None


ERROR = ffi.typeof("reel_error *")
STATUS = ffi.typeof("reel_status")
