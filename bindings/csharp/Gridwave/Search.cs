using System;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>A search in steps: to spread it over frames, or to watch it.</summary>
public sealed unsafe class Search : IDisposable
{
    private static readonly Action<IntPtr> Free = gw_search_free;

    private readonly NativeHandle handle;

    internal Search(IntPtr search) => handle = new NativeHandle(Free, search);

    /// <summary>Works until it is done or meets a limit, and says whether it is done.</summary>
    /// <param name="maxMilliseconds">About how long to work. 0: no limit.</param>
    /// <param name="maxSteps">The most cells, corners, tiles or waves to take. 0: no limit.</param>
    public bool Advance(double maxMilliseconds = 0, long maxSteps = 0)
    {
        ulong steps = Require.NotNegative(maxSteps, nameof(maxSteps));
        handle.OutdateViews();
        Check(gw_search_advance(handle, steps, maxMilliseconds, out byte done));
        return done != 0;
    }

    /// <summary>Its state, which lasts until the next call on the search.</summary>
    public SearchView Inspect()
    {
        handle.OutdateViews();
        Check(gw_search_inspect(handle, out gw_search_view* view));
        return new SearchView(handle, view);
    }

    /// <summary>Does the work that is left, and gives the path.</summary>
    public PathResult Finish(PathResult? reuse = null)
    {
        handle.OutdateViews();
        PathResult.Empty(reuse);
        return PathResult.Fill(reuse, gw_search_finish(handle, out IntPtr path), path);
    }

    /// <summary>Frees the search and its workspace.</summary>
    public void Dispose() => handle.Dispose();
}

/// <summary>A search's own state. Its lists run row by row.</summary>
public sealed class SearchView
{
    internal unsafe SearchView(NativeHandle search, gw_search_view* view)
    {
        (Width, Height) = (view->width, view->height);
        Report = new Report(view->report);
        Costs = new(search, view->costs, (nuint)(Width * Height));
        Marks = new(search, view->marks, (nuint)(Width * Height));
    }

    /// <summary>The map's width.</summary>
    public int Width { get; }

    /// <summary>The map's height.</summary>
    public int Height { get; }

    /// <summary>
    /// The best cost so far from the start to each cell. Infinite if not reached.
    /// </summary>
    public ResultList<float> Costs { get; }

    /// <summary>What the search is doing with each cell.</summary>
    public ResultList<SearchMarks> Marks { get; }

    /// <summary>What it has taken so far.</summary>
    public Report Report { get; }
}
