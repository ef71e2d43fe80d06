using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using Gridwave.Interop;

namespace Gridwave;

/// <summary>
/// An array inside a result, read in place. Indexing it, copying it and foreach allocate nothing.
/// It throws once its result has been disposed of, reused or updated.
/// </summary>
[SuppressMessage("Performance", "CA1815", Justification = "Views are not compared.")]
public readonly unsafe struct ResultList<T> : IReadOnlyList<T>
    where T : unmanaged
{
    private readonly NativeHandle? owner;
    private readonly int generation;
    private readonly T* items;

    internal ResultList(NativeHandle owner, T* items, nuint count)
    {
        this.owner = owner;
        this.items = items;
        generation = owner.Generation;
        Count = items is null ? 0 : checked((int)count);
    }

    /// <summary>How many items it has.</summary>
    public int Count { get; }

    /// <summary>The item at that index.</summary>
    public T this[int index]
    {
        get
        {
            if ((uint)index >= (uint)Count)
                throw new ArgumentOutOfRangeException(nameof(index), index, $"There are {Count}.");
            T item = Items[index];
            GC.KeepAlive(owner);
            return item;
        }
    }

    private T* Items =>
        owner is null || owner.Filled().Generation == generation
            ? items
            : throw new InvalidOperationException("This list's owner has been reused or changed.");

    /// <summary>Copies every item into an array, from that index on.</summary>
    public void CopyTo(T[] array, int index = 0)
    {
        long end = (long)Require.NotNegative(index, nameof(index)) + Count;
        long bytes = (long)Count * sizeof(T);
        if (Count == 0)
            return;
        fixed (T* room = Require.Room(array, end, nameof(array)))
            Buffer.MemoryCopy(Items, room + index, bytes, bytes);
        GC.KeepAlive(owner);
    }

    /// <summary>A copy that does not depend on the result.</summary>
    public T[] ToArray()
    {
        var array = new T[Count];
        CopyTo(array);
        return array;
    }

    /// <summary>For foreach.</summary>
    public Enumerator GetEnumerator() => new(this);

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Goes through a list in order.</summary>
    public struct Enumerator : IEnumerator<T>
    {
        private readonly ResultList<T> list;
        private int passed;

        internal Enumerator(ResultList<T> list) => this.list = list;

        /// <inheritdoc/>
        public readonly T Current => list[passed - 1];

        readonly object IEnumerator.Current => Current;

        /// <inheritdoc/>
        public bool MoveNext() => ++passed <= list.Count;

        /// <inheritdoc/>
        public void Reset() => passed = 0;

        /// <inheritdoc/>
        public readonly void Dispose() { }
    }
}
