using System;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>Reads queries from a Moving AI .scen file, or a list of four integers a line.</summary>
public sealed unsafe class ScenarioReader : IDisposable
{
    private static readonly Action<IntPtr> Free = gw_scenario_free;

    private readonly NativeHandle handle;

    /// <summary>Opens a file, or standard input for "-", for a map of the given size.</summary>
    public ScenarioReader(string file, int width, int height, PathEngine? engine = null)
    {
        byte[] name = Utf8.Encode(file, nameof(file));
        Check(gw_scenario_open(
            PathEngine.HandleOrNull(engine), name, width, height, out IntPtr opened));
        handle = new NativeHandle(Free, opened);
    }

    /// <summary>
    /// The share of the file that has been read. Negative if its length is unknown.
    /// </summary>
    public double Progress => gw_scenario_progress(handle);

    /// <summary>Reads as many queries as fit, and says how many that was: 0 at the end.</summary>
    /// <param name="pairs">Gets the ends of each query.</param>
    /// <param name="costs">Null, or gets each listed cost, which is NaN if there is none.</param>
    /// <param name="lines">Null, or gets the number of each query's line.</param>
    public int Read(CellPair[] pairs, double[]? costs = null, long[]? lines = null)
    {
        fixed (CellPair* pairRoom = Require.Room(pairs, 1, nameof(pairs)))
        fixed (double* costRoom =
            costs is null ? null : Require.Room(costs, pairs.Length, nameof(costs)))
        fixed (long* lineRoom =
            lines is null ? null : Require.Room(lines, pairs.Length, nameof(lines)))
        {
            Check(gw_scenario_read(
                handle, pairRoom, costRoom, (ulong*)lineRoom, (nuint)pairs.Length,
                out nuint count));
            return (int)count;
        }
    }

    /// <summary>Closes the file.</summary>
    public void Dispose() => handle.Dispose();
}
