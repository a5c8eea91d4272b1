"""Which C types Python can be given safely, and how they are annotated.

A type is spelt as `reel._call` reads it: a C name, `str`, `T*` for one or none, `T[3]` for an
array, and `T[field]` for as many as another field says.
"""

from __future__ import annotations

import keyword
import os
import re

from .headers import STANDARD_TYPES, Function, Interface, Variable

OWNERS = ("reel_document", "reel_animator")

# As an argument, and as a result.
ANNOTATIONS = {
    **{name: ("int", "int") for name in [*STANDARD_TYPES, "int", "unsigned"]},
    "_Bool": ("bool", "bool"),
    "float": ("float", "float"),
    "double": ("float", "float"),
    "str": ("Text | None", "str"),
    "reel_ticks": ("Number", "float"),
    "reel_nanoseconds": ("Number", "float"),
    "reel_ratio": ("Number", "Fraction"),
    "reel_matrix": ("ArrayLike", "Floats"),
    "reel_value": ("ArrayLike | None", "t.Any"),
    "reel_log": ("t.Callable[[str], object] | None", ""),
    "reel_progress": ("t.Callable[[float], object] | None", ""),
    "reel_document": ("reel.Document | None", ""),
}

# Only a comment says how many floats such a field points to.
FLOAT_POINTERS = {
    "matrix": "reel_matrix*",
    "inverse_binds": "reel_matrix[joint_count]",
    "points": "float[3][point_count]",
}


class Unsupported(Exception):
    """The declaration does not say enough for a safe conversion."""


def class_name(ctype: str) -> str:
    return ctype.removeprefix("reel_").title().replace("_", "")


def python_name(name: str) -> str:
    return name + "_" * keyword.iskeyword(name)


def is_size(variable: Variable) -> bool:
    return variable.type == "size_t" and not variable.pointers


def wrapped_functions(interface: Interface) -> list[Function]:
    """Systems are written in C, and exceptions carry the messages."""
    return [
        function
        for function in interface.functions.values()
        if function.parameters and function.parameters[0].type in OWNERS
        and function.header != "extend.h" and not function.name.endswith("_message")
    ]


class Types:
    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.used: dict[str, dict[str, str]] = {}  # The enums, and the structs with their fields.
        self.owners = {  # Of each kind of handle.
            second.type: first.type
            for function in wrapped_functions(interface)
            for first, second in zip(function.parameters[:1], function.parameters[1:])
            if [each.name for each in interface.structs.get(second.type, [])]
            in (["id"], ["index", "serial"])
        }
        self.named = {  # The handles that a name can stand for.
            name.removesuffix("_find")
            for name, function in interface.functions.items()
            if name.endswith("_find")
            and [each.name for each in function.parameters][1:] == ["name"]
        } | {"reel_property"}

    def words(self, enum: str) -> dict[str, str]:
        """Each constant, by its name less what they all start with."""
        constants = self.interface.enums[enum]
        shared = os.path.commonprefix(constants).rfind("_") + 1
        return {constant[shared:].lower(): constant for constant in constants}

    def plain(self, ctype: str) -> str:
        if ctype in ANNOTATIONS or ctype in self.owners or ctype in self.used:
            return ctype
        if ctype in self.interface.enums:
            self.used[ctype] = {}
        elif fields := self.fields(ctype):
            self.used[ctype] = fields
        else:
            raise Unsupported(ctype)
        return ctype

    def of(self, variable: Variable, count: str = "") -> str:
        """`count` names what says how many it points to."""
        if variable.type == "char" and variable.pointers and variable.const:
            ctype, pointers = "str", variable.pointers - 1
        elif variable.type == "reel_document" and variable.pointers:
            ctype, pointers = variable.type, variable.pointers - 1
        else:
            ctype, pointers = self.plain(variable.type), variable.pointers
        if not pointers:
            return f"{ctype}[{variable.length}]" if variable.length else ctype
        # A count of points, say, is not one of floats.
        if pointers == 1 and count and (ctype != "float" or count == "count"):
            return f"{ctype}[{count}]"
        if pointers == 1 and (ctype.endswith("_desc") or ctype in ("reel_matrix", "reel_value")):
            return f"{ctype}*"
        raise Unsupported(variable.name)

    def fields(self, struct: str) -> dict[str, str]:
        """Those that Python may see. The rest keep their defaults."""
        found = {}
        variables = self.interface.structs.get(struct, [])
        counts = {"size", "point_count"}
        for variable, after in zip(variables, [*variables[1:], Variable("", "")]):
            is_array = variable.pointers > (variable.type in ("char", "reel_document"))
            count = after.name if is_array and is_size(after) else ""
            counts.add(count)
            if variable.name in counts or variable.name.startswith("padding"):
                continue
            if variable.type == "float" and is_array and variable.name in FLOAT_POINTERS:
                found[variable.name] = FLOAT_POINTERS[variable.name]
                continue
            try:
                found[variable.name] = self.of(variable, count)
            except Unsupported:
                continue
        return found

    def argument(self, ctype: str) -> str:
        if ctype.startswith("float["):
            return "ArrayLike"
        if match := re.fullmatch(r"(.*)\[\w+\]", ctype):
            return f"t.Iterable[{self.argument(match[1])}] | None"
        if ctype.endswith("*"):
            return self.argument(ctype[:-1]).removesuffix(" | None") + " | None"
        if ctype in ANNOTATIONS:
            return ANNOTATIONS[ctype][0]
        if ctype in self.owners:
            return f"reel.{class_name(ctype)}{' | str' * (ctype in self.named)} | None"
        if ctype in self.interface.enums:
            return class_name(ctype)
        first = "str" if ctype == "reel_ease" else self.argument([*self.used[ctype].values()][0])
        return f"{class_name(ctype)} | Fields | {first}"

    def result(self, ctype: str, optional: bool = True) -> str:
        """Empty for a type that cannot be read."""
        if ctype.startswith(("float[", "reel_matrix[")):
            return "Floats"
        if match := re.fullmatch(r"(.*)\[\w+\]", ctype):
            return f"list[{self.result(match[1], False)}]"
        if ctype.endswith("*"):
            return f"{self.result(ctype[:-1], False)} | None"
        if ctype in ANNOTATIONS:
            return ANNOTATIONS[ctype][1]
        if ctype in self.owners:
            return f"reel.{class_name(ctype)}{' | None' * optional}"
        return class_name(ctype)
