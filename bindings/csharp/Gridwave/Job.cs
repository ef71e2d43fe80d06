using System;
using System.Threading;
using System.Threading.Tasks;
using Gridwave.Interop;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>
/// Work on the engine's threads, for a game loop that would rather poll than await.
/// </summary>
public class Job : IDisposable
{
    private static readonly Action<IntPtr> Free = gw_job_free;

    internal Job(IntPtr job) => Handle = new NativeHandle(Free, job);

    /// <summary>Whether it has ended, with a result or a failure. This never blocks.</summary>
    public bool IsDone => gw_job_poll(Handle) != 0;

    /// <summary>
    /// The share of a preparation that is done. For other jobs, 0 until they end.
    /// </summary>
    public double Progress => gw_job_progress(Handle);

    internal NativeHandle Handle { get; }

    /// <summary>Waits for the end, and throws if the job failed or was cancelled.</summary>
    public void Wait() => GridwaveException.Check(gw_job_wait(Handle));

    /// <summary>Asks the job to stop. This never blocks, and any thread may call it.</summary>
    public void Cancel() => gw_job_cancel(Handle);

    /// <summary>Cancels the job if it still runs. This never blocks.</summary>
    public void Dispose()
    {
        Dispose(true);
        GC.SuppressFinalize(this);
    }

    /// <summary>Frees the job, and any result that was not taken.</summary>
    protected virtual void Dispose(bool disposing) => Handle.Dispose();
}

/// <summary>A job that has a result.</summary>
public sealed class Job<TResult> : Job
    where TResult : class
{
    private readonly Func<NativeHandle, TResult?, TResult> take;

    internal Job(IntPtr job, Func<NativeHandle, TResult?, TResult> take)
        : base(job) => this.take = take;

    /// <summary>Waits for the end, and hands over the result, once.</summary>
    public TResult TakeResult(TResult? reuse = null) => take(Handle, reuse);

    internal Task<TResult> ToTask(CancellationToken cancellation) =>
        JobWatcher.Watch(this, () => TakeResult(), cancellation);
}
