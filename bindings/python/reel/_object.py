"""What the generated classes are made of."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic, TypeVar, overload

from ._call import Call, classes
from .c import ffi, lib
from .errors import Error, failure

Item = TypeVar("Item")
Argument = TypeVar("Argument")
SomeOwner = TypeVar("SomeOwner", bound="Owner")


class Subject:
    """What a C function takes first: an owner, or an owner and a handle."""

    __slots__ = ()
    _ctype: ClassVar[str]
    _desc: ClassVar[str]
    _owner: Owner
    _document: Any
    _key: tuple[Any, ...]

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("reel.") and hasattr(cls, "_ctype"):
            classes[cls._ctype] = cls


class Owner(Subject):
    """An object of the library's. It is destroyed once it is closed or dropped, and no call is
    still using it."""

    _pointer: Any = None
    _key = ()
    _document = None

    @property
    def _owner(self) -> Owner:  # type: ignore[override]
        return self

    def _adopt(self, pointer: Any) -> None:
        self._lock = threading.RLock()
        self._pointer = ffi.gc(pointer, getattr(lib, self._ctype + "_destroy"))

    def close(self) -> None:
        """Frees it now. Using it or its handles afterwards raises StaleError."""
        self._pointer = None

    def __enter__(self: SomeOwner) -> SomeOwner:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


class Handle(Subject):
    """Names something in its owner, which it keeps alive. Two that name the same are equal."""

    __slots__ = ("_owner", "_document", "_key")

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} is made by what it belongs to")

    @classmethod
    def _of(cls, call: Call, struct: Any) -> Any:
        in_document = hasattr(struct, "id")
        numbers = (struct.id,) if in_document else (struct.index, struct.serial)
        document = call.document if call.source is None else call.source._document
        owner: Any = document if in_document else call.owner
        if not any(numbers) or owner is None:
            return None
        handle = object.__new__(cls)
        handle._key = (numbers,)
        handle._owner = owner
        handle._document = owner if in_document else owner._document_of(handle, call.named_in)
        if not in_document and call.source is None:
            call.source = handle
        return handle

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Handle)
            and (self._ctype, self._key) == (other._ctype, other._key)
            and self._owner is other._owner
        )

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        try:
            name = getattr(self, "name", "")
        except Error:
            name = ""
        return f"<{type(self).__name__} {repr(name) if name else self._key[0][0]}>"


class Field(Generic[Item, Argument]):
    """A field of its subject's desc, as an attribute."""

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    def __get__(self, subject: Subject | None, _: type | None = None) -> Item:
        if subject is None:
            return self  # type: ignore[return-value]
        with Call(subject) as call:
            value: Item = call.field(call.get(subject._desc), subject._desc, self.name)
            return value

    def __set__(self, subject: Subject, value: Argument) -> None:
        if not hasattr(subject, "set"):
            raise AttributeError(f"the {self.name} of a {type(subject).__name__} is read-only")
        subject.set(**{self.name: value})


class Items(Sequence[Item]):
    """A live list of what something holds. Those that have names can be found by them."""

    def __init__(self, subject: Subject, stem: str, ctype: str) -> None:
        self._subject, self._stem, self._ctype = subject, stem, ctype

    def __len__(self) -> int:
        with Call(self._subject) as call:
            return int(call.run(self._stem + "_count"))

    def _at(self, index: int) -> Any:
        with Call(self._subject) as call:
            return call.from_c(self._ctype, call.run(self._stem + "_at", index))

    def _named(self, name: str) -> Any:
        if self._stem not in classes or not hasattr(lib, self._stem + "_find"):
            return next((each for each in self if getattr(each, "name", each) == name), None)
        with Call(self._subject) as call:
            return call.from_c(self._ctype, call.run(self._stem + "_find", call.to_c("str", name)))

    @overload
    def __getitem__(self, key: int | str) -> Item:
        ...

    @overload
    def __getitem__(self, key: slice) -> list[Item]:
        ...

    def __getitem__(self, key: int | str | slice) -> Any:
        if isinstance(key, slice):
            return list(self)[key]
        if not isinstance(key, str):
            return self._at(range(len(self))[key])
        if (found := self._named(key)) is None:
            raise failure("not_found", f'there is no {self._stem[5:]} "{key}"')
        return found

    def __iter__(self) -> Iterator[Item]:
        """Over the items as they are now, so that a loop may remove them."""
        return iter([self._at(index) for index in range(len(self))])

    def __contains__(self, key: object) -> bool:
        return self._named(key) is not None if isinstance(key, str) else super().__contains__(key)

    def index(self, value: Any, start: int = 0, stop: int = 2**62) -> int:
        return list(self).index(self[value] if isinstance(value, str) else value, start, stop)

    def __repr__(self) -> str:
        return repr(list(self))
