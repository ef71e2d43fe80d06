using System;
using System.Collections.Generic;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>
/// A GPU or the CPU, with its threads and memory. Make one, early: starting a GPU takes some tenths
/// of a second. Any number of threads may use it at once.
/// </summary>
public sealed unsafe class PathEngine : IDisposable
{
    private static readonly NativeHandle NoEngine = new(gw_engine_destroy);

    /// <summary>
    /// Makes an engine, on the GPU if there is one, unless the options say otherwise.
    /// </summary>
    public PathEngine(EngineOptions? options = null)
    {
        options ??= new EngineOptions();
        var native = new gw_engine_options
        {
            size = (nuint)sizeof(gw_engine_options),
            device = options.Device,
            gpu_index = options.GpuIndex,
            memory_budget = Require.NotNegative(options.MemoryBudget, nameof(options.MemoryBudget)),
            index_budget = Require.NotNegative(options.IndexBudget, nameof(options.IndexBudget)),
            max_launch_ms = options.MaxLaunchMilliseconds,
            threads = options.Threads == EngineOptions.NoThreads
                ? ~(nuint)0
                : Require.NotNegative(options.Threads, nameof(options.Threads)),
            max_multiprocessors = Require.NotNegative(
                options.MaxMultiprocessors, nameof(options.MaxMultiprocessors)),
        };
        var hooks = new Hooks(options, ref native);
        Status status = gw_engine_create(native, out IntPtr engine);
        if (status != Status.Ok)
            hooks.LetGo();
        Check(status);
        Handle = new NativeHandle(
            pointer =>
            {
                gw_engine_destroy(pointer);
                hooks.LetGo();
            },
            engine);
    }

    internal NativeHandle Handle { get; }

    /// <summary>
    /// Finds a short path on weights that will serve no other, with no map made. They run row by
    /// row, in rows of `width`. Null means that the path or the query needs a <see cref="Map"/>.
    /// </summary>
    public PathResult? TryShortPath(
        float[] weights, int width, Cell start, Cell goal, Query? query = null)
    {
        int height = Require.NotNull(weights, nameof(weights)).Length / Math.Max(width, 1);
        fixed (float* given = weights)
        {
            Status status = gw_try_short_path(
                Handle, width, height, given, sizeof(float), Query.WithEnds(query, start, goal),
                out IntPtr path);
            Check(status);
            return path == IntPtr.Zero ? null : PathResult.Fill(null, status, path);
        }
    }

    /// <summary>Its device and its memory, as they are now.</summary>
    public EngineInfo GetInfo()
    {
        var info = new gw_engine_info { size = (nuint)sizeof(gw_engine_info) };
        Check(gw_engine_get_info(Handle, ref info));
        var copy = new EngineInfo(&info);
        GC.KeepAlive(this);
        return copy;
    }

    /// <summary>The strategies in order, ending with "auto" and any plugins.</summary>
    public IReadOnlyList<StrategyInfo> GetStrategies()
    {
        var all = new List<StrategyInfo>();
        gw_strategy_info* info;
        while ((info = gw_engine_strategy(Handle, (nuint)all.Count)) is not null)
            all.Add(new StrategyInfo(info));
        return all;
    }

    /// <summary>Adds a strategy from a native plugin.</summary>
    /// <param name="plugin">What the plugin's gw_describe_plugin() returned.</param>
    public void AddPlugin(IntPtr plugin) => Check(gw_engine_add_plugin(Handle, plugin));

    /// <summary>Gives back the idle workspaces that it keeps for reuse.</summary>
    public void Trim() => gw_engine_trim(Handle);

    /// <summary>Cancels its jobs and stops its threads. Its maps and results stay usable.</summary>
    public void Dispose() => Handle.Dispose();

    /// <summary>For the calls to which an engine only lends its allocator.</summary>
    internal static NativeHandle HandleOrNull(PathEngine? engine) => engine?.Handle ?? NoEngine;
}
