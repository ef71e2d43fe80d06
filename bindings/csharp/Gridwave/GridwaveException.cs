using System;
using System.Diagnostics.CodeAnalysis;
using Gridwave.Interop;

namespace Gridwave;

/// <summary>A call that the library refused or could not finish, with its own message.</summary>
[SuppressMessage("Design", "CA1032", Justification = "It means nothing without a status.")]
public sealed class GridwaveException(Status status, string message) : Exception(message)
{
    /// <summary>The kind of failure.</summary>
    public Status Status { get; } = status;

    internal static unsafe string LastMessage => Utf8.Decode(NativeMethods.gw_error_message());

    /// <summary>
    /// It must be the thread's next call into the library, which keeps one message.
    /// </summary>
    internal static void Check(Status status)
    {
        if (status == Status.Cancelled)
            throw new OperationCanceledException(LastMessage);
        if (status != Status.Ok)
            throw new GridwaveException(status, LastMessage);
    }
}
