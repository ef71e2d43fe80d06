using System;
using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;
using System.Threading;

namespace Gridwave.Interop;

/// <summary>
/// An engine's log and allocator, as C calls them. Maps and results may call them after their
/// engine has gone, so the context is a key to look up, and not a handle that could dangle.
/// </summary>
[SuppressMessage("Design", "CA1031", Justification = "No exception may unwind through C.")]
internal sealed unsafe class Hooks
{
    private static readonly ConcurrentDictionary<long, Hooks> All = new();
    private static readonly LogHook LogEntry = OnLog;
    private static readonly AllocateHook AllocateEntry = OnAllocate;
    private static readonly ReleaseHook ReleaseEntry = OnRelease;
    private static long lastKey;

    private readonly long key = Interlocked.Increment(ref lastKey);
    private readonly Action<LogLevel, string>? log;
    private readonly IHostAllocator? allocator;
    private long holders = 1; // The engine, and each block that has not been released.

    public Hooks(EngineOptions options, ref gw_engine_options native)
    {
        (log, allocator) = (options.Log, options.Allocator);
        All[key] = this;
        native.context = (IntPtr)key;
        if (log is not null)
            native.log = Marshal.GetFunctionPointerForDelegate(LogEntry);
        if (allocator is not null)
        {
            native.allocate = Marshal.GetFunctionPointerForDelegate(AllocateEntry);
            native.release = Marshal.GetFunctionPointerForDelegate(ReleaseEntry);
        }
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void LogHook(LogLevel level, IntPtr message, IntPtr context);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate IntPtr AllocateHook(nuint bytes, IntPtr context);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void ReleaseHook(IntPtr block, nuint bytes, IntPtr context);

    public void LetGo()
    {
        if (Interlocked.Decrement(ref holders) == 0)
            All.TryRemove(key, out _);
    }

    [MonoPInvokeCallback(typeof(LogHook))]
    private static void OnLog(LogLevel level, IntPtr message, IntPtr context)
    {
        try
        {
            if (All.TryGetValue((long)context, out Hooks? hooks))
                hooks.log!(level, Utf8.Decode((byte*)message));
        }
        catch (Exception)
        {
            // The message is lost, and the query goes on.
        }
    }

    [MonoPInvokeCallback(typeof(AllocateHook))]
    private static IntPtr OnAllocate(nuint bytes, IntPtr context)
    {
        try
        {
            Hooks hooks = All[(long)context];
            IntPtr block = hooks.allocator!.Allocate((long)bytes);
            if (block != IntPtr.Zero)
                Interlocked.Increment(ref hooks.holders);
            return block;
        }
        catch (Exception)
        {
            return IntPtr.Zero;
        }
    }

    [MonoPInvokeCallback(typeof(ReleaseHook))]
    private static void OnRelease(IntPtr block, nuint bytes, IntPtr context)
    {
        try
        {
            Hooks hooks = All[(long)context];
            hooks.LetGo();
            hooks.allocator!.Release(block, (long)bytes);
        }
        catch (Exception)
        {
            // The block is the allocator's to lose.
        }
    }

    /// <summary>
    /// Compilers that work ahead of time, such as Unity's, know this by its name.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    private sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
    {
        public Type Type { get; } = type;
    }
}
