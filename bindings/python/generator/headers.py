"""Reads libreel's public headers."""

from __future__ import annotations

import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pycparser import CParser, c_ast, c_generator

# cffi knows these, and the parser only needs to be told that they are types.
STANDARD_TYPES = ["size_t", "ptrdiff_t", "uintptr_t"] + [
    f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)
]


@dataclass
class Variable:
    """A parameter, a field or a result."""

    name: str
    type: str  # Beneath its pointers and its array; empty for a function or a union.
    pointers: int = 0
    length: str = ""  # Of an array.
    const: bool = False


@dataclass
class Function:
    name: str
    result: Variable
    parameters: list[Variable]
    header: str
    comment: str


@dataclass
class Interface:
    declarations: str = ""
    functions: dict[str, Function] = field(default_factory=dict)
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    enums: dict[str, list[str]] = field(default_factory=dict)
    flags: dict[str, str] = field(default_factory=dict)  # Enums of bits, and their headers.


def source_of(node: Any) -> str:
    return str(c_generator.CGenerator().visit(node))


def preprocess(headers: list[Path], compiler: list[str]) -> str:
    """With empty standard headers, since the parser does not know a C library's extensions."""
    with tempfile.TemporaryDirectory() as standard:
        for header in headers:
            for name in re.findall(r"#include <(\w+\.h)>", header.read_text("utf-8")):
                Path(standard, name).touch()
        options = ["-E", "-nostdinc", "-undef", "-U__GNUC__", "-Dbool=_Bool", "-DREEL_INLINE_API="]
        return subprocess.check_output(
            [*compiler, *options, f"-I{standard}", f"-I{headers[0].parent.parent}", "-"],
            input="".join(f"#include <reel/{header.name}>\n" for header in headers),
            encoding="utf-8",
        )


def variable_of(name: str, node: Any) -> Variable:
    variable = Variable(name, "")
    while isinstance(node, (c_ast.PtrDecl, c_ast.ArrayDecl)):
        if isinstance(node, c_ast.PtrDecl):
            variable.pointers += 1
        elif variable.length or not node.dim:
            return variable
        else:
            variable.length = source_of(node.dim)
        node = node.type
    if isinstance(node.type, c_ast.IdentifierType):
        variable.type = " ".join(node.type.names)
        variable.const = "const" in node.quals
    return variable


def comments_of(headers: list[Path]) -> dict[str, str]:
    pattern = re.compile(r"/\*\*((?:(?!\*/|@[{}]).)*)\*/\s*REEL_API[^(]*?(\w+)\(", re.DOTALL)
    return {
        name: " ".join(re.sub(r"\n \*", " ", comment).split())
        for header in headers
        for comment, name in pattern.findall(header.read_text("utf-8"))
    }


def add_type(interface: Interface, name: str, node: Any) -> None:
    if isinstance(node, c_ast.Struct) and node.decls:
        interface.structs[name] = [variable_of(each.name, each.type) for each in node.decls]
    elif isinstance(node, c_ast.Enum):
        interface.enums[name] = [each.name for each in node.values.enumerators]
        if "<<" in source_of(node):
            interface.flags[name] = Path(node.coord.file).name


def read(folder: Path, compiler: list[str]) -> Interface:
    """All the headers in `folder`, as one."""
    headers = sorted(folder.glob("*.h"))
    comments = comments_of(headers)
    standard = "".join(f"typedef int {name};\n" for name in STANDARD_TYPES)
    tree = CParser().parse(standard + preprocess(headers, compiler))
    interface = Interface()
    for node in tree.ext[len(STANDARD_TYPES):]:
        if isinstance(node, c_ast.FuncDef):
            node = node.decl
        if "static" in node.storage:
            continue
        interface.declarations += source_of(node) + ";\n"
        if isinstance(node, c_ast.Typedef):
            add_type(interface, node.name, node.type.type)
        elif isinstance(node.type, c_ast.FuncDecl):
            interface.functions[node.name] = Function(
                node.name,
                variable_of("", node.type.type),
                [variable_of(each.name, each.type) for each in node.type.args.params if each.name],
                Path(node.coord.file).name,
                comments.get(node.name, ""),
            )
    return interface
