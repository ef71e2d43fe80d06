using System;
using System.Collections.Generic;
using System.Linq;

namespace Gridwave.Tests;

internal static class Expect
{
    public static readonly PathEngine Engine =
        new(new EngineOptions { Device = Device.Cpu, Threads = 2 });

    /// <summary>In the rows, '.' weighs 1, a digit weighs that much, and '#' is a wall.</summary>
    public static Map Draw(params string[] rows) => new(
        Engine,
        rows[0].Length,
        rows.Length,
        string.Concat(rows).Select(c => (byte)(c == '#' ? 0 : c == '.' ? 1 : c - '0')).ToArray());

    public static void Equal<T>(T wanted, T got)
    {
        if (!EqualityComparer<T>.Default.Equals(wanted, got))
            throw new InvalidOperationException($"Wanted {wanted}, but got {got}.");
    }

    public static void True(bool holds) => Equal(true, holds);

    public static void Near(double wanted, double got) =>
        Equal(wanted, Math.Abs(wanted - got) < 1e-5 ? wanted : got);

    public static void Items<T>(string wanted, IEnumerable<T> got) =>
        Equal(wanted, string.Join(" ", got));

    public static T Throws<T>(Action action, string words = "")
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown) when (thrown.Message.Contains(words))
        {
            return thrown;
        }
        throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
    }
}
