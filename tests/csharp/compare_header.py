#!/usr/bin/env python3
"""Fails if the C# binding lacks or misstates a function, struct, field or constant of the headers.

    dotnet Suite.dll layout | tests/csharp/compare_header.py

Sizes, offsets and values come from the C compiler.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "engine/include"
SOURCES = ROOT / "bindings/csharp/Gridwave"

# The package takes its version from these, C# writes an options struct's size itself, and its Map
# is shared by reference and keeps its engine.
UNBOUND = re.compile(r"GW_API|GW_VERSION_\w+|gw_set_defaults|gw_map_retain|gw_map_engine")
# Plugins are native code, so of plugin.h the binding needs only this.
ADD_PLUGIN = "GW_API gw_status gw_engine_add_plugin(gw_engine *engine, void *plugin);"

NUMBERS = {"bool": "i1", "char": "i1", "uint8_t": "i1", "int32_t": "i4", "uint32_t": "i4"}
NUMBERS |= {"uint64_t": "i8", "size_t": "i8", "float": "f4", "double": "f8", "void": "void"}


def plain(name: str) -> str:
    return name.replace("_", "").lower()


class Header:
    def __init__(self, text: str) -> None:
        self.text = re.sub(r"//.*|\b(const|volatile)\b", "", text) + ADD_PLUGIN
        self.enums = dict(re.findall(r"typedef enum (\w+) \{(.*?)\}", self.text, re.DOTALL))
        self.structs = dict(re.findall(r"typedef struct (\w+) \{(.*?)\}", self.text, re.DOTALL))

    def kind(self, base: str, declarator: str) -> str:
        if "(" in declarator:
            return "*"
        return "*" * declarator.count("*") + NUMBERS.get(base, "i4" if base in self.enums else base)

    def fields(self, struct: str) -> Iterator[tuple[str, str]]:
        for base, rest in re.findall(r"(\w+)([^;]*);", self.structs[struct]):
            for declarator in [rest] if "(" in rest else rest.split(","):
                yield re.findall(r"\w+", declarator)[0], self.kind(base, declarator)

    def functions(self) -> Iterator[list[str]]:
        pattern = r"GW_API\s+(\w+)([ *]+)(gw_\w+)\(([^)]*)\);"
        for base, stars, name, parameters in re.findall(pattern, self.text):
            kinds = [self.kind(*each) for each in re.findall(r"(\w+)([ *]+)\w+", parameters)]
            yield ["function", name, self.kind(base, stars), *kinds]

    def constants(self) -> Iterator[tuple[str, str]]:
        for enum, body in self.enums.items():
            yield from ((enum, name) for name in re.findall(r"(GW_\w+) =", body))
        yield from ((name, name) for name in re.findall(r"#define (GW_\w+) ", self.text))

    def facts(self) -> list[list[str]]:
        lines = []
        for struct in self.structs:
            lines.append(f'printf("struct {struct} %zu\\n", sizeof({struct}));')
            for name, kind in self.fields(struct):
                where = f"offsetof({struct}, {name})"
                lines.append(f'printf("field {struct} {name} %zu {kind}\\n", {where});')
        for group, name in self.constants():
            if not UNBOUND.fullmatch(name):
                lines.append(f'printf("constant {group} {name} %d\\n", (int){name});')
        bound = [function for function in self.functions() if not UNBOUND.fullmatch(function[1])]
        return [line.split() for line in run_c("\n".join(lines)).splitlines()] + bound


def run_c(body: str) -> str:
    program = f"#include <gridwave/gridwave.h>\n#include <stdio.h>\nint main(void) {{\n{body}\n}}"
    with tempfile.TemporaryDirectory() as folder:
        built = f"{folder}/facts"
        compiler = ["cc", f"-I{INCLUDE}", "-xc", "-", "-o", built]
        subprocess.run(compiler, input=program, text=True, check=True)
        return subprocess.run([built], stdout=subprocess.PIPE, text=True, check=True).stdout


def word_agrees(c: str, bound: str) -> bool:
    """An IntPtr or a handle, which is a bare star, may stand for any pointer."""
    return plain(c) == plain(bound) or (bound.endswith("*") and c.startswith(bound))


def agrees(c: list[str], bound: list[str]) -> bool:
    if c[0] == bound[0] == "constant":
        named = bound[1] == c[1] and plain(c[2]).endswith(plain(bound[2]))
        return c[3] == bound[3] and (named or bound[1] == c[2])
    return len(c) == len(bound) and all(map(word_agrees, c, bound))


def main() -> int:
    headers = [file for file in sorted(INCLUDE.glob("gridwave/*.h")) if file.stem != "plugin"]
    facts = Header("".join(file.read_text() for file in headers)).facts()
    bound = [line.split() for line in sys.stdin]
    faults = [f"C# lacks: {' '.join(c)}" for c in facts if not any(agrees(c, b) for b in bound)]
    faults += [
        f"C lacks: {' '.join(b)}"
        for b in bound
        if b[2:] != ["None", "0"] and not any(agrees(c, b) for c in facts)
    ]
    # A declaration alone gives users nothing, so each name must also be used.
    code = " ".join(file.read_text() for file in SOURCES.rglob("*.cs"))
    names = {c[1] if c[0] == "function" else c[2] for c in facts if c[0] in ("function", "field")}
    declared = {word for b in bound for word in b}
    for name in sorted(names & declared):
        if len(re.findall(rf"\b{name}\b", code)) < 2:
            faults.append(f"C# never uses: {name}")
    print(*faults, f"header: {len(faults)} faults in {len(facts)} facts", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
