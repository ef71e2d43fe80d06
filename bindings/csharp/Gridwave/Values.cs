// The small values that are passed to the library as they are.
using System;
using Gridwave.Interop;

namespace Gridwave;

/// <summary>A cell of a map, counted from the top left.</summary>
/// <param name="X">Its column.</param>
/// <param name="Y">Its row.</param>
[NativeName("gw_point")]
public record struct Cell(int X, int Y)
{
    /// <summary>Gives "(x, y)".</summary>
    public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y})");
}

/// <summary>The ends of one query in a batch.</summary>
/// <param name="Start">Where the path begins.</param>
/// <param name="Goal">Where it should end.</param>
[NativeName("gw_pair")]
public record struct CellPair(Cell Start, Cell Goal);

/// <summary>A rectangle of cells.</summary>
/// <param name="X">Its first column.</param>
/// <param name="Y">Its first row.</param>
/// <param name="Width">How many columns it has.</param>
/// <param name="Height">How many rows it has.</param>
[NativeName("gw_rect")]
public record struct CellRect(int X, int Y, int Width, int Height);

/// <summary>A link, a blocked step or a thin wall.</summary>
/// <param name="From">The cell that it leaves.</param>
/// <param name="To">The cell that it enters. Unless it is a link, the two must touch.</param>
/// <param name="Kind">Which of the three it is.</param>
/// <param name="Cost">A link's whole cost, which must be above 0.</param>
[NativeName("gw_edge")]
public record struct Edge(Cell From, Cell To, EdgeKind Kind, float Cost = 0);

/// <summary>One of an image's main colours.</summary>
/// <param name="Rgb">The colour, as 0xRRGGBB.</param>
/// <param name="Share">Its share of all pixels, from 0 to 1.</param>
[NativeName("gw_colour_share")]
public record struct ColourShare(int Rgb, float Share);
