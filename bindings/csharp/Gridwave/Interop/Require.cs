using System;

namespace Gridwave.Interop;

/// <summary>Checks that the library cannot make, since it sees only pointers.</summary>
internal static class Require
{
    [AttributeUsage(AttributeTargets.Parameter)]
    private sealed class ValidatedNotNullAttribute : Attribute;

    public static T NotNull<T>([ValidatedNotNull] T? value, string name)
        where T : class => value ?? throw new ArgumentNullException(name);

    public static nuint NotNegative(long value, string name) =>
        value >= 0
            ? checked((nuint)value)
            : throw new ArgumentOutOfRangeException(name, value, "It must not be negative.");

    /// <summary>
    /// Gives an array that can be pinned to a pointer, which an empty one cannot.
    /// </summary>
    public static T[] Room<T>([ValidatedNotNull] T[]? array, long needed, string name)
    {
        if (NotNull(array, name).LongLength < needed)
            throw new ArgumentException($"It has {array!.Length} items, but needs {needed}.", name);
        return array!.Length > 0 ? array : new T[1];
    }

    public static float[] Steps(float[] array, CellRect rect, string name) =>
        Room(array, 8L * Math.Max(rect.Width, 0) * Math.Max(rect.Height, 0), name);

    public static T[] Rows<T>(T[] array, CellRect rect, int stride, string name)
    {
        long step = stride == 0 ? rect.Width : (long)NotNegative(stride, nameof(stride));
        bool empty = rect.Width <= 0 || rect.Height <= 0;
        return Room(array, empty ? 0 : ((rect.Height - 1) * step) + rect.Width, name);
    }
}
