"""Documents: the parts of them that the headers alone do not describe."""

from __future__ import annotations

import contextlib
import dataclasses
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _generated as generated
from ._call import Call, callback, classes, text_of
from ._object import Handle
from .c import ffi, lib
from .errors import failure
from .units import Floats, Number, Quat, Text, floats_of, frames, ticks_of


@dataclasses.dataclass(frozen=True)
class Explanation:
    """Why a property has its value."""

    base: Any
    result: Any
    absent: bool
    contributors: list[generated.Contributor]


@dataclasses.dataclass(frozen=True)
class Edit:
    """What a commit, an undo or a redo did to one thing."""

    action: generated.EditAction
    item: Handle | Document


def pointer_to(array: NDArray[Any]) -> Any:
    """Good for as long as the array is."""
    return ffi.cast("void *", array.ctypes.data)


def room_for(like: Any, shape: tuple[int, ...] = ()) -> NDArray[Any]:
    """An array for values of the type of `like`, in the form that a host has them."""
    if isinstance(like, (Quat, np.ndarray)):
        return np.empty((*shape, len(like)), np.float32)
    types = {float: np.float32, int: np.int32, bool: np.bool_, str: np.uintp}
    return np.empty(shape, types[type(like)])


def read_strings(values: NDArray[Any]) -> NDArray[Any]:
    """Replaces the addresses in an array from room_for() with their strings."""
    if values.dtype != np.uintp:
        return values
    strings = [text_of(ffi.cast("char *", address)) for address in values.ravel().tolist()]
    return np.array(strings, object).reshape(values.shape)


class Sequence(generated._Sequence):
    __slots__ = ()

    def frames(self, count: ArrayLike) -> Any:
        """The time of a frame at its own rate, or of each of many."""
        return frames(count, self.rate)


class Target(generated._Target):
    __slots__ = ()

    @property
    def node_index(self) -> int | None:
        """Which of a rig's matrices is its own, if it is a node."""
        with Call(self) as call:
            index: int = call.run("reel_node_index")
        return index if index < len(self._document.nodes) else None


class Channel(generated._Channel):
    __slots__ = ()

    def append(self, times: ArrayLike, values: ArrayLike, *, interp: generated.Interp = "linear",
               in_: ArrayLike | None = None, out: ArrayLike | None = None) -> None:
        """Adds keys of floats or rotations after its last: a row of `values` for each time."""
        ticks, floats = ticks_of(times), floats_of(values)
        slopes = {name: floats_of(given) for name, given in (("in", in_), ("out", out))
                  if given is not None}
        if (ticks.ndim != 1 or floats.shape[:1] != ticks.shape
                or any(each.shape != floats.shape for each in slopes.values())):
            raise failure("argument", "each time needs one row of values, and of any slopes")
        with Call(self) as call:
            desc = call.desc("reel_keys_desc", {"interp": interp})
            desc.count, desc.components = len(ticks), int(np.prod(floats.shape[1:]))
            desc.times = pointer_to(ticks)
            for name, array in {"values": floats, **slopes}.items():
                setattr(desc, name, pointer_to(array))
            call.run("reel_channel_append", desc)


def _tell_listener(user: Any, _: Any, notices: Any, count: int) -> None:
    document = ffi.from_handle(user)()
    call, edits = Call(document), []
    for notice in notices[0:count]:
        kind = call.from_c("reel_item_kind", notice.kind)
        held = getattr(getattr(notice, "as"), kind, None)
        item = document if held is None else call.from_c("reel_" + kind, held)
        edits.append(Edit(call.from_c("reel_edit_action", notice.action), item))
    document._listener(edits)


_hear = callback("reel_edit_handler", _tell_listener)


class Document(generated._Document):
    """Targets, and the sequences that animate them. `limits` are those of reel_document_desc."""

    def __init__(self, **limits: int) -> None:
        with Call() as call:
            self._create(call, "reel_document_create", call.desc("reel_document_desc", limits))

    def _create(self, call: Call, function: str, *arguments: Any) -> Document:
        made = ffi.new("reel_document **")
        try:
            call.run(function, *arguments, made)
        finally:
            self._adopt(made[0])
        self._as_user = ffi.new_handle(weakref.ref(self))
        return self

    @property
    def _document(self) -> Document:  # type: ignore[override]
        return self

    def _find(self, ctype: str, name: str) -> Any:
        if ctype == "reel_property":
            return self.find_property(name)
        if not hasattr(self, ctype[5:] + "s"):
            raise TypeError(f"a {classes[ctype].__name__} is needed, not {name!r}")
        return getattr(self, ctype[5:] + "s")[name]

    def find_property(self, name: str) -> generated.Property:
        """By the name "target/property"."""
        for slash in (index for index, letter in enumerate(name) if letter == "/"):
            target, own = name[:slash], name[slash + 1:]
            if target in self.targets and own in self.targets[target].properties:
                return self.targets[target].properties[own]
        raise failure("not_found", f'there is no property "{name}", as "target/property"')

    def _property(self, property: generated.Property | str) -> generated.Property:
        return self.find_property(property) if isinstance(property, str) else property

    @contextlib.contextmanager
    def edit(self, label: str | None = None, *,
             history: generated.History = "step") -> Iterator[Document]:
        """Makes the edits of a `with` block one undo step. An exception takes them all back."""
        with self._lock:
            self.begin_transaction(label=label, history=history)
            try:
                yield self
            except BaseException:
                if self._pointer is not None:
                    self.cancel()
                raise
            self.commit()

    def listen(self, listener: Callable[[list[Edit]], object] | None) -> None:
        """Has `listener` told what each commit, undo or redo did. None removes it."""
        with Call(self) as call:
            call.run("reel_document_listen", _hear if listener else ffi.NULL, self._as_user)
            self._listener = listener

    def suggest_bone_map(self, from_: Document,
                         onto: Target | str | None = None) -> list[generated.NamePair]:
        """Pairs the nodes of another document's skeleton with its own, for retarget_sequence()."""
        with Call(self) as call:
            pairs, count = ffi.new("reel_name_pair[]", len(self.targets)), call.new("size_t")
            call.run("reel_bone_map_suggest", call.to_c("reel_target", onto),
                     call.to_c("reel_document", from_), pairs, len(pairs), count)
            return list(call.items("reel_name_pair", pairs, count[0]))

    def sample_world(self, sequence: Sequence | str, times: ArrayLike) -> Floats:
        """Every node's world matrix at each time: (times, nodes, 4, 4), in the order of `nodes`.
        The translations are `[..., :3, 3]`."""
        ticks = ticks_of(times)
        with Call(self) as call:
            nodes = len(self.nodes)
            matrices = np.empty((*ticks.shape, nodes, 4, 4), np.float32)
            call.run("reel_sample_nodes", call.to_c("reel_sequence", sequence), pointer_to(ticks),
                     ticks.size, pointer_to(matrices), nodes)
        return matrices.swapaxes(-1, -2)

    def sample_node(self, sequence: Sequence | str, node: Target | str, times: ArrayLike) -> Floats:
        """One node's world matrix at each time: (times, 4, 4)."""
        ticks = ticks_of(times)
        matrices = np.empty((*ticks.shape, 4, 4), np.float32)
        with Call(self) as call:
            call.run("reel_sample_node", call.to_c("reel_sequence", sequence),
                     call.to_c("reel_target", node), pointer_to(ticks), ticks.size,
                     pointer_to(matrices))
        return matrices.swapaxes(-1, -2)

    def sample(self, sequence: Sequence | str, property: generated.Property | str,
               times: ArrayLike) -> NDArray[Any]:
        """A property's blended value at each time: (times,), or (times, floats) for several."""
        ticks = ticks_of(times)
        with Call(self) as call:
            handles = call.to_c("reel_sequence", sequence), call.to_c("reel_property", property)
            base = self._property(property).value
            values = room_for(base, ticks.shape)
            call.run("reel_sample_property", *handles, pointer_to(ticks), ticks.size,
                     pointer_to(values), room_for(base).nbytes)
            return read_strings(values)

    def explain(self, sequence: Sequence | str, property: generated.Property | str,
                time: Number) -> Explanation:
        """The sections behind a value, in the order of blending."""
        made = ffi.new("reel_explanation **")
        with Call(self) as call:
            call.run("reel_explain", call.to_c("reel_sequence", sequence),
                     call.to_c("reel_property", property), call.to_c("reel_ticks", time), ffi.NULL,
                     made)
            whole = ffi.gc(made[0], lib.reel_explanation_destroy)
            return Explanation(
                call.from_c("reel_value", whole.base), call.from_c("reel_value", whole.result),
                whole.absent,
                [call.from_c("reel_contributor*", lib.reel_explanation_at(whole, index))
                 for index in range(whole.contributor_count)])


def load(path: Text, **settings: Any) -> Document:
    """Reads a file of any format that libreel knows. `settings` are those of reel_load_desc."""
    with Call() as call:
        return object.__new__(Document)._create(
            call, "reel_document_load", call.to_c("str", path),
            call.desc("reel_load_desc", settings))


def loads(content: bytes, path: Text | None = None, **settings: Any) -> Document:
    """The same for a file's bytes. Other files that it names are looked for beside `path`."""
    with Call() as call:
        data = ffi.from_buffer(content)
        return object.__new__(Document)._create(
            call, "reel_document_load_memory", data, len(data), call.to_c("str", path),
            call.desc("reel_load_desc", settings))
