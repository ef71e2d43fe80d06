using System;
using Gridwave.Interop;

namespace Gridwave;

/// <summary>How to make a <see cref="PathEngine"/>. Each 0 asks for the default.</summary>
public sealed class EngineOptions
{
    /// <summary>
    /// For <see cref="Threads"/>: the engine starts none, and its jobs advance only while they are
    /// polled or waited for.
    /// </summary>
    [NativeName("GW_NO_THREADS")]
    public const int NoThreads = -1;

    /// <summary>Where to search.</summary>
    public Device Device { get; set; }

    /// <summary>Which GPU, in CUDA's order.</summary>
    public int GpuIndex { get; set; }

    /// <summary>Bytes of device memory. 0: half of what is free.</summary>
    public long MemoryBudget { get; set; }

    /// <summary>Bytes that one index may take. 0: 1 GiB.</summary>
    public long IndexBudget { get; set; }

    /// <summary>Kernels stop and resume after this long. 0: 50. A game wants about 1.</summary>
    public double MaxLaunchMilliseconds { get; set; }

    /// <summary>Threads for jobs and batches. 0: one for each processor.</summary>
    public int Threads { get; set; }

    /// <summary>The most of the GPU's multiprocessors to use. 0: all.</summary>
    public int MaxMultiprocessors { get; set; }

    /// <summary>
    /// Hears of the device in use, indexes built and falls back to the CPU, from any thread. It
    /// must not call Gridwave, and what it throws is ignored.
    /// </summary>
    public Action<LogLevel, string>? Log { get; set; }

    /// <summary>Where the engine gets its host memory. Null: from the C library.</summary>
    public IHostAllocator? Allocator { get; set; }
}

/// <summary>
/// Native memory for an engine. It is called from any thread, until the engine and everything made
/// from it have been disposed of.
/// </summary>
public interface IHostAllocator
{
    /// <summary>A block that is aligned as malloc's are, or zero if there is no memory.</summary>
    IntPtr Allocate(long bytes);

    /// <summary>Takes back a block of that size.</summary>
    void Release(IntPtr block, long bytes);
}
