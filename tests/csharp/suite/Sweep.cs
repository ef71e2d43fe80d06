using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

namespace Gridwave.Tests;

/// <summary>
/// Times each rule and each form of call beside its plain case, on one core, and prints CSV.
/// </summary>
internal sealed class Sweep : IDisposable
{
    private const int Rounds = 5, Many = 256;

    private readonly PathEngine engine = new(new() { Device = Device.Cpu, Threads = 1 });
    private readonly int side;
    private readonly byte[] weights;
    private readonly Cell[] cells;
    private readonly CellPair[] pairs;
    private readonly Cell home = new(1, 1), far;
    private readonly Map map;
    private readonly PathResult path = new();
    private readonly FieldResult field = new();
    private readonly BatchResult batch = new();
    private double plainTime;
    private int turn;

    private Sweep(int side)
    {
        var dice = new Random(side);
        this.side = side;
        far = new Cell(side - 4, side - 4);
        weights = Enumerable.Range(0, side * side)
            .Select(i => (byte)(i % 16 == 8 && i / side % 8 > 3 ? 0 : dice.Next(1, 4))).ToArray();
        cells = Enumerable.Range(0, Many)
            .Select(_ => new Cell(dice.Next(side) | 1, dice.Next(side))).ToArray();
        pairs = cells.Select((cell, i) => new CellPair(cell, cells[(i + 1) % Many])).ToArray();
        map = new Map(engine, side, side, weights);
    }

    public static void Print()
    {
        Console.WriteLine("side,call,us,over_plain");
        foreach (int side in new[] { 32, 512 })
        {
            using var sweep = new Sweep(side);
            sweep.TimeRules();
            sweep.TimePaths();
            sweep.TimeFields();
            sweep.TimeLists();
        }
    }

    public void Dispose()
    {
        path.Dispose();
        field.Dispose();
        batch.Dispose();
        map.Dispose();
        engine.Dispose();
    }

    private void TimeRules()
    {
        using var real = new Map(engine, side, side, weights.Select(w => w * 1.37f).ToArray());
        using Map linked = WithEdges(pair => new(pair.Start, pair.Goal, EdgeKind.Link, side));
        using Map fenced = WithEdges(pair => Barrier(pair.Start, EdgeKind.ThinWall));
        using Map ledged = WithEdges(pair => Barrier(pair.Start, EdgeKind.BlockedStep));
        (string Name, Map Map, Query Query)[] rules =
        [
            ("plain", map, new()),
            ("four moves", map, new() { Moves = Moves.Four }),
            ("hexes", map, new() { Moves = Moves.HexOddRows }),
            ("a large unit", map, new() { AgentSize = 2 }),
            ("a wrap", map, new() { Wrap = Wrap.X }),
            ("a cost table", map, new() { Costs = { [2] = 1.37f } }),
            ("free cells", map, new() { Costs = { [1] = Map.Free } }),
            ("the mean step", map, new() { Options = QueryOptions.MeanStep }),
            ("equal diagonals", map, new() { Options = QueryOptions.EqualDiagonals }),
            ("within", map, new() { Within = 5 }),
            ("occupied", map, new() { Occupied = { cells[0], cells[1], cells[2] } }),
            ("real weights", real, new()),
            ("links", linked, new()),
            ("thin walls", fenced, new()),
            ("one-way steps", ledged, new()),
        ];
        CellPair[] few = pairs.Take(16).ToArray();
        foreach ((_, Map on, Query query) in rules)
            on.Prepare(query);
        foreach ((string name, Map on, Query query) in rules)
            Time($"FindPath: {name}", () => on.FindPath(home, far, query, path));
        foreach ((string name, Map on, Query query) in rules)
            Time($"FindPaths: {name}", () => on.FindPaths(few, query, batch));
        foreach ((string name, Map on, Query query) in rules)
            Time($"BuildField: {name}", () => on.BuildField(far, query, field));
    }

    private void TimePaths()
    {
        Time("A path: plain", () => map.FindPath(home, far, null, path));
        foreach (QueryOptions option in new[]
        {
            QueryOptions.Smooth, QueryOptions.Reproducible, QueryOptions.AllowPartial,
            QueryOptions.WalkOut,
        })
        {
            var query = new Query { Options = option };
            Time($"A path: {option}", () => map.FindPath(home, far, query, path));
        }

        Time("A path: its cells", () => map.FindPath(home, far, null, path).Cells.ToArray());
        Time("A path: its report", () => map.FindPath(home, far, null, path).GetReport());
        Time("A path: as a task", () => map.FindPathAsync(home, far).Result.Dispose());
        Time("A path: as a job", () =>
        {
            using Job<PathResult> job = map.SubmitPath(home, far);
            job.TakeResult(path);
        });
        Time("A path: in steps", () =>
        {
            using Search search = map.BeginSearch(home, far);
            while (!search.Advance(0.25))
                turn++;
            search.Finish(path);
        });
    }

    private void TimeFields()
    {
        Time("A field: plain", () => map.BuildField(far, null, field));
        var many = new Query { Options = QueryOptions.NearestGoals };
        foreach (Cell cell in cells)
        {
            many.Goals.Add(cell);
            many.GoalCosts.Add(cell.X % 5);
        }

        var range = new Query { Options = QueryOptions.ListCells, MaxCost = 25 };
        var set = new MapSet(engine, side, side, weights);
        float[] costs = new float[side * side];
        Time("A field: many goals with costs", () => map.BuildField(many, field));
        Time("A field: a range's cells", () => map.BuildField(far, range, field).Cells.ToArray());
        Time("A field: of a MapSet", () => set.BuildFields([far], 1, costs));
        Time("A field: as a task", () => map.BuildFieldAsync(far).Result.Dispose());
        Time("A field: its costs copied", () => map.BuildField(far, null, field).Costs.ToArray());
        Time("A field: its costs read", () =>
        {
            foreach (double cost in map.BuildField(far, null, field).Costs)
                turn += cost < 9 ? 1 : 0;
        });
    }

    // A list is an array, a List or any other, and each call is compared with the array's.
    private void TimeLists()
    {
        bool[] answers = new bool[Many];
        int[] regions = new int[Many];
        float[][] values =
            [Enumerable.Repeat(1f, Many).ToArray(), Enumerable.Repeat(2f, Many).ToArray()];
        foreach ((string form, IReadOnlyList<CellPair> list) in FormsOf(pairs))
            Time($"AreReachable: {form}", () => map.AreReachable(list, answers));
        foreach ((string form, IReadOnlyList<CellPair> list) in FormsOf(pairs))
            Time($"HaveLinesOfSight: {form}", () => map.HaveLinesOfSight(list, answers));
        foreach ((string form, IReadOnlyList<Cell> list) in FormsOf(cells))
            Time($"GetRegions: {form}", () => map.GetRegions(list, regions));
        foreach ((string form, IReadOnlyList<Cell> list) in FormsOf(cells))
            Time($"Edit: {form}", () => map.Edit(list, values[turn % 2]));
    }

    private static (string, IReadOnlyList<T>)[] FormsOf<T>(T[] items) =>
        [("plain", items), ("a List", items.ToList()), ("another list", Array.AsReadOnly(items))];

    private static Edge Barrier(Cell cell, EdgeKind kind) =>
        new(cell, new Cell(cell.X - 1, cell.Y), kind);

    private Map WithEdges(Func<CellPair, Edge> edge)
    {
        var made = new Map(engine, side, side, weights);
        made.AddEdges(
            pairs.Take(side / 2).Where(pair => pair.Start != pair.Goal).Select(edge).ToArray());
        return made;
    }

    // The best of a few rounds, each of at least a millisecond.
    private void Time(string name, Action call)
    {
        double best = double.PositiveInfinity;
        for (int round = 0; round < Rounds; round++)
        {
            var watch = Stopwatch.StartNew();
            int calls = 0;
            for (; watch.ElapsedMilliseconds < 1; calls++, turn++)
                call();
            best = Math.Min(best, watch.Elapsed.TotalMilliseconds * 1000 / calls);
        }

        plainTime = name.EndsWith(": plain", StringComparison.Ordinal) ? best : plainTime;
        Console.WriteLine(
            FormattableString.Invariant($"{side},{name},{best:F1},{best / plainTime:F2}"));
    }
}
