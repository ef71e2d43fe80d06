using System;
using System.Collections.Generic;
using Gridwave.Interop;
using static Gridwave.Interop.NativeMethods;

[assembly: CLSCompliant(true)]

namespace Gridwave;

/// <summary>What the native library says of itself.</summary>
public static unsafe class Library
{
    /// <summary>Its version, such as "1.1.0".</summary>
    public static string Version => Utf8.Decode(gw_version());

    /// <summary>
    /// Makes the whole process's messages give points as "(y, x)", and heights before widths.
    /// </summary>
    public static void SetRowsFirstInMessages(bool rowsFirst) =>
        gw_set_wording(rowsFirst ? (byte)1 : (byte)0, null);

    /// <summary>The kinds of map that a source such as "maze:512" can name.</summary>
    public static IReadOnlyList<string> GetGenerators()
    {
        var names = new List<string>();
        while (Utf8.DecodeOrNull(gw_generator_name((nuint)names.Count)) is string name)
            names.Add(name);
        return names;
    }

    /// <summary>
    /// The name that the command prints, such as "out-of-memory". Null if unknown.
    /// </summary>
    public static string? GetName(Status status) => Utf8.DecodeOrNull(gw_status_name(status));

    /// <summary>The name that the command prints, such as "no-path". Null if unknown.</summary>
    public static string? GetName(Outcome outcome) => Utf8.DecodeOrNull(gw_outcome_name(outcome));

    /// <summary>The name that the command takes, such as "one-corner". Null if unknown.</summary>
    public static string? GetName(Moves moves) => Utf8.DecodeOrNull(gw_moves_name(moves));

    /// <summary>A name such as "cut-off". Null if unknown.</summary>
    public static string? GetName(UnitState state) =>
        Utf8.DecodeOrNull(gw_unit_state_name((int)state));
}
