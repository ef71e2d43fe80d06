using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>
/// The maps of calls that answer many items at once: one map for all the items, or plain weights
/// for each. It copies and owns nothing. Its queries must list no goals, areas, goal costs or
/// stops.
/// </summary>
public sealed unsafe class MapSet
{
    private readonly NativeHandle owner;
    private readonly Array? weights;
    private readonly gw_stack shape;

    /// <summary>One map for every item.</summary>
    public MapSet(Map map)
    {
        owner = Require.NotNull(map, nameof(map)).Handle;
        shape = new gw_stack { map = owner.Pointer, width = map.Width, height = map.Height };
    }

    /// <summary>For each item in turn, width times height bytes, row by row.</summary>
    public MapSet(PathEngine engine, int width, int height, byte[] weights)
        : this(engine, width, height, IntPtr.Zero, 0) =>
        this.weights = Require.NotNull(weights, nameof(weights));

    /// <summary>The same, with real weights.</summary>
    public MapSet(PathEngine engine, int width, int height, float[] weights)
        : this(engine, width, height, IntPtr.Zero, gw_stack_flags.StackReal) =>
        this.weights = Require.NotNull(weights, nameof(weights));

    private MapSet(PathEngine engine, int width, int height, IntPtr address, gw_stack_flags flags)
    {
        owner = Require.NotNull(engine, nameof(engine)).Handle;
        shape = new gw_stack { engine = owner.Pointer, weights = address, flags = flags };
        (shape.width, shape.height) = (width, height);
    }

    /// <summary>A CUDA stream, whose queued work comes before any use of device memory.</summary>
    public IntPtr Stream { get; set; }

    private long Area => (long)shape.width * shape.height;

    /// <summary>
    /// Weights in the memory of the engine's GPU: floats if `real`, and else bytes.
    /// </summary>
    public static MapSet OnDevice(
        PathEngine engine, int width, int height, IntPtr weights, bool real) =>
        new(engine, width, height, weights,
            gw_stack_flags.StackOnDevice | (real ? gw_stack_flags.StackReal : 0));

    /// <summary>Answers pair i on map i.</summary>
    public BatchResult FindPaths(
        IReadOnlyList<CellPair> pairs,
        Query? query = null,
        BatchResult? reuse = null,
        CancellationToken cancellationToken = default)
    {
        CellPair* given =
            Scratch.Copy(
                Slot.FirstArgument, Require.NotNull(pairs, nameof(pairs)), out nuint count);
        gw_query rules = Query.Rules(query);
        using var call = new Call(this, (long)count, cancellationToken);
        IntPtr batch = reuse?.Handle.Take() ?? IntPtr.Zero;
        return BatchResult.Fill(
            reuse, gw_stack_paths(call.Stack, rules, given, count, ref batch), batch);
    }

    /// <summary>
    /// Writes a field for each run of `goalsEach` goals, one after another, and gives the name of a
    /// strategy that was used. Field i is of map i. Either array may be null.
    /// </summary>
    public string? BuildFields(
        IReadOnlyList<Cell> goals,
        int goalsEach,
        float[]? costs,
        byte[]? directions = null,
        Query? query = null,
        CancellationToken cancellationToken = default)
    {
        long cells = checked(CountFields(goals, goalsEach) * Area);
        fixed (float* costRoom = costs is null ? null : Require.Room(costs, cells, nameof(costs)))
        fixed (byte* stepRoom =
            directions is null ? null : Require.Room(directions, cells, nameof(directions)))
            return Build(goals, goalsEach, costRoom, stepRoom, 0, query, cancellationToken);
    }

    /// <summary>
    /// The same, into the memory of the engine's GPU. Either address may be zero.
    /// </summary>
    public string? BuildFieldsOnDevice(
        IReadOnlyList<Cell> goals,
        int goalsEach,
        IntPtr costs,
        IntPtr directions = default,
        Query? query = null,
        CancellationToken cancellationToken = default) =>
        Build(goals, goalsEach, (float*)costs, (byte*)directions, gw_stack_flags.StackFieldsOnDevice,
            query, cancellationToken);

    /// <summary>
    /// Writes a row for each start, with its cost to each goal. The set must be of one map.
    /// </summary>
    public void FindCosts(
        IReadOnlyList<Cell> starts,
        IReadOnlyList<Cell> goals,
        double[] costs,
        Query? query = null,
        CancellationToken cancellationToken = default)
    {
        Cell* from = Scratch.Copy(
            Slot.FirstArgument, Require.NotNull(starts, nameof(starts)), out nuint rows);
        Cell* to = Scratch.Copy(
            Slot.SecondArgument, Require.NotNull(goals, nameof(goals)), out nuint columns);
        using var call = new Call(this, 0, cancellationToken);
        fixed (double* room = Require.Room(costs, (long)rows * (long)columns, nameof(costs)))
            Check(gw_stack_distances(
                call.Stack, Query.Rules(query), from, rows, to, columns, room));
    }

    private static int CountFields(IReadOnlyList<Cell> goals, int goalsEach) =>
        goalsEach > 0 && Require.NotNull(goals, nameof(goals)).Count % goalsEach == 0
            ? goals.Count / goalsEach
            : throw new ArgumentException("It must divide the number of goals.", nameof(goalsEach));

    private string? Build(
        IReadOnlyList<Cell> goals,
        int goalsEach,
        float* costs,
        byte* directions,
        gw_stack_flags flags,
        Query? query,
        CancellationToken cancellation)
    {
        int count = CountFields(goals, goalsEach);
        Cell* given = Scratch.Copy(Slot.FirstArgument, goals, out _);
        using var call = new Call(this, count, cancellation);
        gw_stack stack = call.Stack with { flags = call.Stack.flags | flags };
        byte* strategy = null;
        Check(gw_stack_fields(
            stack, Query.Rules(query), given, (nuint)goalsEach, (nuint)count, costs, directions,
            &strategy));
        return Utf8.DecodeOrNull(strategy);
    }

    /// <summary>Holds everything that a gw_stack points to, for the length of one call.</summary>
    private readonly struct Call : IDisposable
    {
        private readonly NativeHandle owner;
        private readonly GCHandle pinned;
        private readonly CancellationTokenRegistration registration;

        public Call(MapSet set, long items, CancellationToken cancellation)
        {
            cancellation.ThrowIfCancellationRequested();
            long needed = checked(items * set.Area);
            if (set.weights?.LongLength < needed)
                throw new ArgumentException(
                    $"The set has {set.weights.Length} weights, but needs {needed}.");
            gw_stack stack = set.shape with { size = (nuint)sizeof(gw_stack), stream = set.Stream };
            stack.cancel = Scratch.Room<byte>(Slot.Cancel, 1);
            *stack.cancel = 0;

            bool held = false;
            owner = set.owner;
            owner.DangerousAddRef(ref held);
            if (set.weights is not null)
            {
                pinned = GCHandle.Alloc(set.weights, GCHandleType.Pinned);
                stack.weights = pinned.AddrOfPinnedObject();
            }
            if (cancellation.CanBeCanceled)
                registration = cancellation.Register(Raise, (IntPtr)stack.cancel);
            Stack = stack;
        }

        public gw_stack Stack { get; }

        public void Dispose()
        {
            registration.Dispose();
            if (pinned.IsAllocated)
                pinned.Free();
            owner.DangerousRelease();
        }

        private static void Raise(object flag) => Volatile.Write(ref *(byte*)(IntPtr)flag, 1);
    }
}
