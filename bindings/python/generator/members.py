"""Turns a C function into a member of a Python class."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, field

from .headers import Function, Variable
from .types import Types, Unsupported, is_size, python_name


@dataclass
class Method:
    """The pieces of a method's source."""

    positional: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)  # Statements.
    arguments: list[str] = field(default_factory=list)
    results: list[tuple[str, str]] = field(default_factory=list)  # Expressions and annotations.


def subject_of(types: Types, function: Function) -> tuple[str, list[Variable]]:
    """The type whose member it is, and the parameters that are left."""
    owner, *rest = function.parameters
    if rest and not rest[0].pointers and not function.name.startswith(owner.type):
        if types.owners.get(rest[0].type) == owner.type:
            return rest[0].type, rest[1:]
    return owner.type, rest


def name_of(function: Function, subject: str) -> str:
    """reel_player_play is Player.play, and reel_track_add is Sequence.add_track."""
    if function.name.startswith(subject + "_"):
        return python_name(function.name.removeprefix(subject + "_"))
    verbs = "add|begin|copy|create|find|get|retarget|update"
    return re.sub(rf"(.*)_({verbs})$", r"\2_\1", function.name.removeprefix("reel_"))


def add_desc(types: Types, method: Method, desc: str) -> None:
    """Its fields become keyword arguments, but a name may also go first."""
    taken = [each.split(":")[0] for each in method.positional]
    given: list[str] = []
    for name, ctype in types.used[types.plain(desc)].items():
        if (name := python_name(name)) in taken:
            raise Unsupported(name)
        where = method.positional if name == "name" and not given else method.keywords
        where.append(f"{name}: {types.argument(ctype)} = DEFAULT")
        given.append(f"{name}={name}")
    method.before.insert(0, f"desc = call.desc({desc!r}, dict({', '.join(given)}))")
    method.arguments.append("desc")


def add_input(types: Types, method: Method, parameter: Variable, count: str) -> None:
    name = python_name(parameter.name)
    ctype = types.of(parameter, count)
    optional = ctype == "reel_log" or ctype.endswith("_desc*")
    where = method.keywords if optional else method.positional
    where.append(f"{name}: {types.argument(ctype)}{' = None' * optional}")
    if count:
        method.arguments.append(f"*call.array({ctype.rpartition('[')[0]!r}, {name})")
    else:
        method.arguments.append(f"call.to_c({ctype!r}, {name})")


def add_output(types: Types, method: Method, parameter: Variable, optional: bool) -> None:
    name = "made_" + parameter.name
    if parameter.pointers > 1 or (parameter.type == "float" and not parameter.length):
        raise Unsupported(name)
    ctype = types.of(Variable(name, parameter.type, length=parameter.length))
    method.before.append(f"{name} = call.new({ctype!r})")
    method.arguments.append(f"{name}[0]" if parameter.length else name)
    method.results.append((f"call.from_c({ctype!r}, {name}[0])", types.result(ctype, optional)))


def add_parameters(types: Types, method: Method, parameters: list[Variable], asks: bool) -> None:
    """A call that only `asks` may find no handle to give."""
    has_array = any(is_size(each) and each.name != "index" for each in parameters)
    rest = list(parameters)
    while rest:
        parameter = rest.pop(0)
        is_pointer = parameter.pointers > (parameter.type in ("char", "reel_document"))
        if parameter.type == "reel_error":
            continue
        if parameter.type == "reel_writer":
            method.before.append("written = bytearray()")
            method.arguments.append("call.writer(written)")
            method.results.append(("bytes(written)", "bytes"))
        elif parameter.name == "desc" and parameter.const:
            add_desc(types, method, parameter.type)
        elif (is_pointer or parameter.length) and not parameter.const:
            if has_array:
                raise Unsupported(parameter.name)
            add_output(types, method, parameter, asks)
        elif is_pointer and has_array:
            if not (rest and is_size(rest[0]) and rest[0].name.endswith("count")):
                raise Unsupported(parameter.name)
            add_input(types, method, parameter, rest.pop(0).name)
        else:
            add_input(types, method, parameter, "")


def method_of(types: Types, function: Function, parameters: list[Variable]) -> Method:
    method = Method()
    result = function.result
    if is_size(result) and [each.name for each in parameters][1:] == ["capacity"]:
        ctype = types.plain(parameters[0].type)
        listed = f"call.listing({function.name!r}, {ctype!r})"
        return Method(results=[(listed, types.result(ctype + "[n]"))])
    if result.pointers and [each.name for each in parameters] == ["count"]:
        ctype = types.plain(result.type)
        listed = f"call.borrow({function.name!r}, {ctype!r})"
        return Method(results=[(listed, types.result(ctype + "[n]"))])

    add_parameters(types, method, parameters, function.parameters[0].const)
    run = f"call.run({', '.join([repr(function.name), *method.arguments])})"
    if result.type == "reel_status":
        method.before.append(run)
        return method
    ctype = types.of(result)
    if not parameters and ctype in types.owners:
        method.results = [(f"call.found({ctype!r}, {run})", types.result(ctype, False))]
    else:
        method.results.insert(0, (f"call.from_c({ctype!r}, {run})", types.result(ctype)))
    return method


def source_of(name: str, method: Method, comment: str, is_property: bool) -> str:
    annotations = [annotation for _, annotation in method.results]
    if not all(annotations):
        raise Unsupported(name)
    returns = ", ".join(annotations) or "None"
    if len(annotations) > 1:
        returns = f"tuple[{returns}]"
    parameters = ["self", *method.positional, *["*"][: len(method.keywords)], *method.keywords]
    body = method.before[:]
    if method.results:
        body.append("return " + ", ".join(expression for expression, _ in method.results))
    lines = ["@builtins.property"] * is_property
    lines.append(f"def {name}({', '.join(parameters)}) -> {returns}:")
    lines += [f"    {textwrap.fill(comment, 90)!r}"] * bool(comment)
    lines += ["    with Call(self) as call:"] + [f"        {line}" for line in body]
    return "\n".join(lines)


def attributes_of(types: Types, subject: str, desc: str) -> dict[str, str]:
    """What a `_get` function fills becomes attributes, and its `_set` function sets them."""
    setter = types.interface.functions.get(subject + "_set")
    members = {"_desc": f"_desc = {types.plain(desc)!r}"}
    for name, ctype in types.used[desc].items():
        if result := types.result(ctype):
            argument = types.argument(ctype) if setter else "t.NoReturn"
            name = python_name(name)
            members[name] = f"{name}: Field[{result}, {argument}] = Field()"
    return members


def members_of(types: Types, function: Function) -> dict[str, str]:
    """Their sources, by name."""
    subject, parameters = subject_of(types, function)
    name = name_of(function, subject)
    stem, _, verb = function.name.rpartition("_")
    functions = types.interface.functions
    if name == "get" and len(parameters) == 1:
        return attributes_of(types, subject, parameters[0].type)
    if stem + "_count" in functions and stem + "_at" in functions:
        if verb == "count" or (verb == "find" and parameters[0].name == "name"):
            return {}
        if verb == "at":
            name = re.sub("(?<=[^e])y$", "ie", stem[5:]) + "s"
            ctype = types.of(function.result)
            head = f"@builtins.property\ndef {name}(self) -> Items[{types.result(ctype, False)}]:"
            return {name: f"{head}\n    return Items(self, {stem!r}, {ctype!r})"}

    method = method_of(types, function, parameters)
    if name == "set" and method.arguments == ["desc"]:
        method.before[0] = method.before[0].replace("call.desc(", "call.changed(")
    is_property = function.result.type != "reel_status" and not method.positional
    return {name: source_of(name, method, function.comment, is_property)}
