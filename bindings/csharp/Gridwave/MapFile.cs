using System;
using System.Collections.Generic;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>
/// All that a map's file or generator gave. In these calls an engine only lends its allocator.
/// </summary>
public sealed unsafe class MapFile : IDisposable
{
    private static readonly Action<IntPtr> Free = gw_grid_free;

    private MapFile(IntPtr grid)
    {
        Handle = new NativeHandle(Free, grid);
        var warnings = new string[(int)Native.warning_count];
        for (int i = 0; i < warnings.Length; i++)
            warnings[i] = Utf8.Decode(Native.warnings[i]);
        Warnings = warnings;
    }

    /// <summary>How many columns it has.</summary>
    public int Width => Native.width;

    /// <summary>How many rows it has.</summary>
    public int Height => Native.height;

    /// <summary>The weights, row by row.</summary>
    public ResultList<byte> Weights => new(Handle, Native.weights, (nuint)(Width * Height));

    /// <summary>
    /// Empty, unless bytes cannot hold the weights. <see cref="Weights"/> is then scaled.
    /// </summary>
    public ResultList<float> RealWeights =>
        new(Handle, Native.real_weights, (nuint)(Width * Height));

    /// <summary>Empty, unless it is a PNG that was saved with step costs.</summary>
    public ResultList<float> StepCosts =>
        new(Handle, Native.step_costs, (nuint)(8L * Width * Height));

    /// <summary>Empty, unless it was read as heights. A wall's is NaN.</summary>
    public ResultList<float> Heights => new(Handle, Native.heights, (nuint)(Width * Height));

    /// <summary>The links, blocked steps and thin walls.</summary>
    public ResultList<Edge> Edges => new(Handle, Native.edges, Native.edge_count);

    /// <summary>The centres of an image's green dots, or a generated map's first corner.</summary>
    public ResultList<Cell> Starts => new(Handle, Native.starts, Native.start_count);

    /// <summary>The centres of an image's red dots, or a generated map's last corner.</summary>
    public ResultList<Cell> Goals => new(Handle, Native.goals, Native.goal_count);

    /// <summary>The middle of each gap in a walled border: a maze's ways in.</summary>
    public ResultList<Cell> Openings => new(Handle, Native.openings, Native.opening_count);

    /// <summary>An image's main colours, the commonest first.</summary>
    public ResultList<ColourShare> Colours => new(Handle, Native.colours, Native.colour_count);

    /// <summary>Signs that the file was not read as its author meant.</summary>
    public IReadOnlyList<string> Warnings { get; }

    /// <summary>After cropping, where cell (0, 0) lies in the file's picture.</summary>
    public Cell Origin => Native.origin;

    /// <summary>Null, unless it is a robot map or an ESRI grid.</summary>
    public Frame? Frame => Native.frame.Resolution > 0 ? Native.frame : null;

    /// <summary>The picture that a robot map names, or null.</summary>
    public string? ImageFile => Native.image_file is null ? null : Utf8.Decode(Native.image_file);

    internal NativeHandle Handle { get; }

    private gw_grid Native => Handle.Read<gw_grid>();

    /// <summary>
    /// Reads a file, or generates the map that a source such as "maze:512" names.
    /// </summary>
    public static MapFile Load(
        string source, LoadOptions? options = null, PathEngine? engine = null)
    {
        byte[] name = Utf8.Encode(source, nameof(source));
        Check(gw_grid_load(
            PathEngine.HandleOrNull(engine), name, LoadOptions.ToNative(options), out IntPtr grid));
        return new MapFile(grid);
    }

    /// <summary>Reads a file's bytes, such as those of a game's asset.</summary>
    public static MapFile Decode(
        byte[] bytes, LoadOptions? options = null, PathEngine? engine = null)
    {
        fixed (byte* given = Require.Room(bytes, 0, nameof(bytes)))
        {
            gw_load_options native = LoadOptions.ToNative(options);
            Check(gw_grid_decode(
                PathEngine.HandleOrNull(engine), given, (nuint)bytes.Length, native,
                out IntPtr grid));
            return new MapFile(grid);
        }
    }

    /// <summary>
    /// Writes weights in the format that the file's ending names, whole or not at all.
    /// </summary>
    public static void Save(
        string file, int width, int height, byte[] weights, PathEngine? engine = null)
    {
        byte[] name = Utf8.Encode(file, nameof(file));
        fixed (byte* given = Require.Rows(weights, new(0, 0, width, height), 0, nameof(weights)))
            Check(gw_save_weights(PathEngine.HandleOrNull(engine), name, width, height, given));
    }

    /// <summary>Makes a map that can be searched.</summary>
    public Map ToMap(PathEngine engine)
    {
        Check(gw_map_from_grid(
            Require.NotNull(engine, nameof(engine)).Handle, Handle, out IntPtr map));
        return new Map(engine, map);
    }

    /// <summary>Frees what was read.</summary>
    public void Dispose() => Handle.Dispose();
}
