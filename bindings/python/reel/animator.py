"""Playing: the parts of it that the headers alone do not describe."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _generated as generated
from ._call import Call, Fields, callback
from ._object import Handle
from .c import ffi, lib
from .document import Document, pointer_to, read_strings, room_for
from .errors import failure
from .units import Floats, Number, Quat


class Animator(generated._Animator):
    """Holds rigs and players. `settings` are those of reel_animator_desc, such as `threads`."""

    def __init__(self, on_notice: Callable[[generated.Notice], object] | None = None,
                 **settings: Any) -> None:
        # Of each rig and player. Indexes are used again, so these do not pile up.
        self._documents: dict[tuple[str, int], tuple[object, Document | None]] = {}
        self._bound: dict[object, dict[object, Any]] = {}  # Each rig's arrays.
        animator = weakref.ref(self)  # A call that sends notices keeps it alive.

        def hear(_: Any, notice: Any) -> None:
            assert on_notice
            on_notice(Call(animator()).from_c("reel_notice*", notice))

        with Call() as call:
            desc = call.desc("reel_animator_desc", settings)
            if on_notice:
                desc.on_notice = call.keep(callback("reel_notice_handler *", hear))
            made = ffi.new("reel_animator **")
            call.run("reel_animator_create", desc, made)
            self._callbacks = call.kept[:]
            self._adopt(made[0])

    def _document_of(self, handle: Handle, given: Document | None) -> Document | None:
        """The document that the handle was first seen with."""
        slot = handle._ctype, handle._key[0][0]
        key, document = self._documents.get(slot, (None, None))
        if key != handle._key and given is not None:
            key, document = self._documents[slot] = handle._key, given
        return document if key == handle._key else None

    def flush(self, budget: Number = math.inf) -> generated.FlushReport:
        """Evaluates what is queued, for at most `budget` seconds. Other threads run meanwhile."""
        with Call(self) as call:
            call.run("reel_animator_flush", call.to_c("reel_nanoseconds", budget))
            runner = call.run("reel_animator_runner")
            report: generated.FlushReport = call.from_c("reel_flush_report*",
                                                        lib.reel_runner_report(runner))
            return report


class Rig(generated._Rig):
    """`rig["lamp/intensity"]` is the value that was last published."""

    __slots__ = ()

    def _read(self, function: str, name: generated.Property | str) -> Any:
        with Call(self) as call:
            handle = call.to_c("reel_property", name)
            base = self._document._property(name).value
            value = room_for(base)
            call.run(function, handle, pointer_to(value), value.nbytes)
            value = read_strings(value)
        if isinstance(base, Quat):
            return Quat(*value.tolist())
        return value if value.ndim else value.item()

    def __getitem__(self, property: generated.Property | str) -> Any:
        return self._read("reel_rig_get_property", property)

    def get_base(self, property: generated.Property | str) -> Any:
        """What it shows when nothing animates it."""
        return self._read("reel_rig_get_property_base", property)

    def _pack(self, call: Call, name: generated.Property | str, value: Any) -> tuple[Any, int]:
        """A value of the property, as a pointer and a size."""
        packed = call.keep(room_for(self._document._property(name).value))
        if packed.dtype == np.uintp:
            packed[()] = int(ffi.cast("uintptr_t", call.to_c("str", value)))
        elif np.shape(value) == packed.shape:
            np.copyto(packed, value)
        else:
            raise failure("type", f"the shape must be {packed.shape}, not {np.shape(value)}")
        return pointer_to(packed), packed.nbytes

    def set_base(self, property: generated.Property | str, value: ArrayLike) -> None:
        """The next flush shows it."""
        with Call(self) as call:
            call.run("reel_rig_set_property_base", call.to_c("reel_property", property),
                     *self._pack(call, property, value))

    def tween(self, property: generated.Property | str, value: ArrayLike, duration: Number = 0, *,
              ease: generated.Ease | Fields | str = "linear", frequency: float = 0,
              damping: float = 1) -> None:
        """Moves its base to `value`, with an ease over `duration` or on a spring."""
        with Call(self) as call:
            desc = call.desc("reel_tween_desc", dict(duration=duration, ease=ease,
                                                     frequency=frequency, damping=damping))
            call.run("reel_rig_tween", *self._names(call, property),
                     *self._pack(call, property, value), desc)

    def tween_left(self, property: generated.Property | str) -> float:
        """The seconds until its tween ends."""
        with Call(self) as call:
            left = call.new("reel_ticks")
            call.run("reel_rig_tween_left", *self._names(call, property), left)
            return float(call.from_c("reel_ticks", left[0]))

    def _names(self, call: Call, name: generated.Property | str) -> tuple[Any, Any]:
        call.to_c("reel_property", name)
        found = self._document._property(name)
        return call.to_c("str", found.target.name), call.to_c("str", found.name)

    def bind(self, property: generated.Property | str, array: NDArray[Any]) -> None:
        """Has flushes write the property to an array, or to a row of one, and keeps that alive."""
        with Call(self) as call:
            dtype = room_for(self.get_base(property)).dtype
            if dtype == np.uintp or array.dtype != dtype:
                raise failure("type", f"{property} cannot be bound to an array of {array.dtype}")
            memory = ffi.from_buffer(array, require_writable=True)
            call.run("reel_rig_bind", *self._names(call, property), memory, array.nbytes)
            self._hold(self._document._property(property), memory)

    def unbind(self, property: generated.Property | str) -> None:
        with Call(self) as call:
            call.run("reel_rig_unbind", *self._names(call, property))
            self._hold(self._document._property(property), None)

    def bind_skin(self, skin: generated.Skin | str, array: Floats,
                  second: Floats | None = None) -> None:
        """Has flushes write a skin's matrices to an array, (joints, 3, 4) or (joints, 4, 4), and
        keeps that alive. With a second one, acquire_skin() says which to read."""
        arrays = [array] if second is None else [array, second]
        if array.shape[1:] not in ((3, 4), (4, 4)) or any(
                each.dtype != np.float32 or each.shape != array.shape for each in arrays):
            raise failure("type", "a skin needs float32 arrays of (joints, 3, 4) or (joints, 4, 4)")
        memory = [ffi.from_buffer(each, require_writable=True) for each in arrays]
        with Call(self) as call:
            desc = call.desc("reel_skin_output_desc",
                             dict(form="3x4", capacity=len(array), stride=array.shape[1] * 16))
            for buffer, matrices in zip(desc.buffers, memory):
                buffer.matrices = matrices
            handle = call.to_c("reel_skin", skin)
            call.run("reel_rig_bind_skin", handle, desc)
            self._hold(handle, memory)
        for each in arrays:
            each[:, 3:] = 0, 0, 0, 1

    def unbind_skin(self, skin: generated.Skin | str) -> None:
        with Call(self) as call:
            handle = call.to_c("reel_skin", skin)
            call.run("reel_rig_unbind_skin", handle)
            self._hold(handle, None)

    def _hold(self, use: object, memory: Any) -> None:
        assert isinstance(self._owner, Animator)
        self._owner._bound.setdefault(self._key, {})[use] = memory

    def destroy(self) -> None:
        """Destroys its players too. Bound arrays are not touched again."""
        assert isinstance(self._owner, Animator)
        with Call(self) as call:
            call.run("reel_rig_destroy")
            self._owner._bound.pop(self._key, None)

    def save(self) -> bytes:
        """A snapshot of its playback."""
        with Call(self) as call:
            size = call.new("size_t")
            call.run("reel_rig_save", ffi.NULL, 0, size)
            snapshot = ffi.new("char[]", size[0])
            call.run("reel_rig_save", snapshot, len(snapshot), size)
            return bytes(ffi.buffer(snapshot, size[0]))

    def restore(self, snapshot: bytes) -> None:
        """Puts it back to a snapshot of a rig of the same document."""
        with Call(self) as call:
            data = ffi.from_buffer(snapshot)
            call.run("reel_rig_restore", data, len(data))
            call.listing("reel_rig_players", "reel_player")  # New ones need their document.

    def shown_time(self) -> float | None:
        """The animator's time that its values are of, or None until it has been published."""
        with Call(self) as call:
            ticks = call.new("reel_ticks")
            call.run("reel_rig_shown_time", ticks)
            return call.from_c("reel_ticks", ticks[0]) if ticks[0] >= 0 else None

    @property
    def matrices(self) -> Floats:
        """A copy of the world matrices, (nodes, 4, 4), in the order of the document's `nodes`."""
        with Call(self) as call:
            count = call.new("size_t")
            if not (pointer := call.run("reel_rig_matrices", count)):
                self.staleness()  # Raises, unless the rig only has no nodes.
            matrices: Floats = call.items("reel_matrix", pointer, count[0])
            return matrices

    def matrix(self, node: str) -> Floats:
        """A copy of one node's world matrix."""
        with Call(self) as call:
            pointer = call.run("reel_rig_matrix", call.to_c("str", node))
            if not pointer:
                self.staleness()  # Raises if the rig is gone.
                raise failure("not_found", f'the rig has no node "{node}"')
            matrix: Floats = call.from_c("reel_matrix*", pointer)
            return matrix

    def skin(self, index: int = 0) -> Floats:
        """Each joint's world matrix times its inverse bind matrix: (joints, 4, 4)."""
        matrices = np.empty((len(self._document.skins[index].joints), 4, 4), np.float32)
        with Call(self) as call:
            call.run("reel_rig_skin", index, pointer_to(matrices), len(matrices))
        return matrices.swapaxes(1, 2)


class Player(generated._Player):
    __slots__ = ()

    def stop(self, ending: generated.Ending = "restore") -> None:
        """Stops it and rewinds. With "keep", what it shows becomes the base."""
        with Call(self) as call:
            call.run("reel_player_stop", call.to_c("reel_ending", ending))

    def get_parameters(self, count: int) -> Floats:
        """Its point in its blend space, which has `count` dimensions."""
        parameters = np.empty(count, np.float32)
        with Call(self) as call:
            call.run("reel_player_get_parameters", pointer_to(parameters), count)
        return parameters
