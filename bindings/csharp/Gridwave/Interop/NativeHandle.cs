using System;
using System.Runtime.InteropServices;

namespace Gridwave.Interop;

/// <summary>Owns one of the library's objects, which outlives any call that is using it.</summary>
internal sealed class NativeHandle : SafeHandle
{
    private readonly Action<IntPtr> free;

    public NativeHandle(Action<IntPtr> free, IntPtr pointer = default)
        : base(IntPtr.Zero, ownsHandle: true)
    {
        this.free = free;
        SetHandle(pointer);
    }

    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <summary>It changes whenever views of the object's memory go out of date.</summary>
    public int Generation { get; private set; }

    /// <summary>
    /// The caller must keep this handle alive for as long as it uses the pointer.
    /// </summary>
    public IntPtr Pointer =>
        IsClosed ? throw new ObjectDisposedException(null, "This object has been disposed.")
        : IsInvalid ? throw new InvalidOperationException("No query has filled this result.")
        : handle;

    /// <summary>This handle, for a call that would take an empty one without complaint.</summary>
    public NativeHandle Filled()
    {
        _ = Pointer;
        return this;
    }

    public unsafe T Read<T>()
        where T : unmanaged => Keep(*(T*)Pointer);

    /// <summary>
    /// Keeps the object from being finalised until a value has been read out of it.
    /// </summary>
    public T Keep<T>(T value)
    {
        GC.KeepAlive(this);
        return value;
    }

    public void OutdateViews() => Generation++;

    /// <summary>Hands the object over to be reused, and leaves the handle empty.</summary>
    public IntPtr Take()
    {
        IntPtr taken = IsInvalid && !IsClosed ? IntPtr.Zero : Pointer;
        OutdateViews();
        SetHandle(IntPtr.Zero);
        return taken;
    }

    public void Clear() => free(Take());

    /// <summary>Gives an empty handle an object to own.</summary>
    public void Put(IntPtr pointer) => SetHandle(pointer);

    protected override bool ReleaseHandle()
    {
        free(handle);
        return true;
    }
}
