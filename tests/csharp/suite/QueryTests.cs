using System;
using System.Collections.Generic;
using System.Linq;
using static Gridwave.Tests.Expect;

namespace Gridwave.Tests;

internal static class QueryTests
{
    private static readonly Cell Home = new(0, 0);

    public static void APathHasCellsWaypointsAndAReport()
    {
        using Map map = Draw(".2.", "##.", "...");
        using PathResult path =
            map.FindPath(Home, new Cell(2, 1), new Query { Strategy = "sequential" });
        Equal((Outcome.Found, 4.0, 0), (path.Outcome, path.Cost, path.Jumps.Count));
        Items("(0, 0) (1, 0) (2, 0) (2, 1)", path.Cells);
        Items("(0, 0) (2, 0) (2, 1)", path.Waypoints);
        Report report = path.GetReport();
        Equal(("sequential", "cpu", 1L), (report.Strategy, report.Device, report.MapVersion));
        Equal(Outcome.GoalBlocked, map.FindPath(Home, new Cell(0, 1), null, path).Outcome);
        Equal(0, path.Cells.ToArray().Length);
    }

    public static void EachPartOfAQueryReachesTheLibrary()
    {
        using Map map = Draw("..7...", "......");
        using var path = new PathResult();
        double Cost(Query query) => map.FindPath(Home, new Cell(4, 0), query, path).Cost;
        Near(2 + (2 * Math.Sqrt(2)), Cost(new()));
        Near(6, Cost(new() { Moves = Moves.Four }));
        Near(4, Cost(new() { Options = QueryOptions.EqualDiagonals }));
        Near(16, Cost(new() { AgentSize = 2 }));
        Near(2, Cost(new() { Wrap = Wrap.X }));
        Near(1, Cost(new() { Within = 3 }));
        Near(3.5, Cost(new() { Costs = { [7] = 0.5f } }));
        Near(10, Cost(new() { Occupied = { new Cell(2, 1) } }));
        Near(double.PositiveInfinity, Cost(new() { MaxCost = 0 }));
        Equal(1, map.FindPath(
            Home, new Query { Goals = { new(5, 0), new(1, 1) } }, path).GoalIndex);
        Near(1, map.FindPath(Home, new Query { Areas = { new(0, 1, 6, 1) } }, path).Cost);
    }

    public static void StepCostsComeFromTheGround()
    {
        using Map map = Draw("..");
        var all = new CellRect(0, 0, 2, 1);
        var far = new Cell(1, 0);
        float[] costs = new Ground { CellWidth = 100 }.GetSteps(2, 1, heights: [5, 0]);
        True(!map.HasSteps);
        map.EditSteps(all, costs);
        using PathResult path = map.FindPath(Home, far);
        Near(60, path.Cost);
        Near(60 * Math.Exp(0.35), map.FindPath(far, Home, null, path).Cost);
        Near(1, map.FindPath(
            Home, far, new Query { Options = QueryOptions.IgnoreStepCosts }, path).Cost);
        var read = new float[16];
        map.ReadSteps(all, read);
        True(map.HasSteps && read.SequenceEqual(costs));
        Throws<ArgumentException>(() => map.EditSteps(all, new float[15]), "needs 16");

        const int East = 2 * 2, South = 4 * 2;
        float[] oblong = new Ground { CellWidth = 3, CellHeight = 4 }.GetSteps(1, 2, null, [1, 2]);
        Equal((3f, 6f), (oblong[East], oblong[South]));
        Equal(55800, Math.Round(new Ground { North = 60.5 }.GetSteps(2, 1)[East]));
        Equal(float.PositiveInfinity, new Ground { MaxSlope = 0.5 }.GetSteps(2, 1, [0, 1])[East]);
    }

    public static void ARoundUnitKeepsAwayFromWalls()
    {
        using Map map = Draw(".......", "...#...", ".......", ".......");
        float[] distances = new float[4];
        map.GetWallDistances(new CellRect(3, 0, 1, 4), distances);
        Items("0.5 0 0.5 1.5", distances);
        Near(Math.Sqrt(0.5), map.GetWallDistance(new Cell(2, 2)));
        Near(0.5, map.GetWallDistance(Home, new Query { Occupied = { new Cell(1, 0) } }));
        using PathResult path = map.FindPath(Home, new Cell(6, 0), new Query { Radius = 1 });
        True(path.Cells.Contains(new Cell(3, 3)));
        Throws<ArgumentException>(() => map.GetWallDistances(map.Bounds, distances), "needs 28");
    }

    public static void AUnitSteersDownAFieldAtAnyAngle()
    {
        using var map = new Map(Engine, 64, 64);
        var query = new Query { Options = QueryOptions.AnyAngle };
        using FieldResult field = map.BuildField(Home, query);
        using PathResult path = map.FindPath(new Cell(60, 25), Home, query);
        Equal((2, 65), (path.Waypoints.Count, Math.Round(field.GetCost(new(60, 25)))));
        CellVector[] points = [new(60.25f, 25), new(0, 0), new(0, 9)], headings = new CellVector[3];
        CellVector first = field.GetHeading(points[0]);
        True(Math.Abs(Math.Atan2(-first.Y, -first.X) - Math.Atan2(25, 60.25)) < 0.05);
        field.GetHeadings(new List<CellVector>(points), headings);
        True(headings.SequenceEqual([first, default, new(0, -1)]));
        field.GetHeadings(points, points);
        True(points.SequenceEqual(headings));
        field.GetHeadings([], []);
        Throws<ArgumentException>(() => field.GetHeadings(points, []), "needs 3");
    }

    public static void AFieldFollowsEdits()
    {
        using Map map = Draw(".....");
        using FieldResult field = map.BuildField(Home, new Query { Costs = { [2] = 5 } });
        ResultList<double> old = field.Costs;
        map[1, 0] = 2;
        map.UpdateField(field);
        Items("0 1 6 7 8", field.Costs);
        Throws<InvalidOperationException>(() => _ = old[0], "changed");
        map[2, 0] = 3;
        using (Job<FieldResult> job = map.SubmitUpdate(field))
        {
            Throws<InvalidOperationException>(() => field.Next(Home), "No query");
            Equal(field, job.TakeResult());
        }
        Items("0 1 6 9 10", field.Costs);
        map[3, 0] = 4;
        Equal(field, map.UpdateFieldAsync(field).Result);
        using Map other = Draw("..");
        Throws<GridwaveException>(() => other.UpdateField(field), "not of this");
        Throws<GridwaveException>(() => other.SubmitUpdate(field), "not of this");
        Items("0 1 6 9 13", field.Costs);
    }

    public static void EditsAndEdgesChangeTheAnswers()
    {
        using Map map = Draw(".....", "#####");
        var far = new Cell(4, 0);
        using PathResult path = map.FindPath(Home, far);
        map[3, 0] = 0;
        Equal((2L, 0f, 3), (map.Version, map[3, 0], map.CountWalkable(path.Cells)));
        Equal((2, 4, Map.NoRegion),
            (map.CountRegions(), map.GetRegion(far), map.GetRegion(new(3, 0))));
        Equal((false, false), (map.IsReachable(Home, far), map.HasLineOfSight(Home, far)));
        Edge[] links = [new(Home, far, EdgeKind.Link, 2.5f)], read = new Edge[2];
        map.AddEdges(links);
        Items("False True", map.FindPath(Home, far, null, path).Jumps);
        Equal((1, 1, links[0]), (map.ReadEdges([]), map.ReadEdges(read), read[0]));
        map.RemoveEdges(links);
        map.Fill(new CellRect(3, 0, 2, 2), 2);
        map.Edit(new CellRect(1, 0, 1, 2), new byte[] { 5, 0, 0, 6 }, stride: 3);
        var weights = new byte[10];
        map.Read(map.Bounds, weights);
        Items("1 5 1 2 2 0 6 0 2 2", weights);
        Near(10, map.FindPath(Home, far, null, path).Cost);
    }

    public static void AMapSaysWhatWasEditedAndHowUnitsMeetIt()
    {
        using Map map = Draw(".2.");
        map[2, 0] = 0;
        Equal((new CellRect(2, 0, 1, 1), false), (map.GetEdited(2, out bool edges), edges));
        Equal((map.Bounds, true), (map.GetEdited(9, out edges), edges));
        byte[] moves = new byte[3];
        float[] weights = new float[3];
        map.ReadMoves(map.Bounds, moves, weights, new Query { Costs = { [2] = 5 } });
        Items("4 64 0", moves);
        Items("1 5 0", weights);
    }

    public static void AMapMayHaveRealWeights()
    {
        using var map = new Map(Engine, 3, 1, new[] { 1, 0.25f, float.PositiveInfinity });
        map[0, 0] = 300.5f;
        map.Edit(new CellRect(2, 0, 1, 1), new[] { 1.5f });
        var weights = new float[3];
        map.Read(map.Bounds, weights);
        True(map.IsReal && weights.SequenceEqual([300.5f, 0.25f, 1.5f]));
        using PathResult path = map.FindPath(Home, new Cell(2, 0));
        Near(1.75, path.Cost);
    }

    public static void ABatchAnswersEachPair()
    {
        using Map map = Draw("...#.");
        CellPair[] pairs = [new(Home, new(2, 0)), new(Home, new(4, 0)), new(Home, new(9, 9))];
        using BatchResult batch = map.FindPaths(pairs);
        Items("Found NoPath OutsideMap", Enumerable.Range(0, batch.Count).Select(batch.GetOutcome));
        Throws<InvalidOperationException>(() => batch.GetWaypoints(0), "Waypoints");
        map.FindPaths(pairs, new Query { Options = QueryOptions.Waypoints, Wrap = Wrap.X }, batch);
        Equal((2.0, 1.0), (batch.Costs[0], batch.Costs[1]));
        Items("(0, 0) (4, 0)", batch.GetWaypoints(1));
        Items("False True", batch.GetJumps(1));
        using PathResult path = batch.GetPath(0);
        Equal(3, path.Cells.Count);
        Equal(0, map.FindPaths([], null, batch).Count);
    }

    public static void AFieldLeadsToItsGoals()
    {
        using Map map = Draw("....#.");
        using FieldResult field = map.BuildField(Home);
        Items("255 6 6 6 255 255", field.Directions);
        Equal((3.0, new Cell(2, 0)), (field.Costs[3], field.Next(new(3, 0))));
        Equal(double.PositiveInfinity, field.GetCost(new(-1, 0)));
        using PathResult path = field.GetPath(new(2, 0));
        Items("(2, 0) (1, 0) (0, 0)", path.Cells);
        var query = new Query
        {
            Goals = { Home, new(3, 0) },
            GoalCosts = { 0, 1.5 },
            Options = QueryOptions.FloatCosts | QueryOptions.NearestGoals,
        };
        map.BuildField(query, field);
        Items("0 0 0 1 -1 -1", field.NearestGoals);
        Equal((0, 1.5f, 1.5), (field.Costs.Count, field.FloatCosts[3], field.GetCost(new(3, 0))));
        query = new Query { Stops = { new(1, 0) }, Options = QueryOptions.ListCells };
        Items("(0, 0) (1, 0)", map.BuildField(Home, query, field).Cells);
    }

    public static void ManyCellsAreServedAtOnce()
    {
        using Map map = Draw(".....");
        Cell[] cells = [new(2, 0), new(4, 0)];
        CellPair[] pairs = [new(Home, new(1, 0)), new(Home, cells[1])];
        float[] weights = new float[2];
        int[] regions = new int[2];
        bool[] answers = new bool[2];
        map.Edit(cells, [0, 7]);
        map.Read(cells, weights);
        Items("0 7", weights);
        map.GetRegions(cells, regions);
        Items("-1 3", regions);
        map.AreReachable(pairs, answers);
        Items("True False", answers);
        map.HaveLinesOfSight([pairs[1], pairs[0]], answers);
        Items("False True", answers);
        Equal(new Cell(1, 0), map.GetNearestOpen(cells[0]));
        using BatchResult batch =
            map.FindPaths(pairs, new Query { Options = QueryOptions.Waypoints });
        Items("(0, 0) (1, 0)", batch.GetAllCells(out int[] offsets));
        Items("0 2 2", offsets);
    }

    public static void AShortPathNeedsNoMap()
    {
        float[] weights = [1, 2.5f, 0, 1];
        using PathResult? path = Engine.TryShortPath(weights, 2, Home, new Cell(1, 1));
        Equal(3.5, path?.Cost);
        True(Engine.TryShortPath(weights, 2, Home, new Cell(0, 1)) is null);
    }

    public static void ACroppedFieldHoldsItsWindow()
    {
        using var map = new Map(Engine, 300, 300);
        using FieldResult range = map.BuildField(
            new Cell(200, 100), new Query { MaxCost = 3, Options = QueryOptions.CropField });
        True(range.Window.X > 0 && range.Costs.Count == range.Window.Width * range.Window.Height);
        Equal((2, double.PositiveInfinity), (range.GetCost(new(202, 100)), range.GetCost(Home)));
    }

    public static void ASetServesManyMapsOrFields()
    {
        Cell far = new(2, 0);
        CellPair[] pairs = [new(Home, far), new(Home, far)];
        var bytes = new MapSet(Engine, 3, 1, new byte[] { 1, 2, 1, 1, 0, 1 });
        using BatchResult batch = bytes.FindPaths(pairs);
        Equal((3.0, Outcome.NoPath), (batch.Costs[0], batch.GetOutcome(1)));
        var floats = new MapSet(Engine, 3, 1, new[] { 1, 0.5f, 1, 1, 4, 1 });
        Equal(1.5, floats.FindPaths(pairs, null, batch).Costs[0]);
        Throws<ArgumentException>(() => bytes.FindPaths([.. pairs, .. pairs]), "needs 12");

        using Map map = Draw("...");
        var one = new MapSet(map);
        float[] costs = new float[6];
        byte[] directions = new byte[6];
        Equal("sequential",
            one.BuildFields([Home, far], 1, costs, directions, new() { Strategy = "sequential" }));
        Items("0 1 2 2 1 0", costs);
        Items("255 6 6 2 2 255", directions);
        Throws<ArgumentException>(() => one.BuildFields([Home, far], 1, new float[5]), "needs 6");
        Throws<GridwaveException>(() => one.BuildFieldsOnDevice([Home], 1, (IntPtr)256), "GPU");
        var matrix = new double[2];
        one.FindCosts([Home], [far, Home], matrix);
        Items("2 0", matrix);
        Throws<OperationCanceledException>(
            () => one.FindCosts([Home], [far], matrix, null, new(true)));
    }

    public static void ASearchGoesInSteps()
    {
        using var map = new Map(Engine, 50, 2);
        using Search search =
            map.BeginSearch(Home, new Cell(49, 0), new Query { Strategy = "sequential" });
        True(!search.Advance(maxSteps: 5));
        SearchView view = search.Inspect();
        Equal((50, 2, 2f), (view.Width, view.Height, view.Costs[2]));
        True(view.Marks.Contains(SearchMarks.Frontier));
        True(search.Advance());
        Throws<InvalidOperationException>(() => _ = view.Costs[0], "reused");
        using PathResult path = search.Finish();
        Near(49, path.Cost);
    }

    public static void AFrameAllocatesNothing()
    {
        var allocated = (Func<long>)Delegate.CreateDelegate(
            typeof(Func<long>), typeof(GC), "GetAllocatedBytesForCurrentThread");
        using var map = new Map(Engine, 32, 32);
        using var path = new PathResult();
        using var batch = new BatchResult();
        using var field = new FieldResult();
        var query = new Query
        {
            Options = QueryOptions.Waypoints,
            Strategy = "auto",
            Costs = { [2] = 1.5f },
            Occupied = { new Cell(9, 9) },
        };
        CellPair[] pairs = [new(Home, new(5, 5))];
        var cells = new Cell[100];
        var points = new CellVector[4];
        using var crowd = new Crowd(map);
        int[] units = [crowd.Add(Home)];
        int sum = 0;
        void Frame(int number)
        {
            map[4, number] = 2;
            map.FindPath(Home, new Cell(31, 31), query, path).Cells.CopyTo(cells);
            foreach (Cell cell in map.FindPaths(pairs, query, batch).GetWaypoints(0))
                sum += map.BuildField(Home, query, field).Next(cell).X;
            sum += map.CountWalkable(path.Cells, query);
            map.UpdateField(field);
            field.GetHeadings(points, points);
            crowd.Send(units, new Cell(31, number));
            crowd.Step();
            sum += crowd.Cells[0].X + crowd.UnderWay;
        }

        Frame(0);
        long before = allocated();
        for (int number = 1; number < 30; number++)
            Frame(number);
        Equal(0, allocated() - before);
        True(sum > 30 * 32 && new byte[1 << 16].Length > 0 && allocated() > before);
    }
}
