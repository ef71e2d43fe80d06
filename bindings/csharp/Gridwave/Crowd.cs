using System;
using System.Collections.Generic;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>
/// How a <see cref="Crowd"/> plans. The bounds count work and not time, so that every machine plans
/// alike.
/// </summary>
public sealed class CrowdOptions
{
    /// <summary>The most paths that one step finds. 0: no limit.</summary>
    public int MaxPaths { get; set; }

    /// <summary>The most fields that one step builds or updates. 0: no limit.</summary>
    public int MaxFields { get; set; }

    /// <summary>The most goals that have a field at once. 0: chosen by the map's size.</summary>
    public int MaxSharedGoals { get; set; }

    /// <summary>
    /// Every path is a cheapest one. Otherwise, while many units are held up, paths go round them.
    /// </summary>
    public bool IgnoreCongestion { get; set; }
}

/// <summary>
/// Units that walk to their goals and never share a cell. Each is known by its number, which
/// indexes the lists here. Between steps the map may be edited. An order that fails changes
/// nothing, and the same calls give the same moves on every machine. It takes one thread at a time.
/// </summary>
public sealed unsafe class Crowd : IDisposable
{
    /// <summary>What <see cref="GetUnitAt"/> gives for a cell that has no unit.</summary>
    [NativeName("GW_NO_UNIT")]
    public const int NoUnit = -1;

    /// <summary>The steps of a hold that lasts until the unit is released.</summary>
    [NativeName("GW_HOLD_FOREVER")]
    public const int HoldForever = -1;

    private static readonly Action<IntPtr> Destroy = gw_crowd_destroy;

    private readonly NativeHandle handle;
    private readonly gw_crowd_view* view;

    /// <summary>Makes a crowd with no units. It goes on if the map is disposed of.</summary>
    /// <param name="map">Where they walk.</param>
    /// <param name="rules">Their moves, costs and wrap, which are read now.</param>
    /// <param name="options">How it plans.</param>
    public Crowd(Map map, Query? rules = null, CrowdOptions? options = null)
    {
        options ??= new CrowdOptions();
        var native = new gw_crowd_options
        {
            size = (nuint)sizeof(gw_crowd_options),
            max_paths = Require.NotNegative(options.MaxPaths, nameof(options.MaxPaths)),
            max_fields = Require.NotNegative(options.MaxFields, nameof(options.MaxFields)),
            max_shared_goals =
                Require.NotNegative(options.MaxSharedGoals, nameof(options.MaxSharedGoals)),
            ignore_congestion = options.IgnoreCongestion ? (byte)1 : (byte)0,
        };
        Check(gw_crowd_create(
            Require.NotNull(map, nameof(map)).Handle, Query.Rules(rules), native, out IntPtr made));
        handle = new NativeHandle(Destroy, made);
        view = gw_crowd_units(handle);
    }

    /// <summary>How many numbers have been used. It never falls.</summary>
    public int Count => handle.Keep((int)View->count);

    /// <summary>
    /// Where each unit stands, or (-1, -1) if it has been removed. This list and the next two
    /// follow the crowd, and last until units are added.
    /// </summary>
    public ResultList<Cell> Cells => new(handle, View->cells, view->count);

    /// <summary>Each unit's goal.</summary>
    public ResultList<Cell> Goals => new(handle, View->goals, view->count);

    /// <summary>What each unit is doing.</summary>
    public ResultList<UnitState> States => new(handle, View->states, view->count);

    /// <summary>How many steps have been taken.</summary>
    public long Steps => handle.Keep((long)View->steps);

    /// <summary>How many units moved in the last step.</summary>
    public int Moved => handle.Keep((int)View->moved);

    /// <summary>How many units are moving, waiting or planning. At 0, all are at rest.</summary>
    public int UnderWay => handle.Keep((int)View->under_way);

    /// <summary>How many paths the last step found.</summary>
    public int PathsFound => handle.Keep((int)View->paths_found);

    /// <summary>How many fields the last step built or updated.</summary>
    public int FieldsBuilt => handle.Keep((int)View->fields_built);

    /// <summary>How many goals have a field.</summary>
    public int SharedGoals => handle.Keep((int)View->shared_goals);

    private gw_crowd_view* View
    {
        get
        {
            handle.Filled();
            return view;
        }
    }

    /// <summary>Moves each unit by one step or link, or not at all.</summary>
    public void Step() => Check(gw_crowd_step(handle));

    /// <summary>Puts a unit on an open, free cell, and gives it the lowest free number.</summary>
    /// <param name="cell">Where it stands.</param>
    /// <param name="goal">Where it should go. Null: it stays.</param>
    public int Add(Cell cell, Cell? goal = null)
    {
        Cell end = goal ?? cell;
        int unit;
        Add(&cell, &end, 1, &unit);
        return unit;
    }

    /// <summary>Adds many units at once.</summary>
    /// <param name="cells">Where they stand.</param>
    /// <param name="goals">One for each. Null: they stay.</param>
    /// <param name="units">Null, or an array that gets their numbers.</param>
    public void Add(
        IReadOnlyList<Cell> cells, IReadOnlyList<Cell>? goals = null, int[]? units = null)
    {
        Cell* given = Scratch.Argument(cells, nameof(cells), out nuint count);
        Cell* ends = goals is null ? null : OneEach(goals, count, nameof(goals));
        fixed (int* room = units is null ? null : Require.Room(units, (long)count, nameof(units)))
            Add(given, ends, count, room);
    }

    /// <summary>Removes a unit, whose number is then free.</summary>
    public void Remove(int unit) => Check(gw_crowd_remove(handle, &unit, 1));

    /// <summary>Removes many units.</summary>
    public void Remove(IReadOnlyList<int> units) =>
        Check(gw_crowd_remove(handle, Numbers(units, out nuint count), count));

    /// <summary>Gives a unit a new goal, which may be any cell of the map.</summary>
    public void Send(int unit, Cell goal) => Check(gw_crowd_send(handle, &unit, &goal, 1));

    /// <summary>Gives many units one goal, round which they gather.</summary>
    public void Send(IReadOnlyList<int> units, Cell goal) =>
        Check(gw_crowd_send(handle, Numbers(units, out nuint count), Repeat(goal, count), count));

    /// <summary>Gives many units a goal each.</summary>
    public void Send(IReadOnlyList<int> units, IReadOnlyList<Cell> goals) =>
        Check(gw_crowd_send(
            handle, Numbers(units, out nuint count), OneEach(goals, count, nameof(goals)), count));

    /// <summary>
    /// Keeps a unit where it is for some steps, in place of any earlier hold: 0 releases it. Nobody
    /// can push it.
    /// </summary>
    public void Hold(int unit, int steps = HoldForever) => Hold(&unit, &steps, 1);

    /// <summary>Holds many units for the same number of steps.</summary>
    public void Hold(IReadOnlyList<int> units, int steps = HoldForever) =>
        Hold(Numbers(units, out nuint count), Repeat(steps, count), count);

    /// <summary>Holds many units, each for its own number of steps.</summary>
    public void Hold(IReadOnlyList<int> units, IReadOnlyList<int> steps) =>
        Hold(Numbers(units, out nuint count), OneEach(steps, count, nameof(steps)), count);

    /// <summary>The unit that stands on a cell, or <see cref="NoUnit"/>.</summary>
    public int GetUnitAt(Cell cell) => gw_crowd_unit_at(handle, cell);

    /// <summary>Moves the crowd to a map of the same size, as if its own had been edited.</summary>
    /// <param name="map">The other map, or the same one.</param>
    /// <param name="rules">Null, or rules in place of the crowd's.</param>
    public void SetMap(Map map, Query? rules = null)
    {
        gw_query native = Query.Rules(rules);
        Check(gw_crowd_set_map(
            handle, Require.NotNull(map, nameof(map)).Handle, rules is null ? null : &native));
    }

    /// <summary>Frees the crowd, and its paths and fields.</summary>
    public void Dispose() => handle.Dispose();

    private static int* Numbers(IReadOnlyList<int> units, out nuint count) =>
        Scratch.Argument(units, nameof(units), out count);

    private static T* OneEach<T>(IReadOnlyList<T> items, nuint units, string name)
        where T : unmanaged
    {
        T* copy = Scratch.Copy(Slot.SecondArgument, Require.NotNull(items, name), out nuint count);
        return count == units
            ? copy
            : throw new ArgumentException($"It has {count} items, for {units} units.", name);
    }

    private static T* Repeat<T>(T item, nuint units)
        where T : unmanaged
    {
        T* copies = Scratch.Room<T>(Slot.SecondArgument, (int)units);
        for (nuint i = 0; i < units; i++)
            copies[i] = item;
        return copies;
    }

    private void Add(Cell* cells, Cell* goals, nuint count, int* units)
    {
        handle.OutdateViews();
        Check(gw_crowd_add(handle, cells, goals, count, units));
    }

    private void Hold(int* units, int* steps, nuint count)
    {
        for (nuint i = 0; i < count; i++)
        {
            if (steps[i] != HoldForever)
                Require.NotNegative(steps[i], nameof(steps));
        }
        Check(gw_crowd_hold(handle, units, steps, count));
    }
}
