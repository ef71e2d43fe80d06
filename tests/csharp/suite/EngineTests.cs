using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using static Gridwave.Tests.Expect;

namespace Gridwave.Tests;

internal static class EngineTests
{
    public static void TheLibraryDescribesItself()
    {
        Equal(typeof(Map).Assembly.GetName().Version.ToString(3), Library.Version);
        Equal(("no-path", "one-corner"),
            (Library.GetName(Outcome.NoPath), Library.GetName(Moves.OneCorner)));
        Equal(("too-large", null), (Library.GetName(Status.TooLarge), Library.GetName((Status)99)));
        True(Library.GetGenerators().Contains("maze"));
        Equal(("cpu", 2), (Engine.GetInfo().Device, Engine.GetInfo().Threads));
        True(Engine.GetStrategies().Single(strategy => strategy.Name == "sequential").BuildsFields);
    }

    public static async Task AnEngineMayHaveNoThreads()
    {
        using var engine =
            new PathEngine(new() { Device = Device.Cpu, Threads = EngineOptions.NoThreads });
        using var map = new Map(engine, 9, 1);
        using PathResult path = await map.FindPathAsync(new Cell(0, 0), new Cell(8, 0));
        Equal((0, 8.0), (engine.GetInfo().Threads, path.Cost));
    }

    public static void HooksLastUntilFinalisersHaveFreedEverything()
    {
        var allocator = new CountingAllocator();
        var messages = new ConcurrentQueue<string>();
        void UseAndForget()
        {
            var options = new EngineOptions { Device = Device.Cpu, Allocator = allocator };
            options.Log = (_, message) => messages.Enqueue(message);
            using var engine = new PathEngine(options);
#pragma warning disable CA2000 // Forgetting them is the test.
            Map map = Map.Load(engine, "rooms:64");
#pragma warning restore CA2000
            True(map.Prepare() > 0 && map.BuildField(new Cell(1, 1)).Width == 64);
            engine.Trim();
            True(allocator.Bytes > 64 * 64);
        }

        // Mono scans stacks loosely, so the references must have been on one that has gone.
        var thread = new Thread(UseAndForget);
        thread.Start();
        thread.Join();
        for (int tries = 0; tries < 100 && allocator.Bytes != 0; tries++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Equal((0L, false), (allocator.Bytes, messages.IsEmpty));
    }

    public static void FilesAreWrittenAndRead()
    {
        string folder = Directory.CreateDirectory(
            Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;
        string image = Path.Combine(folder, "nivå.png"), list = Path.Combine(folder, "list.csv");
        MapFile.Save(image, 3, 1, [1, 0, 9]);
        using (Map map = Map.Load(Engine, image))
        {
            map[0, 0] = 2;
            map.Save(image);
        }
        using MapFile file = MapFile.Decode(File.ReadAllBytes(image));
        Items("2 0 9", file.Weights);
        using Map made = file.ToMap(Engine);
        Equal(9, made[2, 0]);
        using MapFile inverted =
            MapFile.Load(image, new() { Mode = ImageMode.Threshold, Invert = true });
        Items("0 1 0", inverted.Weights);
        var legend =
            new LoadOptions { Mode = ImageMode.Legend, Legend = { [0] = 4, [0xffffff] = 5 } };
        using MapFile coloured = MapFile.Load(image, legend, Engine);
        Items("5 4 5", coloured.Weights);

        string yaml = Path.Combine(folder, "robot.yaml");
        File.WriteAllText(yaml, "{image: nivå.png, resolution: 0.5, origin: [1, 2, 0],"
            + " free_thresh: 0.1, occupied_thresh: 0.6}");
        using MapFile robot = MapFile.Load(yaml);
        Frame frame = robot.Frame!.Value;
        Equal((image, new Cell(2, 0)), (robot.ImageFile!, frame.ToCell(2.1, 2.4)));
        Equal((2.25, 2.25), frame.ToMetres(new Cell(2, 0)));
        True(file.Frame is null && file.ImageFile is null);

        File.WriteAllText(list, "0,0,2,0\n\n2,0,0,0\n");
        using (var reader = new ScenarioReader(list, 3, 1))
        {
            var pairs = new CellPair[4];
            var lines = new long[4];
            Equal((2, new Cell(2, 0), 3L),
                (reader.Read(pairs, new double[4], lines), pairs[1].Start, lines[1]));
            Equal((0, 1.0), (reader.Read(pairs), reader.Progress));
        }
        Directory.Delete(folder, recursive: true);
    }

    public static void FilesHoldRealWeightsAndEdges()
    {
        var options = new LoadOptions { Symbols = { ["mud"] = 2.5f, ["ö"] = 0 } };
        using MapFile text = MapFile.Decode(Encoding.UTF8.GetBytes("1,mud,ö\n1,1,1\n"), options);
        using Map map = text.ToMap(Engine);
        Equal((2.5f, 0f, 2.5f), (text.RealWeights[1], text.RealWeights[2], map[1, 0]));
        using MapFile hills =
            MapFile.Decode(Encoding.UTF8.GetBytes("-2,0"), new() { Heights = true });
        Equal((-2f, 0f, 0), (hills.Heights[0], hills.Heights[1], hills.StepCosts.Count));
        using MapFile free =
            MapFile.Decode(Encoding.UTF8.GetBytes("0,inf"), new() { FreeZero = true });
        Equal((1e-36f, 0f), (free.RealWeights[0], free.RealWeights[1]));
        var link = new Edge(new(0, 0), new(2, 1), EdgeKind.Link, 0.5f);
        map.AddEdges([link]);
        string image = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName() + ".png");
        map.Save(image);
        byte[] bytes = File.ReadAllBytes(image);
        File.Delete(image);
        using MapFile saved = MapFile.Decode(bytes);
        Equal(link, saved.Edges.Single());
        options = new LoadOptions { Mode = ImageMode.Occupancy, GreyWeights = new byte[3] };
        Throws<ArgumentException>(() => MapFile.Decode(bytes, options), "256");
        options.GreyWeights = Enumerable.Repeat((byte)7, 256).ToArray();
        using MapFile robot = MapFile.Decode(bytes, options);
        Items("7 7 7 7 7 7", robot.Weights);
    }

    public static async Task EachKindOfJobIsATask()
    {
        using var map = new Map(Engine, 64, 64);
        Cell home = new(0, 0), far = new(63, 0);
        await map.PrepareAsync();
        Task<PathResult>[] paths =
            Enumerable.Range(0, 500).Select(
                i => map.FindPathAsync(home, new Cell(i % 64, 0))).ToArray();
        Task<BatchResult> batch = map.FindPathsAsync([new(home, far)]);
        Task<FieldResult> field = map.BuildFieldAsync(far);
        map.Fill(map.Bounds, 0);
        True((await Task.WhenAll(paths)).Select((path, i) => path.Cost == i % 64).All(
            right => right));
        Equal((63.0, 63.0), ((await batch).Costs[0], (await field).GetCost(home)));
    }

    public static void JobsCanBePolled()
    {
        using var map = new Map(Engine, 64, 64);
        using Job<PathResult> job =
            map.SubmitPath(new Cell(0, 0), new Query { Goals = { new(5, 0) } });
        job.Wait();
        using PathResult path = job.TakeResult();
        Equal((true, 1.0, 5.0), (job.IsDone, job.Progress, path.Cost));
        Throws<GridwaveException>(() => job.TakeResult(), "already");
    }

    public static void WorkCanBeCancelled()
    {
        using var engine = new PathEngine(new EngineOptions { Device = Device.Cpu, Threads = 1 });
        using var map = new Map(engine, 2048, 2048);
        using var source = new CancellationTokenSource();
        var small = new Query { Options = QueryOptions.NoCosts };
        Task[] ahead =
            Enumerable.Range(0, 200).Select(_ => map.BuildFieldAsync(default, small)).ToArray();
        Task last = map.BuildFieldAsync(default, small, source.Token);
        using Job job = map.SubmitField(default, small);
        source.Cancel();
        job.Cancel();
        Equal(source.Token,
            Throws<OperationCanceledException>(last.GetAwaiter().GetResult).CancellationToken);
        engine.Dispose();
        Throws<OperationCanceledException>(job.Wait);
        Throws<OperationCanceledException>(ahead.Last().GetAwaiter().GetResult);
        True(last.IsCanceled && ahead.Last().IsCanceled);
    }

    private sealed class CountingAllocator : IHostAllocator
    {
        private long held;

        public long Bytes => Interlocked.Read(ref held);

        public IntPtr Allocate(long bytes)
        {
            Interlocked.Add(ref held, bytes);
            return Marshal.AllocHGlobal((IntPtr)bytes);
        }

        public void Release(IntPtr block, long bytes)
        {
            Interlocked.Add(ref held, -bytes);
            Marshal.FreeHGlobal(block);
        }
    }
}
