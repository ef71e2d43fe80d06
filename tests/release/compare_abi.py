#!/usr/bin/env python3
"""Fails unless a shared library differs from a release's by additions alone.

    compare_abi.py OLD-LIBRARY OLD-INCLUDE-FOLDER NEW-LIBRARY NEW-INCLUDE-FOLDER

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
    "gw_field",
    "gw_grid",
    "gw_path",
    "gw_report",
    "gw_search_view",
    "gw_strategy_info",
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def describe(library: Path, include: Path) -> Element:
    """The library's functions, and the types that they reach in the public headers."""
    options = ["--drop-private-types", "--drop-undefined-syms", "--no-elf-needed"]
    abi = ElementTree.fromstring(output_of("abidw", *options, "--headers-dir", include, library))
    if abi.find(".//class-decl[@name='gw_query']/data-member") is None:
        sys.exit(f"{library} has no debug information")
    return abi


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
    code = "".join(header.read_text() for header in include.rglob("*.h"))
    macros = re.findall(r"^#define (GW_(?!VERSION_|API)\w+) ", code, re.MULTILINE)
    return macros + re.findall(r"\b(GW_\w+) = ", code)


def constant_values(names: list[str], include: Path, work: Path) -> list[str]:
    """Lines of NAME = VALUE. No function's type mentions flags or macros, so abidiff sees none."""
    lines = ["#include <stdio.h>"]
    lines += [f'#include "{header}"' for header in sorted(include.resolve().rglob("*.h"))]
    lines += [
        '#define SHOW(x) printf(_Generic(x, char *: "%s = %s\\n", default: "%s = %lld\\n"),\\'
    ]
    lines += ["    #x, _Generic(x, char *: x, default: (long long)(x)));"]
    lines += ["int main(void) {", *(f"SHOW({name})" for name in names), "}"]
    (work / "constants.c").write_text("\n".join(lines) + "\n")
    output_of("cc", "-w", "-I", include, work / "constants.c", "-o", work / "constants")
    return output_of(work / "constants").splitlines()


def main() -> int:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    old_library, old_include, new_library, new_include = map(Path, sys.argv[1:])
    old, new = describe(old_library, old_include), describe(new_library, new_include)
    cut_additions(old, new)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for name, abi in ("old.abi", old), ("new.abi", new):
            (work / name).write_text(ElementTree.tostring(abi, encoding="unicode"))
        # Without --harmless, a renamed field would pass.
        command = ["abidiff", "--no-default-suppression", "--no-added-syms", "--harmless"]
        same = (
            subprocess.run([*command, "old.abi", "new.abi"], cwd=work, check=False).returncode == 0
        )
        names = constant_names(old_include)
        before = constant_values(names, old_include, work)
        for was, now in zip(before, constant_values(names, new_include, work), strict=True):
            if was != now:
                print(f"A constant has changed from {was} to {now}")
                same = False
    print("The ABI has only additions." if same else "The ABI is broken.")
    return 0 if same else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"The ABI could not be compared: {error.cmd[0]} failed")
