using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Gridwave.Interop;

/// <summary>The lists that one call may pass at once.</summary>
internal enum Slot
{
    Goals,
    Areas,
    GoalCosts,
    Stops,
    Occupied,
    Costs,
    Strategy,
    Legend,
    Symbols,
    SymbolTexts,
    GreyWeights,
    FirstArgument,
    SecondArgument,
    Cancel,
    Count,
}

/// <summary>
/// Native memory that each thread keeps for passing lists, so that a call allocates nothing. The
/// library keeps no pointer to it, so a slot is free again as soon as the call returns.
/// </summary>
internal static unsafe class Scratch
{
    [ThreadStatic]
    private static (NativeHandle? Block, long Size)[]? slots;

    /// <summary>Never null, even for no items.</summary>
    public static T* Room<T>(Slot slot, int count)
        where T : unmanaged
    {
        slots ??= new (NativeHandle?, long)[(int)Slot.Count];
        ref (NativeHandle? Block, long Size) kept = ref slots[(int)slot];
        long size = (count + 1L) * sizeof(T);
        if (kept.Block is null || kept.Size < size)
        {
            size = Math.Max(size, 2 * kept.Size);
            IntPtr larger = Marshal.AllocHGlobal((IntPtr)size);
            kept.Block?.Dispose();
            kept = (new NativeHandle(Marshal.FreeHGlobal, larger), size);
        }
        return (T*)kept.Block.Pointer;
    }

    public static T* Copy<T>(Slot slot, IReadOnlyList<T> items, out nuint count)
        where T : unmanaged
    {
        int length = items.Count;
        T* copy = Room<T>(slot, length);
        count = (nuint)length;
        // A call through the interface for each item would take longer than much that follows.
        if (items is T[] array)
        {
            fixed (T* first = array)
                Buffer.MemoryCopy(first, copy, (long)length * sizeof(T), (long)length * sizeof(T));
        }
        else if (items is List<T> list)
        {
            for (int i = 0; i < length; i++)
                copy[i] = list[i];
        }
        else
        {
            for (int i = 0; i < length; i++)
                copy[i] = items[i];
        }
        return copy;
    }

    /// <summary>A copy of a call's first list.</summary>
    public static T* Argument<T>(IReadOnlyList<T> items, string name, out nuint count)
        where T : unmanaged => Copy(Slot.FirstArgument, Require.NotNull(items, name), out count);

    /// <summary>The same, but null for an empty list, which most of a query's lists are.</summary>
    public static T* CopyAny<T>(Slot slot, List<T> items, out nuint count)
        where T : unmanaged
    {
        count = 0;
        return items.Count == 0 ? null : Copy(slot, items, out count);
    }
}
