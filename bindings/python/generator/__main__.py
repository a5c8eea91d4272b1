"""Writes the generated modules of the package: generator HEADERS PACKAGE OUTPUT COMPILER..."""

from __future__ import annotations

import ast
import re
import sys
import textwrap
from pathlib import Path

import cffi

from . import headers
from .members import members_of, subject_of
from .types import OWNERS, Types, Unsupported, class_name, python_name, wrapped_functions

PREFACE = '''"""Generated from libreel's headers."""

from __future__ import annotations

import builtins
import dataclasses
import enum
import typing as t
from fractions import Fraction

from numpy.typing import ArrayLike

import reel
from ._call import DEFAULT, Call, Fields, enums, silent, structs
from ._object import Field, Handle, Items, Owner
from .c import lib
from .units import Floats, Number, Text
'''


def written_members(package: Path) -> dict[str, set[str]]:
    """What the package's own classes define, which is then not generated."""
    return {
        node.name: {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
        for module in package.glob("[a-z]*.py")
        for node in ast.parse(module.read_text("utf-8")).body
        if isinstance(node, ast.ClassDef)
    }


def classes_of(types: Types, written: dict[str, set[str]]) -> dict[str, str]:
    members: dict[str, list[str]] = {subject: [] for subject in [*OWNERS, *types.owners]}
    for function in wrapped_functions(types.interface):
        subject = subject_of(types, function)[0]
        try:
            made = members_of(types, function)
        except Unsupported:
            continue
        own = written.get(class_name(subject), set())
        members[subject] += [source for name, source in made.items() if name not in own]

    classes = {}
    for subject, sources in members.items():
        name = class_name(subject)
        name = "_" * (name in written) + name
        base = "Owner" if subject in OWNERS else "Handle"
        body = "\n\n".join([f"__slots__ = ()\n_ctype = {subject!r}", *sources])
        classes[name] = f"class {name}({base}):\n" + textwrap.indent(body, "    ")
    return classes


def enum_of(types: Types, ctype: str) -> str:
    name, words = class_name(ctype), types.words(ctype)
    if ctype in types.interface.flags:
        flags = "".join(f"\n    {word.upper()} = lib.{value}" for word, value in words.items())
        return f"class {name}(enum.IntFlag):{flags}"
    values = ", ".join(f"{word!r}: lib.{value}" for word, value in words.items())
    return f"{name} = t.Literal{list(words)}\nenums[{ctype!r}] = {{{values}}}"


def record_of(types: Types, ctype: str) -> str:
    name, fields = class_name(ctype), types.used[ctype]
    lines = ["@dataclasses.dataclass(frozen=True)", f"class {name}:"]
    for field, held in fields.items():
        if result := types.result(held, types.owners.get(held) != "reel_animator"):
            lines.append(f"    {python_name(field)}: {result}")
    return "\n".join([*lines, f"structs[{ctype!r}] = ({name}, {fields})"])


def objects_of(interface: headers.Interface, package: Path) -> str:
    types = Types(interface)
    classes = classes_of(types, written_members(package))
    for module in sorted(package.glob("*.py")):
        for ctype in re.findall(r'"(reel_\w+)\*?"', module.read_text("utf-8")):
            if ctype != "reel_status" and ctype in [*interface.structs, *interface.enums]:
                types.plain(ctype)
    wrapped = {function.header for function in wrapped_functions(interface)}
    flags = [ctype for ctype, header in interface.flags.items() if header in wrapped]
    for ctype in sorted({*types.used, *flags}):
        define = enum_of if ctype in interface.enums else record_of
        classes[class_name(ctype)] = define(types, ctype)

    silent = [
        name
        for name, function in interface.functions.items()
        if function.result.type == "reel_status" and function.parameters[0].const
    ]
    public = [name for name in classes if not name.startswith("_")]
    parts = [PREFACE, f"__all__ = {public}", f"silent.update({silent})", *classes.values()]
    return "\n\n".join(parts) + "\n"


def main() -> None:
    folder, package, output = map(Path, sys.argv[1:4])
    interface = headers.read(folder, sys.argv[4:])
    ffi = cffi.FFI()
    ffi.cdef(interface.declarations)
    ffi.set_source("_declarations", None)
    ffi.compile(str(output))
    (output / "_generated.py").write_text(objects_of(interface, package), "utf-8")


main()
