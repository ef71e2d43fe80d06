using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Threading;
using System.Threading.Tasks;

namespace Gridwave.Interop;

/// <summary>
/// Turns jobs into tasks. One thread polls them all, since a thread that waited for each would
/// starve the thread pool. It ends when there have been no jobs for a while.
/// </summary>
internal static class JobWatcher
{
    private const int IdleMilliseconds = 1000;

    private static readonly List<Func<bool>> Arrivals = [];
    private static bool running;

    /// <summary>Takes the job, and disposes of it.</summary>
    [SuppressMessage("Design", "CA1031", Justification = "The task carries the exception.")]
    public static Task<T> Watch<T>(Job job, Func<T> finish, CancellationToken cancellation)
    {
        var source =
            new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
        bool TryToEnd()
        {
            if (!cancellation.IsCancellationRequested && !job.IsDone)
                return false;
            try
            {
                cancellation.ThrowIfCancellationRequested();
                source.SetResult(finish());
            }
            catch (OperationCanceledException cancelled)
            {
                source.TrySetCanceled(cancelled.CancellationToken);
            }
            catch (Exception failure)
            {
                source.SetException(failure);
            }
            job.Dispose();
            return true;
        }

        if (!TryToEnd())
            Add(TryToEnd);
        return source.Task;
    }

    private static void Add(Func<bool> tryToEnd)
    {
        lock (Arrivals)
        {
            Arrivals.Add(tryToEnd);
            Monitor.Pulse(Arrivals);
            if (!running)
                new Thread(Run) { IsBackground = true, Name = "Gridwave jobs" }.Start();
            running = true;
        }
    }

    private static void Run()
    {
        var watched = new List<Func<bool>>();
        while (true)
        {
            lock (Arrivals)
            {
                if (Arrivals.Count == 0)
                    Monitor.Wait(Arrivals, watched.Count > 0 ? 1 : IdleMilliseconds);
                watched.AddRange(Arrivals);
                Arrivals.Clear();
                running = watched.Count > 0;
                if (!running)
                    return;
            }
            watched.RemoveAll(tryToEnd => tryToEnd());
        }
    }
}
