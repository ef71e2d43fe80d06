#!/usr/bin/env python3
"""Fails unless the ABI differs from a release's by additions alone.

    compare_abi.py OLD-INCLUDE-FOLDER NEW-INCLUDE-FOLDER NEW-LIBRARY

A suppression rule that lets a struct grow also hides other changes to that struct from abidiff.
So the legal additions are cut from the new library's description instead, and abidiff must then
find no change at all.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# These may grow, as may every struct whose first field is `size`.
RETURNED_BY_POINTER = {
    "gw_batch",
    "gw_crowd_view",
    "gw_field",
    "gw_grid",
    "gw_path",
    "gw_report",
    "gw_search_view",
    "gw_strategy_info",
}
# Limits that may rise, since no program sizes its memory by them.
MAY_RISE = {"GW_MAX_WEIGHT_RATIO"}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def includes(include: Path) -> list[str]:
    """The lines that include every public header. gridwave.h must come before its parts."""
    headers = sorted(include.resolve().rglob("*.h"))
    return ["#include <gridwave/gridwave.h>", *(f'#include "{header}"' for header in headers)]


def header_text(include: Path) -> str:
    return "".join(header.read_text() for header in sorted(include.rglob("*.h")))


def describe(include: Path, work: Path) -> Element:
    """The headers' functions and the types that they reach, read from a library of empty ones."""
    declarations = re.findall(r"^(GW_API [^;]+);", header_text(include), re.MULTILINE)
    lines = [*includes(include), *(f"{declaration} {{}}" for declaration in declarations)]
    source, library = work / "empty.c", work / "empty.so"
    source.write_text("\n".join(lines) + "\n")
    output_of("cc", "-w", "-g", "-shared", "-fPIC", "-I", include, source, "-o", library)
    abi = ElementTree.fromstring(output_of("abidw", "--drop-undefined-syms", library))
    if abi.find(".//class-decl[@name='gw_query']/data-member") is None:
        sys.exit(f"abidw found no types in {include}")
    return abi


def missing_functions(abi: Element, library: Path) -> list[str]:
    declared = {symbol.attrib["name"] for symbol in abi.findall("elf-function-symbols/*")}
    exported = output_of("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    return sorted(declared - {*exported, "gw_describe_plugin"})  # Plugins define that one.


def field_names(struct: Element) -> list[str]:
    return [field.attrib["name"] for field in struct.findall("data-member/var-decl")]


def cut_additions(old: Element, new: Element) -> None:
    for struct in old.iter("class-decl"):
        name, fields = struct.attrib["name"], field_names(struct)
        if fields and (fields[0] == "size" or name in RETURNED_BY_POINTER):
            for grown in new.findall(f".//class-decl[@name='{name}']"):
                if field_names(grown)[: len(fields)] == fields:
                    for appended in grown.findall("data-member")[len(fields) :]:
                        grown.remove(appended)
                        grown.set("size-in-bits", struct.attrib["size-in-bits"])
    for enum in old.iter("enum-decl"):
        values = [int(item.attrib["value"]) for item in enum.findall("enumerator")]
        for grown in new.findall(f".//enum-decl[@name='{enum.attrib['name']}']"):
            for appended in grown.findall("enumerator")[len(values) :]:
                if int(appended.attrib["value"]) > max(values):
                    grown.remove(appended)


def constant_names(include: Path) -> list[str]:
    code = header_text(include)
    macros = re.findall(r"^#define (GW_(?!VERSION_|API)\w+) ", code, re.MULTILINE)
    return macros + re.findall(r"\b(GW_\w+) = ", code)


def constant_values(names: list[str], include: Path, work: Path) -> list[str]:
    """No function's type mentions flags or macros, so abidiff sees none of these."""
    lines = ["#include <stdio.h>", *includes(include)]
    lines += ['#define SHOW(x) printf(_Generic(x, char *: "%s\\n", default: "%.21Lg\\n"),\\']
    lines += ["    _Generic(x, char *: x, default: _Generic(x, char *: 0, default: x) + 0.0L));"]
    lines += ["int main(void) {", *(f"SHOW({name})" for name in names), "}"]
    (work / "constants.c").write_text("\n".join(lines) + "\n")
    output_of("cc", "-w", "-I", include, work / "constants.c", "-o", work / "constants")
    return output_of(work / "constants").splitlines()


def main() -> int:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    old_include, new_include, library = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        old, new = describe(old_include, work), describe(new_include, work)
        cut_additions(old, new)
        for name, abi in ("old.abi", old), ("new.abi", new):
            (work / name).write_text(ElementTree.tostring(abi, encoding="unicode"))
        # Without --harmless, a renamed field would pass.
        command = ["abidiff", "--no-default-suppression", "--no-added-syms", "--harmless"]
        same = (
            subprocess.run([*command, "old.abi", "new.abi"], cwd=work, check=False).returncode == 0
        )
        names = constant_names(old_include)
        before = constant_values(names, old_include, work)
        after = constant_values(names, new_include, work)
    for name, was, now in zip(names, before, after, strict=True):
        if was != now and not (name in MAY_RISE and float(now) > float(was)):
            print(f"{name} has changed from {was} to {now}")
            same = False
    for name in missing_functions(new, library):
        print(f"{library} does not export {name}")
        same = False
    print("The ABI has only additions." if same else "The ABI is broken.")
    return 0 if same else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"The ABI could not be compared: {error.cmd[0]} failed")
