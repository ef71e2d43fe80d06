// The queries that a map answers on the caller's thread.
using System;
using System.Collections.Generic;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;
using static Gridwave.Interop.Scratch;

namespace Gridwave;

public sealed unsafe partial class Map
{
    /// <summary>Finds the cheapest path. "No path" is an outcome, and throws nothing.</summary>
    /// <param name="start">Where the path begins.</param>
    /// <param name="goal">Where it should end.</param>
    /// <param name="query">The rules and options. Null: the defaults.</param>
    /// <param name="reuse">A result to fill and return, so that nothing is allocated.</param>
    public PathResult FindPath(
        Cell start, Cell goal, Query? query = null, PathResult? reuse = null) =>
        FindPath(Query.WithEnds(query, start, goal), reuse);

    /// <summary>Finds the cheapest path to any of the query's goals or areas.</summary>
    public PathResult FindPath(Cell start, Query query, PathResult? reuse = null) =>
        FindPath(Query.WithEnds(query, start, null), reuse);

    /// <summary>Answers many queries at once, on all the engine's threads or its GPU.</summary>
    public BatchResult FindPaths(
        IReadOnlyList<CellPair> pairs, Query? query = null, BatchResult? reuse = null)
    {
        CellPair* given = Argument(pairs, nameof(pairs), out nuint count);
        gw_query rules = Query.Rules(query);
        NativeHandle map = Handle.Filled();
        IntPtr batch = reuse?.Handle.Take() ?? IntPtr.Zero;
        return BatchResult.Fill(reuse, gw_find_paths(map, rules, given, count, ref batch), batch);
    }

    /// <summary>Finds the way from every cell to a goal.</summary>
    public FieldResult BuildField(Cell goal, Query? query = null, FieldResult? reuse = null) =>
        BuildField(Query.WithEnds(query, default, goal), reuse);

    /// <summary>
    /// Finds the way from every cell to the nearest of the query's goals or areas.
    /// </summary>
    public FieldResult BuildField(Query query, FieldResult? reuse = null) =>
        BuildField(Query.WithEnds(query, default, null), reuse);

    /// <summary>
    /// Brings a field up to date with this map, in place, and in time for what has changed. It then
    /// equals a fresh field for the query that built it. Lists that were read from it are outdated.
    /// </summary>
    public void UpdateField(FieldResult field)
    {
        NativeHandle map = Handle.Filled();
        IntPtr taken = Require.NotNull(field, nameof(field)).Handle.Filled().Take();
        Status status = gw_update_field(map, ref taken);
        field.Handle.Put(taken);
        Check(status);
    }

    /// <summary>Begins a search that works only when it is advanced.</summary>
    public Search BeginSearch(Cell start, Cell goal, Query? query = null) =>
        BeginSearch(Query.WithEnds(query, start, goal));

    /// <summary>The same, to any of the query's goals or areas.</summary>
    public Search BeginSearch(Cell start, Query query) =>
        BeginSearch(Query.WithEnds(query, start, null));

    /// <summary>
    /// Builds now what such queries would build later, and gives its size in bytes.
    /// </summary>
    public long Prepare(Query? query = null)
    {
        Check(gw_map_prepare(Handle, Query.Rules(query), out nuint bytes));
        return (long)bytes;
    }

    /// <summary>Whether the query's strategy can run on this map, and if not, why.</summary>
    public bool Supports(Query query, out string? reason)
    {
        Status status = gw_map_supports(Handle, Query.Rules(query));
        reason = status == Status.Ok ? null : LastMessage;
        if (status is Status.BadArgument or Status.Cancelled)
            Check(status);
        return status == Status.Ok;
    }

    /// <summary>Copies out a rectangle as a unit meets it, row by row.</summary>
    /// <param name="rect">The cells.</param>
    /// <param name="moves">Gets a bit for each legal step from each, clockwise from north.</param>
    /// <param name="weights">Gets what the unit pays in each, or 0 where it does not fit.</param>
    /// <param name="query">The unit's rules.</param>
    public void ReadMoves(CellRect rect, byte[] moves, float[] weights, Query? query = null)
    {
        fixed (byte* steps = Require.Rows(moves, rect, 0, nameof(moves)))
        fixed (float* room = Require.Rows(weights, rect, 0, nameof(weights)))
            Check(gw_map_read_moves(Handle, Query.Rules(query), rect, steps, room));
    }

    /// <summary>Counts the sets of open cells that can all reach each other.</summary>
    public int CountRegions(Query? query = null)
    {
        Check(gw_map_count_regions(Handle, Query.Rules(query), out nuint regions));
        return (int)regions;
    }

    /// <summary>A number that the cells of one region share, or <see cref="NoRegion"/>.</summary>
    public int GetRegion(Cell cell, Query? query = null)
    {
        Check(gw_map_region(Handle, Query.Rules(query), cell, out uint region));
        return unchecked((int)region);
    }

    /// <summary>Whether any path leads from one cell to another. This does not search.</summary>
    public bool IsReachable(Cell from, Cell to, Query? query = null)
    {
        Check(gw_map_reachable(Handle, Query.Rules(query), from, to, out byte reachable));
        return reachable != 0;
    }

    /// <summary>
    /// Whether the line between the centres of two cells crosses only open cells.
    /// </summary>
    public bool HasLineOfSight(Cell from, Cell to, Query? query = null)
    {
        Check(gw_map_line_of_sight(Handle, Query.Rules(query), from, to, out byte clear));
        return clear != 0;
    }

    /// <summary>As <see cref="GetRegion"/>, for many cells at once.</summary>
    public void GetRegions(IReadOnlyList<Cell> cells, int[] regions, Query? query = null)
    {
        Cell* given = Argument(cells, nameof(cells), out nuint count);
        fixed (int* room = Require.Room(regions, cells.Count, nameof(regions)))
            Check(gw_map_regions(Handle, Query.Rules(query), given, count, room));
    }

    /// <summary>As <see cref="IsReachable"/>, for many pairs at once.</summary>
    public void AreReachable(IReadOnlyList<CellPair> pairs, bool[] answers, Query? query = null)
    {
        CellPair* given = Argument(pairs, nameof(pairs), out nuint count);
        fixed (bool* room = Require.Room(answers, pairs.Count, nameof(answers)))
            Check(gw_map_reachable_pairs(Handle, Query.Rules(query), given, count, (byte*)room));
    }

    /// <summary>As <see cref="HasLineOfSight"/>, for many pairs at once.</summary>
    public void HaveLinesOfSight(IReadOnlyList<CellPair> pairs, bool[] answers, Query? query = null)
    {
        CellPair* given = Argument(pairs, nameof(pairs), out nuint count);
        fixed (bool* room = Require.Room(answers, pairs.Count, nameof(answers)))
            Check(gw_map_lines_of_sight(Handle, Query.Rules(query), given, count, (byte*)room));
    }

    /// <summary>
    /// The distance from a cell's centre to the nearest wall's edge: 0.5 beside a wall, 0 in one,
    /// and infinite if there is none.
    /// </summary>
    public float GetWallDistance(Cell cell, Query? query = null)
    {
        float distance;
        Check(gw_map_wall_distances(
            Handle, Query.Rules(query), new CellRect(cell.X, cell.Y, 1, 1), &distance));
        return distance;
    }

    /// <summary>As <see cref="GetWallDistance"/>, for a rectangle, row by row.</summary>
    public void GetWallDistances(CellRect rect, float[] distances, Query? query = null)
    {
        fixed (float* room = Require.Rows(distances, rect, 0, nameof(distances)))
            Check(gw_map_wall_distances(Handle, Query.Rules(query), rect, room));
    }

    /// <summary>The cell itself if it is open, and else the nearest one that is.</summary>
    public Cell GetNearestOpen(Cell cell, Query? query = null)
    {
        Check(gw_map_move_to_open(Handle, Query.Rules(query), ref cell, 1));
        return cell;
    }

    /// <summary>
    /// How many of a path's cells or waypoints, from the first, can still be walked.
    /// </summary>
    public int CountWalkable<TCells>(TCells cells, Query? query = null)
        where TCells : IReadOnlyList<Cell>
    {
        // Being generic, this takes a result's list without boxing it.
        int count = cells?.Count ?? throw new ArgumentNullException(nameof(cells));
        Cell* given = Scratch.Room<Cell>(Slot.FirstArgument, count);
        for (int i = 0; i < count; i++)
            given[i] = cells[i];
        Check(gw_map_check_path(
            Handle, Query.Rules(query), given, (nuint)count, out nuint walkable));
        return (int)walkable;
    }

    private PathResult FindPath(in gw_query query, PathResult? reuse)
    {
        PathResult.Empty(reuse);
        return PathResult.Fill(reuse, gw_find_path(Handle, query, out IntPtr path), path);
    }

    private FieldResult BuildField(in gw_query query, FieldResult? reuse)
    {
        NativeHandle map = Handle.Filled();
        IntPtr field = reuse?.Handle.Take() ?? IntPtr.Zero;
        return FieldResult.Fill(reuse, gw_build_field(map, query, ref field), field);
    }

    private Search BeginSearch(in gw_query query)
    {
        Check(gw_search_begin(Handle, query, out IntPtr search));
        return new Search(search);
    }
}
