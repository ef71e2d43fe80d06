// The same queries on the engine's threads: as jobs to poll, and as tasks to await.
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Threading;
using System.Threading.Tasks;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;
using static Gridwave.Interop.Scratch;

namespace Gridwave;

[SuppressMessage("Reliability", "CA2000", Justification = "A task disposes of its job.")]
public sealed unsafe partial class Map
{
    /// <summary>Finds a path on the engine's threads, in the map as it is now.</summary>
    public Task<PathResult> FindPathAsync(
        Cell start,
        Cell goal,
        Query? query = null,
        CancellationToken cancellationToken = default) =>
        SubmitPath(start, goal, query).ToTask(cancellationToken);

    /// <summary>The same, to any of the query's goals or areas.</summary>
    public Task<PathResult> FindPathAsync(
        Cell start, Query query, CancellationToken cancellationToken = default) =>
        SubmitPath(start, query).ToTask(cancellationToken);

    /// <summary>Answers many queries on the engine's threads.</summary>
    public Task<BatchResult> FindPathsAsync(
        IReadOnlyList<CellPair> pairs,
        Query? query = null,
        CancellationToken cancellationToken = default) =>
        SubmitPaths(pairs, query).ToTask(cancellationToken);

    /// <summary>Builds a field on the engine's threads.</summary>
    public Task<FieldResult> BuildFieldAsync(
        Cell goal, Query? query = null, CancellationToken cancellationToken = default) =>
        SubmitField(goal, query).ToTask(cancellationToken);

    /// <summary>The same, for the query's goals or areas.</summary>
    public Task<FieldResult> BuildFieldAsync(
        Query query, CancellationToken cancellationToken = default) =>
        SubmitField(query).ToTask(cancellationToken);

    /// <summary>
    /// Updates a field on the engine's threads, and gives it back. It is empty meanwhile, and stays
    /// so if the task fails or is cancelled.
    /// </summary>
    public Task<FieldResult> UpdateFieldAsync(
        FieldResult field, CancellationToken cancellationToken = default) =>
        SubmitUpdate(field).ToTask(cancellationToken);

    /// <summary>
    /// Prepares the map on the engine's threads. What is built stays if cancelled.
    /// </summary>
    public Task PrepareAsync(Query? query = null, CancellationToken cancellationToken = default)
    {
        Job job = SubmitPrepare(query);
        bool Finish()
        {
            job.Wait();
            return true;
        }

        return JobWatcher.Watch(job, Finish, cancellationToken);
    }

    /// <summary>Starts a path as a job, in the map as it is now.</summary>
    public Job<PathResult> SubmitPath(Cell start, Cell goal, Query? query = null) =>
        SubmitPath(Query.WithEnds(query, start, goal));

    /// <summary>The same, to any of the query's goals or areas.</summary>
    public Job<PathResult> SubmitPath(Cell start, Query query) =>
        SubmitPath(Query.WithEnds(query, start, null));

    /// <summary>Starts many queries as one job.</summary>
    public Job<BatchResult> SubmitPaths(IReadOnlyList<CellPair> pairs, Query? query = null)
    {
        CellPair* given = Argument(pairs, nameof(pairs), out nuint count);
        Check(gw_submit_batch(Handle, Query.Rules(query), given, count, out IntPtr job));
        return new(job, static (handle, reuse) =>
        {
            reuse?.Handle.Clear();
            return BatchResult.Fill(reuse, gw_job_take_batch(handle, out IntPtr batch), batch);
        });
    }

    /// <summary>Starts a field as a job.</summary>
    public Job<FieldResult> SubmitField(Cell goal, Query? query = null) =>
        SubmitField(Query.WithEnds(query, default, goal));

    /// <summary>The same, for the query's goals or areas.</summary>
    public Job<FieldResult> SubmitField(Query query) =>
        SubmitField(Query.WithEnds(query, default, null));

    /// <summary>
    /// Starts <see cref="UpdateField"/> as a job. The field is empty until the job's result is
    /// taken, which fills it again.
    /// </summary>
    public Job<FieldResult> SubmitUpdate(FieldResult field)
    {
        NativeHandle map = Handle.Filled();
        IntPtr taken = Require.NotNull(field, nameof(field)).Handle.Filled().Take();
        Status status = gw_submit_update(map, ref taken, out IntPtr job);
        field.Handle.Put(taken);
        Check(status);
        return new(job, (handle, reuse) => TakeField(handle, reuse ?? field));
    }

    /// <summary>Starts <see cref="Prepare"/> as a job, which reports its progress.</summary>
    public Job SubmitPrepare(Query? query = null)
    {
        Check(gw_submit_prepare(Handle, Query.Rules(query), out IntPtr job));
        return new Job(job);
    }

    private static FieldResult TakeField(NativeHandle job, FieldResult? reuse)
    {
        reuse?.Handle.Clear();
        return FieldResult.Fill(reuse, gw_job_take_field(job, out IntPtr field), field);
    }

    private Job<PathResult> SubmitPath(in gw_query query)
    {
        Check(gw_submit_path(Handle, query, out IntPtr job));
        return new(job, static (handle, reuse) =>
        {
            PathResult.Empty(reuse);
            return PathResult.Fill(reuse, gw_job_take_path(handle, out IntPtr path), path);
        });
    }

    private Job<FieldResult> SubmitField(in gw_query query)
    {
        Check(gw_submit_field(Handle, query, out IntPtr job));
        return new(job, TakeField);
    }
}
