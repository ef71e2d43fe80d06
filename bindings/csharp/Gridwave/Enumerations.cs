using System;
using System.Diagnostics.CodeAnalysis;
using Gridwave.Interop;

namespace Gridwave;

/// <summary>Why a call failed. "No path" is an outcome, and no failure.</summary>
[NativeName("gw_status")]
public enum Status
{
    /// <summary>The call worked.</summary>
    Ok = 0,

    /// <summary>An argument made no sense.</summary>
    BadArgument = 1,

    /// <summary>A file could not be read, understood or written.</summary>
    BadFile = 2,

    /// <summary>A map or a cost is past the library's limits.</summary>
    TooLarge = 3,

    /// <summary>On the host, on the device or in the budget. The engine stays usable.</summary>
    OutOfMemory = 4,

    /// <summary>No GPU can be used.</summary>
    NoDevice = 5,

    /// <summary>The GPU has gone for good. From now on only the CPU is used.</summary>
    DeviceLost = 6,

    /// <summary>The named strategy cannot serve this map or query.</summary>
    Unsupported = 7,

    /// <summary>The work was cancelled. This is thrown as an OperationCanceledException.</summary>
    Cancelled = 8,

    /// <summary>CUDA refused a call, but the GPU stays usable.</summary>
    DeviceFailed = 9,
}

/// <summary>How a search ended.</summary>
[NativeName("gw_outcome")]
public enum Outcome
{
    /// <summary>The path reaches a goal.</summary>
    Found = 0,

    /// <summary>The path ends as near to the goal as it can.</summary>
    Partial = 1,

    /// <summary>No path reaches a goal.</summary>
    NoPath = 2,

    /// <summary>The unit does not fit at the start.</summary>
    StartBlocked = 3,

    /// <summary>The unit fits at no goal.</summary>
    GoalBlocked = 4,

    /// <summary>In a batch, one end of this query is outside the map.</summary>
    OutsideMap = 5,
}

/// <summary>The steps that a unit may take.</summary>
[NativeName("gw_moves")]
public enum Moves
{
    /// <summary>A diagonal step needs both cells beside it open.</summary>
    NoCorners = 0,

    /// <summary>A diagonal step needs one of the cells beside it open.</summary>
    OneCorner = 1,

    /// <summary>A diagonal step needs neither.</summary>
    All = 2,

    /// <summary>No diagonal steps.</summary>
    Four = 3,

    /// <summary>Hexes, with odd rows half a cell to the right.</summary>
    HexOddRows = 4,

    /// <summary>Hexes, with even rows half a cell to the right.</summary>
    HexEvenRows = 5,

    /// <summary>Hexes, with odd columns half a cell down.</summary>
    HexOddColumns = 6,

    /// <summary>Hexes, with even columns half a cell down.</summary>
    HexEvenColumns = 7,
}

/// <summary>Which opposite sides of the map join.</summary>
[NativeName("gw_wrap")]
public enum Wrap
{
    /// <summary>Neither pair.</summary>
    None = 0,

    /// <summary>Left and right.</summary>
    X = 1,

    /// <summary>Top and bottom.</summary>
    Y = 2,

    /// <summary>Both pairs.</summary>
    XY = 3,
}

/// <summary>Where an engine searches.</summary>
[NativeName("gw_device")]
public enum Device
{
    /// <summary>The GPU if it can be used, else the CPU.</summary>
    Auto = 0,

    /// <summary>The CPU alone.</summary>
    Cpu = 1,

    /// <summary>The GPU, or else the engine is not made.</summary>
    Gpu = 2,
}

/// <summary>How much a message matters.</summary>
[NativeName("gw_log_level")]
public enum LogLevel
{
    /// <summary>The device in use, or an index that was built.</summary>
    Info = 0,

    /// <summary>A fall back to the CPU, for example.</summary>
    Warning = 1,
}

/// <summary>A job starts before all that have a lower priority.</summary>
[NativeName("gw_priority")]
public enum Priority
{
    /// <summary>Makes way for the others.</summary>
    Low = -1,

    /// <summary>The default.</summary>
    Normal = 0,

    /// <summary>Goes ahead of the others.</summary>
    High = 1,
}

/// <summary>What an <see cref="Edge"/> does.</summary>
[NativeName("gw_edge_kind")]
public enum EdgeKind
{
    /// <summary>A one-way jump between any two open cells.</summary>
    Link = 0,

    /// <summary>That one step is forbidden.</summary>
    BlockedStep = 1,

    /// <summary>No step, smoothed line or sight passes between the cells.</summary>
    ThinWall = 2,
}

/// <summary>How the pixels of an image become weights.</summary>
[NativeName("gw_image_mode")]
public enum ImageMode
{
    /// <summary>The stored weights of a PNG that Gridwave saved; else a threshold of 128.</summary>
    Default = 0,

    /// <summary>A grey under the threshold is a wall, and the rest weigh 1.</summary>
    Threshold = 1,

    /// <summary>Black is a wall, white weighs 1, and the darkest grey weighs the most.</summary>
    Weights = 2,

    /// <summary>Each pixel takes the weight of the nearest colour in the legend.</summary>
    Legend = 3,

    /// <summary>As robots read their maps: a pixel's grey picks its weight from a table.</summary>
    Occupancy = 4,
}

/// <summary>What a search in steps is doing with a cell.</summary>
[Flags]
[NativeName("gw_mark")]
[SuppressMessage("Design", "CA1028", Justification = "It has the size that C gives it.")]
public enum SearchMarks : byte
{
    /// <summary>Nothing.</summary>
    None = 0,

    /// <summary>It has been reached, and is waiting to be expanded.</summary>
    Frontier = 1 << 0,

    /// <summary>It is in a tile that is waiting for a visit.</summary>
    Active = 1 << 1,
}

/// <summary>What a unit of a <see cref="Crowd"/> is doing.</summary>
[NativeName("gw_unit_state")]
[SuppressMessage("Design", "CA1028", Justification = "It has the size that C gives it.")]
public enum UnitState : byte
{
    /// <summary>It has a way to its goal, and has just moved.</summary>
    Moving = 0,

    /// <summary>It has a way, but has not just moved.</summary>
    Waiting = 1,

    /// <summary>It stands on its goal.</summary>
    Arrived = 2,

    /// <summary>It rests against others that have its goal, as near to it as it can.</summary>
    Gathered = 3,

    /// <summary>It is held still.</summary>
    Held = 4,

    /// <summary>It has no way yet: it has new orders, or planning is bounded.</summary>
    Planning = 5,

    /// <summary>No way leads to its goal. It tries again after each edit.</summary>
    CutOff = 6,

    /// <summary>Its own cell has become a wall.</summary>
    WalledIn = 7,

    /// <summary>No unit has this number.</summary>
    Removed = 8,
}

/// <summary>What a query should do besides finding the cheapest way.</summary>
[Flags]
[NativeName("gw_query_flags")]
[SuppressMessage("Design", "CA1028", Justification = "It has the size that C gives it.")]
public enum QueryOptions : long
{
    /// <summary>Nothing more.</summary>
    None = 0,

    /// <summary>When no goal can be reached, end at the cell that is nearest to one.</summary>
    AllowPartial = 1 << 0,

    /// <summary>Give waypoints joined by lines of sight, no dearer than the grid path.</summary>
    Smooth = 1 << 1,

    /// <summary>Give the same path on every machine and strategy.</summary>
    Reproducible = 1 << 2,

    /// <summary>Move a blocked start to the nearest open cell.</summary>
    MoveBlockedStart = 1 << 4,

    /// <summary>In a batch, give waypoints as well as costs.</summary>
    Waypoints = 1 << 5,

    /// <summary>In a field, cost the way out from the goals: a movement range.</summary>
    Outward = 1 << 6,

    /// <summary>In a field, give floats in place of doubles, which is quicker.</summary>
    FloatCosts = 1 << 7,

    /// <summary>In a field, give the directions alone.</summary>
    NoCosts = 1 << 8,

    /// <summary>In a field, give the costs alone.</summary>
    NoDirections = 1 << 9,

    /// <summary>A step costs its length times the mean of its two cells' weights.</summary>
    MeanStep = 1 << 10,

    /// <summary>A diagonal step has length 1.</summary>
    EqualDiagonals = 1 << 11,

    /// <summary>A unit that does not fit at its start first walks to where it does.</summary>
    WalkOut = 1 << 12,

    /// <summary>In a field, say which goal each cell leads to.</summary>
    NearestGoals = 1 << 13,

    /// <summary>In a field, list the cells that have a way.</summary>
    ListCells = 1 << 14,

    /// <summary>In a field, hold only the cells of <see cref="FieldResult.Window"/>.</summary>
    CropField = 1 << 15,

    /// <summary>
    /// Travel in any direction: costs approximate those of continuous ground, and paths are
    /// smoothed. It needs diagonal steps on squares, and no step costs.
    /// </summary>
    AnyAngle = 1 << 16,

    /// <summary>Go by the weights, as if the map had no step costs.</summary>
    IgnoreStepCosts = 1 << 18,
}
