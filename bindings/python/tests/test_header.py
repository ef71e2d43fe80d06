"""The package's structs, constants and calls, against what a C compiler makes of the headers."""

import ctypes
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gridwave as gw
from gridwave import _errors, _native, _storage

INCLUDE = Path(__file__).parents[3] / "engine/include"
HEADERS = "".join(file.read_text() for file in (INCLUDE / "gridwave").glob("*.h"))
FLOATS = {ctypes.c_float: "float", ctypes.c_double: "double"}


def c_name(struct: type) -> str:
    return "gw" + re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), struct.__name__)


def facts_of(struct: Any) -> Iterator[str]:
    """C expressions that hold if a struct is the header's, or the start of it."""
    name = c_name(struct)
    # A struct that begins with its size may be shorter, and so may one that the library returns.
    may_be_shorter = struct._fields_[0][0] == "size" or re.search(
        rf"\b{name} \*\*|const {name} \*(report|gw_)", HEADERS
    )
    yield f"{ctypes.sizeof(struct)} {'<=' if may_be_shorter else '=='} sizeof({name})"
    for field, kind in struct._fields_:
        member = f"(({name} *)0)->{field}"
        yield f"offsetof({name}, {field}) == {getattr(struct, field).offset}"
        yield f"sizeof({member}) == {ctypes.sizeof(kind)}"
        own = c_name(kind) if issubclass(kind, ctypes.Structure) else FLOATS.get(kind)
        if own:
            yield f"_Generic({member}, {own}: 1, default: 0)"
        else:
            yield f"_Generic({member}, float: 0, double: 0, default: 1)"


def test_structs_and_constants_are_the_headers(tmp_path: Path) -> None:
    facts = [f"sizeof(gw_edge) == {_storage.EDGE.itemsize}"]
    for name, value in vars(_native).items():
        if isinstance(value, type) and value.__module__ == _native.__name__:
            facts += facts_of(value)
        elif name.isupper() and isinstance(value, int | float):
            facts.append(f"GW_{name} == {value}{'F' if isinstance(value, float) else ''}")
    assert len(facts) > 300
    checks = "".join(f'    if (!({fact})) puts("{fact}");\n' for fact in facts)
    program = f"#include <gridwave/gridwave.h>\n#include <stdio.h>\nint main(void) {{\n{checks}}}"
    built = tmp_path / "facts"
    compiler = ["cc", f"-I{INCLUDE}", "-xc", "-", "-o", str(built)]
    subprocess.run(compiler, input=program, text=True, check=True)
    assert subprocess.check_output([built], text=True) == ""


def test_each_name_that_is_used_is_declared() -> None:
    code = "".join(file.read_text() for file in Path(gw.__file__).parent.glob("*.py"))
    for function in set(re.findall(r"library\.(gw_\w+)", code)):
        declared = re.search(rf"GW_API (.*?) ?{function}\(", HEADERS)
        assert declared, function
        # ctypes takes any result for an int, unless it is told otherwise.
        is_int = declared[1] in ("gw_status", "int32_t", "void")
        assert is_int == (getattr(_native.library, function).restype in (ctypes.c_int, None)), (
            function
        )
    for name in _errors._KEYWORDS:
        assert all(re.search(rf"\b{part}\b", HEADERS) for part in name.split("."))
