using System;
using static Gridwave.Tests.Expect;

namespace Gridwave.Tests;

internal static class MistakeTests
{
    private static readonly Cell Home = new(0, 0);

    public static void AFailureCarriesTheLibrarysMessage()
    {
        using Map map = Draw("..");
        using PathResult path = map.FindPath(Home, Home);
        Equal(
            Status.BadArgument,
            Throws<GridwaveException>(
                () => map.FindPath(Home, new Cell(7, 0), null, path), "7,0").Status);
        Throws<InvalidOperationException>(() => _ = path.Cost, "No query");
        Library.SetRowsFirstInMessages(true);
        Throws<GridwaveException>(() => map.FindPath(Home, new Cell(7, 0), null, path), "(0, 7)");
        Library.SetRowsFirstInMessages(false);
        Throws<GridwaveException>(() => map[0, 0] = 1.5f, "bytes");
        Throws<GridwaveException>(() => Map.Load(Engine, "nö such.png"), "nö such.png");
        Throws<GridwaveException>(() => Engine.AddPlugin(IntPtr.Zero), "plugin");
        Equal((true, null), (map.Supports(new Query(), out string? reason), reason));
        True(!map.Supports(new Query { Strategy = "tiles" }, out reason) && reason!.Contains(
            "GPU"));
    }

    public static void TheLibraryIsNeverGivenTooLittleMemory()
    {
        using Map map = Draw("..", "..");
        Throws<ArgumentException>(() => new Map(Engine, 2, 2, new byte[3]).Dispose(), "needs 4");
        Throws<ArgumentException>(() => map.Read(map.Bounds, new float[4], 3), "needs 5");
        Throws<ArgumentException>(() => map.Edit(map.Bounds, new byte[4], -2), "negative");
        Throws<ArgumentException>(() => MapFile.Save("x.png", 9, 9, new byte[9]), "needs 81");
        Throws<ArgumentException>(
            () => map.BuildField(new Query { Goals = { Home, Home }, GoalCosts = { 1 } }),
            "2 goals");
        Throws<ArgumentException>(() => map.BuildField(new Query()), "either a goal");
        Throws<ArgumentException>(
            () => map.FindPath(Home, Home, new() { Goals = { Home } }), "either");
        Throws<ArgumentException>(() => map.Save("a.png\0b"), "null character");
        Throws<ArgumentNullException>(() => map.FindPaths(null!));
        using PathResult path = map.FindPath(Home, new Cell(1, 0));
        Throws<ArgumentException>(() => path.Cells.CopyTo(new Cell[2], 1), "needs 3");
        Throws<ArgumentOutOfRangeException>(() => _ = path.Cells[2]);
    }

    public static void FreedMemoryIsNeverRead()
    {
        Map map = Draw("..");
        PathResult path = map.FindPath(Home, Home);
        ResultList<Cell> old = path.Cells, current =
            map.FindPath(Home, new Cell(1, 0), null, path).Cells;
        Throws<InvalidOperationException>(() => _ = old[0], "reused");
        map.Dispose();
        Equal(new Cell(1, 0), current[1]);
        Throws<ObjectDisposedException>(() => map.FindPath(Home, Home));
        path.Dispose();
        path.Dispose();
        Throws<ObjectDisposedException>(() => current.ToArray());
        using var empty = new FieldResult();
        Throws<InvalidOperationException>(() => empty.Next(Home), "No query");
    }
}
