using System;
using Gridwave.Interop;

namespace Gridwave;

/// <summary>
/// One path. Pass it back to a query as `reuse`, and that query allocates nothing.
/// </summary>
public sealed unsafe class PathResult : IDisposable
{
    private static readonly Action<IntPtr> Free = NativeMethods.gw_path_free;

    /// <summary>How the search ended.</summary>
    public Outcome Outcome => Native.outcome;

    /// <summary>What the path costs. Infinite without one.</summary>
    public double Cost => Native.cost;

    /// <summary>Every cell of the grid path, with both ends.</summary>
    public ResultList<Cell> Cells => new(Handle, Native.cells, Native.cell_count);

    /// <summary>Both ends and each turn or, if it was smoothed, its straight lines.</summary>
    public ResultList<Cell> Waypoints => new(Handle, Native.waypoints, Native.waypoint_count);

    /// <summary>
    /// Empty, or for each waypoint whether a link or a wrapping step leads to it.
    /// </summary>
    public ResultList<bool> Jumps => new(Handle, Native.jumps, Native.waypoint_count);

    /// <summary>Which of several goals was reached, or is nearest to the end.</summary>
    public int GoalIndex => (int)Native.goal_index;

    internal NativeHandle Handle { get; } = new(Free);

    private gw_path Native => Handle.Read<gw_path>();

    /// <summary>Who answered, and what it took.</summary>
    public Report GetReport() => Handle.Keep(new Report(Native.report));

    /// <summary>Frees the path.</summary>
    public void Dispose() => Handle.Dispose();

    /// <summary>Empties a result that is to be reused. It is called before the query.</summary>
    internal static void Empty(PathResult? reuse) => reuse?.Handle.Clear();

    internal static PathResult Fill(PathResult? reuse, Status status, IntPtr path)
    {
        GridwaveException.Check(status);
        reuse ??= new PathResult();
        reuse.Handle.Put(path);
        return reuse;
    }
}
