using System;
using Gridwave.Interop;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>
/// The answers to many queries. Pass it back as `reuse`, and its memory is reused.
/// </summary>
public sealed unsafe class BatchResult : IDisposable
{
    private static readonly Action<IntPtr> Free = gw_batch_free;

    /// <summary>How many queries there were.</summary>
    public int Count => (int)Native.count;

    /// <summary>The cost of each path. Infinite without one.</summary>
    public ResultList<double> Costs => new(Handle, Native.costs, Native.count);

    internal NativeHandle Handle { get; } = new(Free);

    private gw_batch Native => Handle.Read<gw_batch>();

    /// <summary>How one query ended.</summary>
    public Outcome GetOutcome(int index) =>
        (Outcome)new ResultList<byte>(Handle, Native.outcomes, Native.count)[index];

    /// <summary>
    /// One path's waypoints, which <see cref="QueryOptions.Waypoints"/> asks for.
    /// </summary>
    public ResultList<Cell> GetWaypoints(int index) => Row(Native.waypoints, index);

    /// <summary>As <see cref="PathResult.Jumps"/>, for one path.</summary>
    public ResultList<bool> GetJumps(int index) => Row(Native.jumps, index);

    /// <summary>
    /// Expands one path to cells. The batch needs waypoints that were not smoothed.
    /// </summary>
    public PathResult GetPath(int index, PathResult? reuse = null)
    {
        nuint row = Require.NotNegative(index, nameof(index));
        PathResult.Empty(reuse);
        return PathResult.Fill(reuse, gw_batch_path(Handle, row, out IntPtr path), path);
    }

    /// <summary>
    /// Expands every path at once. Path i has the cells from `offsets[i]` up to `offsets[i + 1]`.
    /// The batch needs waypoints that were not smoothed.
    /// </summary>
    public Cell[] GetAllCells(out int[] offsets)
    {
        gw_batch batch = Native;
        nuint* starts = Scratch.Room<nuint>(Slot.FirstArgument, Count + 1);
        void Expand(Cell* cells, int capacity) => GridwaveException.Check(gw_expand_waypoints(
            batch.waypoints, (byte*)batch.jumps, batch.offsets, batch.count, starts, cells,
            (nuint)capacity));
        Expand(null, 0);
        var all = new Cell[starts[Count]];
        fixed (Cell* room = all)
            Expand(room, all.Length);
        offsets = new int[Count + 1];
        for (int i = 0; i < offsets.Length; i++)
            offsets[i] = (int)starts[i];
        return Handle.Keep(all);
    }

    /// <summary>Who answered, and what it took.</summary>
    public Report GetReport() => Handle.Keep(new Report(Native.report));

    /// <summary>Frees the batch.</summary>
    public void Dispose() => Handle.Dispose();

    internal static BatchResult Fill(BatchResult? reuse, Status status, IntPtr batch)
    {
        GridwaveException.Check(status);
        reuse ??= new BatchResult();
        reuse.Handle.Put(batch);
        return reuse;
    }

    private ResultList<T> Row<T>(T* all, int index)
        where T : unmanaged
    {
        gw_batch batch = Native;
        if ((uint)index >= batch.count)
            throw new ArgumentOutOfRangeException(nameof(index), index, $"There are {Count}.");
        if (batch.offsets is null)
            throw new InvalidOperationException("The query did not have QueryOptions.Waypoints.");
        nuint first = batch.offsets[index];
        return new(Handle, all is null ? null : all + first, batch.offsets[index + 1] - first);
    }
}
