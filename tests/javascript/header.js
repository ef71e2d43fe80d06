// Prints C that compiles only if the module's structs and constants are those of the headers, and
// fails if the module lacks a flag of theirs.
//   node header.js INCLUDE-FOLDER
import assert from "node:assert";
import { readFileSync } from "node:fs";
import * as gw from "gridwave";
import * as names from "./node_modules/gridwave/arguments.js";
import { LAYOUTS } from "./node_modules/gridwave/native.js";

const { shouted } = names;
const header = ["gridwave.h", "crowd.h"]
    .map((file) => readFileSync(`${process.argv[2]}/${file}`, "utf8").replace(/\/\/.*/g, ""))
    .join("");
const holds = (condition) => console.log(`_Static_assert(${condition}, "");`);

function checkEnum(type, prefix, entries) {
    const body = header.match(new RegExp(`typedef enum ${type} {(.*?)}`, "s"))[1];
    const ours = entries.map(([name]) => prefix + shouted(name));
    assert.deepStrictEqual([...ours].sort(), body.match(/GW_\w+/g).sort());
    for (const [i, [, value]] of entries.entries()) holds(`${ours[i]} == ${value}`);
}

const counted = (list, first = 0) => list.map((name, i) => [name, first + i]);

console.log("#include <gridwave/gridwave.h>");
checkEnum("gw_query_flags", "GW_", Object.entries(names.FLAGS));
checkEnum("gw_moves", "GW_MOVES_", counted(names.MOVES));
checkEnum("gw_wrap", "GW_WRAP_", counted(names.WRAPS));
checkEnum("gw_priority", "GW_PRIORITY_", counted(names.PRIORITIES, -1));
checkEnum("gw_edge_kind", "GW_EDGE_", counted(names.EDGE_KINDS));
checkEnum("gw_outcome", "GW_", counted(names.OUTCOMES));
checkEnum("gw_unit_state", "GW_UNIT_", counted(names.UNIT_STATES));
holds(`GW_FREE == ${gw.FREE}`);
holds(`GW_LINK_DIRECTION == ${gw.LINK_DIRECTION} && GW_NO_DIRECTION == ${gw.NO_DIRECTION}`);
holds("offsetof(gw_report, strategy) == 0");

for (const [struct, { fields, size }] of Object.entries(LAYOUTS)) {
    holds(`sizeof(${struct}) == ${size}`);
    for (const [name, { kind, offset }] of fields) {
        const field = shouted(name).toLowerCase();
        const value = `((${struct} *)0)->${field}`;
        holds(`offsetof(${struct}, ${field}) == ${offset}`);
        holds(`(sizeof ${value} == 8) == ${+kind.endsWith("64")}`);
        holds(`_Generic(${value}, float: 1, double: 1, default: 0) == ${+kind.includes("Float")}`);
    }
}
