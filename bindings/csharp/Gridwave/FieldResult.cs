using System;
using System.Collections.Generic;
using Gridwave.Interop;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>
/// A flow field or a movement range. Its lists run row by row over its window, and are empty if the
/// query's options left them out. Pass it back as `reuse`, and its memory is reused.
/// </summary>
public sealed unsafe class FieldResult : IDisposable
{
    /// <summary>The direction at a goal, and where there is no way.</summary>
    [NativeName("GW_NO_DIRECTION")]
    public const byte NoDirection = 255;

    /// <summary>
    /// The direction where the way on is a link, which <see cref="Next"/> follows.
    /// </summary>
    [NativeName("GW_LINK_DIRECTION")]
    public const byte LinkDirection = 8;

    /// <summary>The nearest goal of a cell that has no way.</summary>
    [NativeName("GW_NO_GOAL")]
    public const int NoGoal = -1;

    private static readonly Action<IntPtr> Free = gw_field_free;

    /// <summary>The map's width.</summary>
    public int Width => Native.width;

    /// <summary>The map's height.</summary>
    public int Height => Native.height;

    /// <summary>
    /// The whole map, unless the query had <see cref="QueryOptions.CropField"/>. No cell outside it
    /// has a way.
    /// </summary>
    public CellRect Window => Native.window;

    /// <summary>The cost from each cell to the nearest goal. Infinite if there is no way.</summary>
    public ResultList<double> Costs => new(Handle, Native.costs, Area);

    /// <summary>The costs, with <see cref="QueryOptions.FloatCosts"/>.</summary>
    public ResultList<float> FloatCosts => new(Handle, Native.float_costs, Area);

    /// <summary>The first step from each cell, 0 to 7 clockwise from north.</summary>
    public ResultList<byte> Directions => new(Handle, Native.directions, Area);

    /// <summary>
    /// The goal that each cell leads to, with <see cref="QueryOptions.NearestGoals"/>.
    /// </summary>
    public ResultList<int> NearestGoals => new(Handle, Native.nearest, Area);

    /// <summary>The cells that have a way, with <see cref="QueryOptions.ListCells"/>.</summary>
    public ResultList<Cell> Cells => new(Handle, Native.cells, Native.cell_count);

    internal NativeHandle Handle { get; } = new(Free);

    private gw_field Native => Handle.Read<gw_field>();

    private nuint Area => (nuint)(Window.Width * Window.Height);

    /// <summary>One cell's cost. Infinite if it has no way, or is outside the map.</summary>
    public double GetCost(Cell cell)
    {
        gw_field field = Native;
        if (field.costs is null && field.float_costs is null)
            throw new InvalidOperationException("The query had QueryOptions.NoCosts.");
        int x = cell.X - field.window.X, y = cell.Y - field.window.Y;
        if ((uint)x >= field.window.Width || (uint)y >= field.window.Height)
            return double.PositiveInfinity;
        int index = (y * field.window.Width) + x;
        return Handle.Keep(field.costs is null ? field.float_costs[index] : field.costs[index]);
    }

    /// <summary>The cell to step to; the cell itself at a goal, or where there is no way.</summary>
    public Cell Next(Cell cell) => gw_field_next(Handle.Filled(), cell);

    /// <summary>
    /// The unit vector down the field at any point. A unit that follows it by at most half a cell
    /// at a time meets no wall, and arrives. It is zero where the way ends, goes on by a link, or
    /// does not exist. Any number of threads may ask at once.
    /// </summary>
    public CellVector GetHeading(CellVector point)
    {
        GridwaveException.Check(gw_field_headings(Handle.Filled(), &point, 1, &point));
        return point;
    }

    /// <summary>As <see cref="GetHeading"/>, for many points. The two may be one array.</summary>
    public void GetHeadings(IReadOnlyList<CellVector> points, CellVector[] headings)
    {
        nuint count = (nuint)Require.NotNull(points, nameof(points)).Count;
        fixed (CellVector* array = points as CellVector[],
            room = Require.Room(headings, (long)count, nameof(headings)))
        {
            CellVector* given =
                array is null ? Scratch.Argument(points, nameof(points), out _) : array;
            GridwaveException.Check(gw_field_headings(Handle.Filled(), given, count, room));
        }
    }

    /// <summary>The way from a cell to its goal or, in an outward field, out to the cell.</summary>
    public PathResult GetPath(Cell cell, PathResult? reuse = null)
    {
        PathResult.Empty(reuse);
        return PathResult.Fill(reuse, gw_field_path(Handle, cell, out IntPtr path), path);
    }

    /// <summary>Who answered, and what it took.</summary>
    public Report GetReport() => Handle.Keep(new Report(Native.report));

    /// <summary>Frees the field.</summary>
    public void Dispose() => Handle.Dispose();

    internal static FieldResult Fill(FieldResult? reuse, Status status, IntPtr field)
    {
        GridwaveException.Check(status);
        reuse ??= new FieldResult();
        reuse.Handle.Put(field);
        return reuse;
    }
}
