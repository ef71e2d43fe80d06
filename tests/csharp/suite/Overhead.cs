using System;
using System.Diagnostics;

namespace Gridwave.Tests;

/// <summary>
/// A query from a wall ends before any search, so its time bounds what a call adds.
/// </summary>
internal static class Overhead
{
    private const int Rounds = 400, Calls = 1000;

    public static void Print()
    {
        using Map map = Expect.Draw("#.", "..");
        using var path = new PathResult();
        using FieldResult field = map.BuildField(new Cell(1, 1));
        var full = new Query { Costs = { [2] = 1.5f }, Occupied = { new Cell(1, 0) } };
        Cell wall = new(0, 0), goal = new(1, 1);
        Console.WriteLine("call,us");
        Time("FindPath with reuse", () => map.FindPath(wall, goal, null, path));
        Time("FindPath and Dispose", () => map.FindPath(wall, goal).Dispose());
        Time("FindPath with reuse and lists", () => map.FindPath(wall, goal, full, path));
        Time("Next", () => field.Next(goal));
    }

    private static void Time(string name, Action call)
    {
        double best = double.PositiveInfinity;
        for (int round = 0; round < Rounds; round++)
        {
            var watch = Stopwatch.StartNew();
            for (int i = 0; i < Calls; i++)
                call();
            best = Math.Min(best, watch.Elapsed.TotalMilliseconds * 1000 / Calls);
        }
        Console.WriteLine(FormattableString.Invariant($"{name},{best:F2}"));
    }
}
