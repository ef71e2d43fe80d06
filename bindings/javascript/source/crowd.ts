// A crowd: units that walk to their goals, and never share a cell.
import {
    flat,
    isOn,
    numbers,
    type Options,
    type Point,
    type Points,
    point,
    putPoints,
    repeated,
    UNIT_STATES,
} from "./arguments.js";
import type { GridMap } from "./map.js";
import {
    c,
    check,
    filled,
    Handle,
    make,
    put,
    read,
    scope,
    take,
    type Values,
    view,
    write,
} from "./native.js";

export type UnitState = (typeof UNIT_STATES)[number];
/** One unit's number, or a list of them. */
export type Units = number | ArrayLike<number>;

/** A crowd heeds `moves`, `radius`, `costs`, `wrap`, `strategy` and the options for the cost of a step. */
export interface CrowdOptions extends Options {
    /** The most paths that one step finds. By default there is no limit. */
    maxPaths?: number;
    /** The most fields that one step builds or updates. By default there is no limit. */
    maxFields?: number;
    /** The most goals that have a field at once. */
    maxSharedGoals?: number;
    /** Make every path a cheapest one. By default, paths go round jams. */
    ignoreCongestion?: boolean;
}

function putUnits(units: Units): [address: number, count: number] {
    const list = numbers(typeof units === "number" ? [units] : units, "Uint32", "the units");
    return [put(Uint32Array, list), list.length];
}

function putGoals(goals: Points, count: number): number {
    return put(Int32Array, repeated(flat(goals, "the goals"), 2, count, "the goals"));
}

/** Its arrays go by the units' numbers, and each is a new copy. Points are x, y, x, y. */
export class Crowd extends Handle {
    constructor(map: GridMap, options: CrowdOptions = {}) {
        const { maxPaths, maxFields, maxSharedGoals, ignoreCongestion = false, ...rules } = options;
        const limits = {
            maxPaths,
            maxFields,
            maxSharedGoals,
            ignoreCongestion: Number(isOn(ignoreCongestion, "ignoreCongestion")),
        };
        const address = make((out) =>
            c.gw_crowd_create(
                map.address,
                map.query(rules),
                write("gw_crowd_options", limits),
                out,
            ),
        );
        super(address, c.gw_crowd_destroy, 8 * map.width * map.height);
    }

    /** Puts a unit on each cell, and gives their numbers. Without goals they keep their places. */
    add(cells: Points, goals?: Points): Uint32Array {
        return scope(() => {
            const [places, count] = putPoints(cells, "the cells");
            return filled(Uint32Array, count, (out) =>
                c.gw_crowd_add(
                    this.address,
                    places,
                    goals === undefined ? 0 : putGoals(goals, count),
                    count,
                    out,
                ),
            );
        });
    }

    remove(units: Units): void {
        scope(() => check(c.gw_crowd_remove(this.address, ...putUnits(units))));
    }

    /** Gives one goal to the units, or one to each. */
    send(units: Units, goals: Points): void {
        scope(() => {
            const [list, count] = putUnits(units);
            check(c.gw_crowd_send(this.address, list, putGoals(goals, count), count));
        });
    }

    /** Keeps units where they are for some steps, or for ever. 0 releases them. */
    hold(units: Units, steps: number | ArrayLike<number> = Infinity): void {
        scope(() => {
            const [list, count] = putUnits(units);
            const spans = Array.from(typeof steps === "number" ? [steps] : steps, (span) =>
                span === Infinity ? 2 ** 32 - 1 : span,
            );
            const each = repeated(numbers(spans, "Uint32", "the steps"), 1, count, "the steps");
            check(c.gw_crowd_hold(this.address, list, put(Uint32Array, each), count));
        });
    }

    /** Catches up with the map's edits, moves each unit by at most one step, and gives `cells`. */
    step(): Int32Array {
        check(c.gw_crowd_step(this.address));
        return this.cells;
    }

    get #units(): Values {
        return read("gw_crowd_view", c.gw_crowd_units(this.address));
    }

    /** Where each unit stands. One that has been removed is at (-1, -1). */
    get cells(): Int32Array {
        const { cells, count } = this.#units;
        return take(Int32Array, cells, 2 * count);
    }

    get goals(): Int32Array {
        const { goals, count } = this.#units;
        return take(Int32Array, goals, 2 * count);
    }

    get states(): UnitState[] {
        const { states, count } = this.#units;
        return Array.from(view(Uint8Array, states, count), (state) => UNIT_STATES[state]);
    }

    /** How many units are moving, waiting or planning. At 0, all are at rest. */
    get underWay(): number {
        return this.#units.underWay;
    }

    /** The steps taken so far, what the last of them did, and how many goals have a field. */
    get counts(): Record<"steps" | "moved" | "pathsFound" | "fieldsBuilt" | "sharedGoals", number> {
        const { steps, moved, pathsFound, fieldsBuilt, sharedGoals } = this.#units;
        return { steps, moved, pathsFound, fieldsBuilt, sharedGoals };
    }

    /** The number of the unit that stands on a cell, if one does. */
    unitAt(cell: Point): number | undefined {
        const unit = scope(() =>
            c.gw_crowd_unit_at(this.address, put(Int32Array, point(cell, "the cell"))),
        );
        return unit < 0 ? undefined : unit;
    }
}
