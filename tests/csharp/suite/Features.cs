using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Gridwave.Tests;

/// <summary>The calls of bindings/timing/features.c, from C#.</summary>
internal static class Features
{
    private const int Rounds = 9, RoundMicroseconds = 1500;

    private static readonly Cell Home = new(0, 0);
    private static int side, turn;

    public static void Print()
    {
        using var engine = new PathEngine(new() { Device = Device.Cpu });
        Print(engine, 32, 50);
        Print(engine, 1024, 20000);
    }

    private static void Print(PathEngine engine, int size, int units)
    {
        side = size;
        byte[] weights = EachCell(
            (x, y) => (byte)(x % 16 == 8 && y % 8 > 2 ? 0 : 1 + (((x / 8) + (y / 8)) % 3)));
        using var map = new Map(engine, side, side, weights);
        Cell[] cells = Enumerable.Range(0, units)
            .Select(i => new Cell(((2 * i) + 1) % side, 2 * i / side)).ToArray();
        TimeFields(map, cells);
        TimeCrowds(map, cells);
        TimeSteps(map);
    }

    private static void TimeFields(Map map, Cell[] cells)
    {
        var round = new Query { Options = QueryOptions.Reproducible, Radius = 0.9 };
        var anyAngle = new Query { Options = QueryOptions.Reproducible | QueryOptions.AnyAngle };
        Cell far = new(side - 1, side - 1);
        using var path = new PathResult();
        using var field = new FieldResult();
        float[] distances = new float[side * side];
        CellVector[] points = cells.Select(cell => new CellVector(cell.X + 0.25f, cell.Y)).ToArray();
        var headings = new CellVector[points.Length];
        map.Prepare(round);
        map.Prepare(anyAngle);
        Time(() => map.FindPath(Home, far, round, path));
        Time(() => map.FindPath(Home, far, anyAngle, path));
        Time(() => map.BuildField(Home, anyAngle, field));
        Time(() => map.GetWallDistance(new Cell(3, 3)));
        Time(() => map.GetWallDistances(map.Bounds, distances));
        Time(() => field.GetHeading(points[9]));
        Time(() => field.GetHeadings(points, headings));
        map.BuildField(Home, null, field);
        Time(() =>
        {
            map[side - 4, side - 4] = turn % 3;
            map.UpdateField(field);
        });
        Time(() =>
        {
            map[side - 4, side - 4] = turn % 3;
            using Job<FieldResult> job = map.SubmitUpdate(field);
            job.TakeResult();
        });
    }

    private static void TimeCrowds(Map map, Cell[] cells)
    {
        Cell[] goals = cells.Select(_ => new Cell(side - 1, side - 1)).ToArray();
        var seen = new Cell[cells.Length];
        void Run(int steps)
        {
            using var crowd = new Crowd(map);
            crowd.Add(cells, goals);
            for (int step = 0; step < steps; step++)
            {
                crowd.Step();
                crowd.Cells.CopyTo(seen);
            }
        }

        Time(() => Run(0));
        using var still = new Crowd(map);
        still.Add(cells, goals);
        Time(() => still.Cells.CopyTo(seen));
        Time(() => Run(8));
    }

    private static void TimeSteps(Map map)
    {
        var query = new Query { Options = QueryOptions.Reproducible };
        using var path = new PathResult();
        float[] heights = EachCell((x, y) => (float)((x % 7) + (y % 5)));
        float[] costs = Enumerable.Repeat(30f, 8).ToArray();
        Time(() =>
        {
            var ground = new Ground { CellWidth = 30 + (turn % 2) };
            map.EditSteps(map.Bounds, ground.GetSteps(side, side, heights));
            map.FindPath(Home, new Cell(5, 5), query, path);
        });
        Time(() =>
        {
            costs[2] = 30 + (turn % 2);
            map.EditSteps(new CellRect(2, 2, 1, 1), costs);
            map.FindPath(Home, new Cell(5, 5), query, path);
        });
    }

    private static T[] EachCell<T>(Func<int, int, T> value) =>
        Enumerable.Range(0, side * side).Select(i => value(i % side, i / side)).ToArray();

    [DllImport("libc", EntryPoint = "clock")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static extern nint ProcessorMicroseconds();

    private static void Time(Action call)
    {
        var times = new List<double>();
        for (int calls = 1; times.Count < Rounds;)
        {
            long began = ProcessorMicroseconds();
            for (int i = 0; i < calls; i++, turn++)
                call();
            double took = ProcessorMicroseconds() - began;
            if (took >= RoundMicroseconds)
                times.Add(took / calls);
            else
                calls *= 2;
        }
        Console.WriteLine(FormattableString.Invariant($"{side},,{times.Min():F2}"));
    }
}
