using System;
using System.Collections.Generic;
using System.Linq;
using static Gridwave.Tests.Expect;

namespace Gridwave.Tests;

internal static class CrowdTests
{
    private static readonly Cell Home = new(0, 0);

    public static void TwoGroupsPassThroughADoor()
    {
        using Map map = Draw("....#....", ".........", "....#....");
        Cell[] left = [new(0, 0), new(0, 1), new(0, 2)], right = [new(8, 0), new(8, 1), new(8, 2)];
        using var crowd = new Crowd(map, new Query { Moves = Moves.Four });
        int[] units = new int[6];
        crowd.Add([.. left, .. right], new List<Cell>([.. right, .. left]), units);
        Items("0 1 2 3 4 5", units);
        ResultList<Cell> cells = crowd.Cells;
        while (crowd.UnderWay > 0 && crowd.Steps < 100)
        {
            Cell[] before = cells.ToArray();
            crowd.Step();
            int[] moves = before.Zip(
                cells, (a, b) => Math.Abs(a.X - b.X) + Math.Abs(a.Y - b.Y)).ToArray();
            Equal((6, crowd.Moved), (cells.Distinct().Count(), moves.Sum()));
            True(moves.Max() <= 1 && cells.All(cell => map[cell.X, cell.Y] > 0));
        }
        True(cells.SequenceEqual([.. right, .. left]) && cells.SequenceEqual(crowd.Goals));
        True(crowd.States.All(state => state == UnitState.Arrived));
        Equal((3, Crowd.NoUnit), (crowd.GetUnitAt(Home), crowd.GetUnitAt(new(-1, 0))));
    }

    public static void EachOrderReachesItsUnits()
    {
        using var map = new Map(Engine, 9, 3);
        using var crowd = new Crowd(map);
        Equal((0, 1, 2), (crowd.Add(Home), crowd.Add(new Cell(0, 1)), crowd.Add(new Cell(0, 2))));
        crowd.Send([2, 0], [new Cell(8, 2), new Cell(8, 0)]);
        crowd.Send(1, new Cell(8, 1));
        crowd.Hold([0, 1], [1, 2]);
        crowd.Hold(2);
        for (int step = 0; step < 3; step++)
            crowd.Step();
        Items("(2, 0) (1, 1) (0, 2)", crowd.Cells);
        Items("Moving Moving Held", crowd.States);
        crowd.Hold([0, 1], 5);
        crowd.Hold(2, 0);
        crowd.Step();
        Items("(2, 0) (1, 1) (1, 2)", crowd.Cells);
        crowd.Send([0, 2], Home);
        crowd.Remove(1);
        Items("(0, 0) (-1, -1) (0, 0)", crowd.Goals);
        crowd.Remove([2]);
        Items("held removed removed", crowd.States.Select(Library.GetName));
        Equal((1, 3), (crowd.Add(new Cell(5, 1), Home), crowd.Count));
    }

    public static void ItFollowsEditsMapsAndRules()
    {
        using var crowd = MakeWalker(out Map map);
        map[2, 0] = 0;
        map.Dispose();
        crowd.Step();
        Equal(UnitState.CutOff, crowd.States[0]);
        using Map other = Draw("..7..");
        crowd.SetMap(other, new Query { Costs = { [7] = 0 } });
        crowd.Step();
        Equal(UnitState.CutOff, crowd.States[0]);
        other[2, 0] = 1;
        crowd.SetMap(other);
        for (int step = 0; step < 4; step++)
            crowd.Step();
        Equal(UnitState.Arrived, crowd.States[0]);
    }

    public static void PlanningCanBeBounded()
    {
        using var map = new Map(Engine, 40, 40);
        Cell[] cells = Enumerable.Range(0, 30).Select(y => new Cell(0, y)).ToArray();
        Cell[] goals = cells.Select(cell => new Cell(39, cell.Y / 10 * 10)).ToArray();
        (int, int, int) Plan(CrowdOptions options)
        {
            using var crowd = new Crowd(map, null, options);
            crowd.Add(cells, goals);
            crowd.Step();
            return (crowd.PathsFound, crowd.FieldsBuilt, crowd.SharedGoals);
        }

        Equal((0, 3, 3), Plan(new()));
        Equal(1, Plan(new() { MaxFields = 1 }).Item2);
        Equal((4, 1, 1), Plan(new() { MaxSharedGoals = 1, MaxPaths = 4 }));
    }

    /// <summary>Units cross a wall to and fro, and jam the middle one of its three doors.</summary>
    public static void OnlyItsOptionsChangeItsMoves()
    {
        using var map = new Map(Engine, 31, 31);
        for (int y = 0; y < 31; y++)
            map[15, y] = y % 12 == 3 ? 1 : 0;
        Cell[] Run(bool ignoring)
        {
            using var crowd = new Crowd(map, null, new() { IgnoreCongestion = ignoring });
            for (int i = 0; i < 120; i++)
                crowd.Add(new Cell(i % 2 == 0 ? i / 20 : 30 - (i / 20), 10 + (i / 2 % 10)));
            for (int step = 0; step < 300; step++)
            {
                for (int unit = 0; unit < crowd.Count; unit++)
                {
                    Cell cell = crowd.Cells[unit];
                    if (cell == crowd.Goals[unit])
                        crowd.Send(unit, cell with { X = 30 - cell.X });
                }
                crowd.Step();
            }
            return crowd.Cells.ToArray();
        }

        Cell[] steered = Run(false);
        Equal((true, false), (Run(false).SequenceEqual(steered), Run(true).SequenceEqual(steered)));
    }

    public static void AMistakeChangesNothing()
    {
        Crowd crowd = MakeWalker(out Map map);
        ResultList<Cell> old = crowd.Cells;
        Throws<GridwaveException>(() => crowd.Add([new Cell(1, 0), Home]), "already has one");
        Throws<InvalidOperationException>(() => _ = old[0], "changed");
        Throws<ArgumentException>(() => crowd.Add([new Cell(1, 0)], []), "0 items, for 1");
        Throws<ArgumentException>(() => crowd.Add([new Cell(1, 0)], null, []), "needs 1");
        Throws<GridwaveException>(() => crowd.Send([0, 7], Home), "no unit 7");
        Throws<ArgumentOutOfRangeException>(() => crowd.Hold(0, -2));
        Throws<GridwaveException>(() => new Crowd(map, new() { AgentSize = 2 }).Dispose(), "size");
        Equal((1, new Cell(4, 0), UnitState.Planning), (crowd.Count, crowd.Goals[0], crowd.States[0]));
        crowd.Dispose();
        map.Dispose();
        Throws<ObjectDisposedException>(() => _ = crowd.Count);
    }

    private static Crowd MakeWalker(out Map map)
    {
        map = Draw(".....");
        var crowd = new Crowd(map);
        crowd.Add(Home, new Cell(4, 0));
        return crowd;
    }
}
