using System;
using System.Collections.Generic;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;
using static Gridwave.Interop.Scratch;

namespace Gridwave;

/// <summary>
/// A grid of weights: 0 is a wall, and anything else is the cost of entering a cell. Any number of
/// threads may search and edit it at once, and each query sees it as it was when that began.
/// </summary>
public sealed unsafe partial class Map : IDisposable
{
    /// <summary>The longest side of a map.</summary>
    [NativeName("GW_MAX_SIDE")]
    public const int MaxSide = 16384;

    /// <summary>
    /// The heaviest weight that a query meets may be this many times the lightest.
    /// </summary>
    [NativeName("GW_MAX_WEIGHT_RATIO")]
    public const int MaxWeightRatio = 2000000000;

    /// <summary>A weight that costs nothing, for real weights and cost tables.</summary>
    [NativeName("GW_FREE")]
    public const float Free = 1e-36F;

    /// <summary>The region of a wall.</summary>
    [NativeName("GW_NO_REGION")]
    public const int NoRegion = -1;

    private static readonly Action<IntPtr> Destroy = gw_map_destroy;

    /// <summary>
    /// Makes a map from a byte for each cell, row by row. Null makes an open one.
    /// </summary>
    public Map(PathEngine engine, int width, int height, byte[]? weights = null)
        : this(engine, FromBytes(HandleOf(engine), width, height, weights)) { }

    /// <summary>Makes a map of real weights, row by row. 0 and infinity are walls.</summary>
    public Map(PathEngine engine, int width, int height, float[] weights)
        : this(engine, FromFloats(HandleOf(engine), width, height, weights)) { }

    internal Map(PathEngine engine, IntPtr map)
    {
        Engine = engine;
        Handle = new NativeHandle(Destroy, map);
        (Width, Height) = (gw_map_width(Handle), gw_map_height(Handle));
        IsReal = gw_map_is_real(Handle) != 0;
    }

    /// <summary>The engine that it was made with, which runs its jobs.</summary>
    public PathEngine Engine { get; }

    /// <summary>How many columns it has.</summary>
    public int Width { get; }

    /// <summary>How many rows it has.</summary>
    public int Height { get; }

    /// <summary>The rectangle of all its cells.</summary>
    public CellRect Bounds => new(0, 0, Width, Height);

    /// <summary>Whether it holds floats, and not bytes.</summary>
    public bool IsReal { get; }

    /// <summary>
    /// Starts at 1, and grows by 1 with each edit that changes a cell or an edge.
    /// </summary>
    public long Version => (long)gw_map_version(Handle);

    /// <summary>Whether it has step costs, so that its weights say only what is wall.</summary>
    public bool HasSteps => gw_map_has_steps(Handle) != 0;

    internal NativeHandle Handle { get; }

    /// <summary>One cell's weight. In a map of bytes it must be a whole number up to 255.</summary>
    public float this[int x, int y]
    {
        get
        {
            float weight;
            Check(gw_map_read_real(Handle, new CellRect(x, y, 1, 1), &weight, 0));
            return weight;
        }

        set
        {
            var cell = new CellRect(x, y, 1, 1);
            bool isByte = value is >= 0 and <= byte.MaxValue && value == (byte)value;
            Check(isByte
                ? gw_map_fill(Handle, cell, (byte)value)
                : gw_map_edit_real(Handle, cell, &value, 0));
        }
    }

    /// <summary>
    /// Reads a map's file, or generates the map that a source such as "maze:512" names.
    /// </summary>
    public static Map Load(PathEngine engine, string source, LoadOptions? options = null)
    {
        byte[] name = Utf8.Encode(source, nameof(source));
        Check(gw_map_load(HandleOf(engine), name, LoadOptions.ToNative(options), out IntPtr map));
        return new Map(engine, map);
    }

    /// <summary>
    /// Writes it in the format that the file's ending names, whole or not at all.
    /// </summary>
    public void Save(string file) => Check(gw_map_save(Handle, Utf8.Encode(file, nameof(file))));

    /// <summary>
    /// A rectangle that holds all that was edited to make a version, and whether that included
    /// edges. Past the last 256 edits, these are the whole map and true.
    /// </summary>
    public CellRect GetEdited(long version, out bool edges)
    {
        CellRect rect = gw_map_edited(Handle, unchecked((ulong)version), out byte any);
        edges = any != 0;
        return rect;
    }

    /// <summary>Copies weights out. Rows are `stride` items apart, and 0 means the width.</summary>
    public void Read(CellRect rect, byte[] weights, int stride = 0)
    {
        fixed (byte* room = Require.Rows(weights, rect, stride, nameof(weights)))
            Check(gw_map_read(Handle, rect, room, (nuint)stride));
    }

    /// <inheritdoc cref="Read(CellRect, byte[], int)"/>
    public void Read(CellRect rect, float[] weights, int stride = 0)
    {
        fixed (float* room = Require.Rows(weights, rect, stride, nameof(weights)))
            Check(gw_map_read_real(Handle, rect, room, (nuint)stride));
    }

    /// <summary>Copies out the weights of some cells.</summary>
    public void Read(IReadOnlyList<Cell> cells, float[] weights)
    {
        Cell* given = Argument(cells, nameof(cells), out nuint count);
        fixed (float* room = Require.Room(weights, cells.Count, nameof(weights)))
            Check(gw_map_read_cells(Handle, given, count, room));
    }

    /// <summary>Gives some cells new weights, in one edit.</summary>
    public void Edit(IReadOnlyList<Cell> cells, float[] weights)
    {
        Cell* given = Argument(cells, nameof(cells), out nuint count);
        fixed (float* values = Require.Room(weights, cells.Count, nameof(weights)))
            Check(gw_map_edit_cells(Handle, given, count, values));
    }

    /// <summary>Copies weights in. Rows are `stride` items apart, and 0 means the width.</summary>
    public void Edit(CellRect rect, byte[] weights, int stride = 0)
    {
        fixed (byte* given = Require.Rows(weights, rect, stride, nameof(weights)))
            Check(gw_map_edit(Handle, rect, given, (nuint)stride));
    }

    /// <summary>The same with floats, which only a real map can hold.</summary>
    public void Edit(CellRect rect, float[] weights, int stride = 0)
    {
        fixed (float* given = Require.Rows(weights, rect, stride, nameof(weights)))
            Check(gw_map_edit_real(Handle, rect, given, (nuint)stride));
    }

    /// <summary>
    /// Sets the whole cost of each step from a rectangle's cells: eight planes of it, clockwise
    /// from north. Infinity forbids a step.
    /// </summary>
    public void EditSteps(CellRect rect, float[] costs)
    {
        fixed (float* given = Require.Steps(costs, rect, nameof(costs)))
            Check(gw_map_edit_steps(Handle, rect, given));
    }

    /// <summary>Copies step costs out, as <see cref="EditSteps"/> takes them.</summary>
    public void ReadSteps(CellRect rect, float[] costs)
    {
        fixed (float* room = Require.Steps(costs, rect, nameof(costs)))
            Check(gw_map_read_steps(Handle, rect, room));
    }

    /// <summary>Gives one weight to a whole rectangle.</summary>
    public void Fill(CellRect rect, byte weight) => Check(gw_map_fill(Handle, rect, weight));

    /// <summary>
    /// Adds links, blocked steps and thin walls. A link replaces one with the same ends.
    /// </summary>
    public void AddEdges(IReadOnlyList<Edge> edges) =>
        Check(gw_map_add_edges(Handle, Argument(edges, nameof(edges), out nuint count), count));

    /// <summary>Removes edges. One that is not there is no error.</summary>
    public void RemoveEdges(IReadOnlyList<Edge> edges) =>
        Check(gw_map_remove_edges(Handle, Argument(edges, nameof(edges), out nuint count), count));

    /// <summary>Copies out as many edges as fit, and says how many the map has.</summary>
    public int ReadEdges(Edge[] edges)
    {
        fixed (Edge* room = Require.Room(edges, 0, nameof(edges)))
        {
            Check(gw_map_read_edges(Handle, room, (nuint)edges.Length, out nuint count));
            return (int)count;
        }
    }

    /// <summary>Frees the map. Its searches, jobs and results go on.</summary>
    public void Dispose() => Handle.Dispose();

    private static NativeHandle HandleOf(PathEngine engine) =>
        Require.NotNull(engine, nameof(engine)).Handle;

    private static IntPtr FromBytes(NativeHandle engine, int width, int height, byte[]? weights)
    {
        var all = new CellRect(0, 0, width, height);
        fixed (byte* given =
            weights is null ? null : Require.Rows(weights, all, 0, nameof(weights)))
        {
            Check(gw_map_create(engine, width, height, given, out IntPtr map));
            return map;
        }
    }

    private static IntPtr FromFloats(NativeHandle engine, int width, int height, float[] weights)
    {
        var all = new CellRect(0, 0, width, height);
        fixed (float* given = Require.Rows(weights, all, 0, nameof(weights)))
        {
            Check(gw_map_create_real(engine, width, height, given, out IntPtr map));
            return map;
        }
    }
}
