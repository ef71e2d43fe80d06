// Copies of what the library reports.
using Gridwave.Interop;

namespace Gridwave;

/// <summary>Who answered a query, and what it took.</summary>
public sealed class Report
{
    internal unsafe Report(gw_report* native)
    {
        Strategy = Utf8.Decode(native->strategy);
        Device = Utf8.Decode(native->device);
        Fallback = Utf8.DecodeOrNull(native->fallback);
        MapVersion = (long)native->map_version;
        Milliseconds = native->ms;
        CopyMilliseconds = native->copy_ms;
        Expanded = (long)native->expanded;
        Steps = (long)native->steps;
        Launches = (long)native->launches;
        DeviceBytes = (long)native->device_bytes;
    }

    /// <summary>Never "auto": the one that it chose.</summary>
    public string Strategy { get; }

    /// <summary>"cpu", or the GPU's name.</summary>
    public string Device { get; }

    /// <summary>Null, or the GPU's failure that made "auto" use the CPU.</summary>
    public string? Fallback { get; }

    /// <summary>The <see cref="Map.Version"/> that the query saw.</summary>
    public long MapVersion { get; }

    /// <summary>Time spent in the library, in all.</summary>
    public double Milliseconds { get; }

    /// <summary>The part of it spent bringing a field from the device.</summary>
    public double CopyMilliseconds { get; }

    /// <summary>Cells or corners expanded, repeats included.</summary>
    public long Expanded { get; }

    /// <summary>Steps, as <see cref="Search.Advance"/> counts them.</summary>
    public long Steps { get; }

    /// <summary>Kernels launched.</summary>
    public long Launches { get; }

    /// <summary>The device memory that was used.</summary>
    public long DeviceBytes { get; }
}

/// <summary>An engine's device and memory, at one moment.</summary>
public sealed class EngineInfo
{
    internal unsafe EngineInfo(gw_engine_info* native)
    {
        Device = Utf8.Decode(native->device);
        NoGpuReason = Utf8.DecodeOrNull(native->no_gpu_reason);
        GpuIndex = native->gpu_index;
        DriverVersion = native->driver_version;
        Threads = (int)native->threads;
        MemoryBudget = (long)native->memory_budget;
        HostBytes = (long)native->host_bytes;
        PinnedBytes = (long)native->pinned_bytes;
        DeviceBytes = (long)native->device_bytes;
        DeviceAllocations = (long)native->device_allocations;
        Multiprocessors = (int)native->multiprocessors;
    }

    /// <summary>"cpu", or the GPU's name.</summary>
    public string Device { get; }

    /// <summary>Null while a GPU is in use.</summary>
    public string? NoGpuReason { get; }

    /// <summary>Which GPU, in CUDA's order. -1 without one.</summary>
    public int GpuIndex { get; }

    /// <summary>As CUDA gives it: 13000 is 13.0. 0 without a GPU.</summary>
    public int DriverVersion { get; }

    /// <summary>The threads for jobs and batches.</summary>
    public int Threads { get; }

    /// <summary>The most device memory that it may hold, in bytes.</summary>
    public long MemoryBudget { get; }

    /// <summary>Host memory held now, results included.</summary>
    public long HostBytes { get; }

    /// <summary>Page-locked host memory held now.</summary>
    public long PinnedBytes { get; }

    /// <summary>Device memory held now, with the blocks that are kept for reuse.</summary>
    public long DeviceBytes { get; }

    /// <summary>Times that CUDA has been asked for memory.</summary>
    public long DeviceAllocations { get; }

    /// <summary>The GPU's multiprocessors that it uses.</summary>
    public int Multiprocessors { get; }
}

/// <summary>One way to search.</summary>
public sealed class StrategyInfo
{
    internal unsafe StrategyInfo(gw_strategy_info* native)
    {
        Name = Utf8.Decode(native->name);
        Summary = Utf8.DecodeOrNull(native->summary) ?? "";
        NeedsGpu = native->needs_gpu != 0;
        BuildsFields = native->builds_fields != 0;
        UsesIndex = native->uses_index != 0;
        UsesWaves = native->uses_waves != 0;
    }

    /// <summary>For <see cref="Query.Strategy"/>.</summary>
    public string Name { get; }

    /// <summary>One line on how it works.</summary>
    public string Summary { get; }

    /// <summary>Whether it runs only on a GPU.</summary>
    public bool NeedsGpu { get; }

    /// <summary>Whether it can build fields.</summary>
    public bool BuildsFields { get; }

    /// <summary>Whether it builds an index of the map.</summary>
    public bool UsesIndex { get; }

    /// <summary>Whether it heeds <see cref="Query.WaveDelta"/>.</summary>
    public bool UsesWaves { get; }
}
