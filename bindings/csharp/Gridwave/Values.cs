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

/// <summary>A place or a heading, in cells. A cell's centre has whole coordinates.</summary>
/// <param name="X">Along the rows.</param>
/// <param name="Y">Down the columns.</param>
[NativeName("gw_vector")]
public record struct CellVector(float X, float Y)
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

/// <summary>Where the cells of a robot map or an ESRI grid lie in the world.</summary>
/// <param name="Resolution">The metres across a cell.</param>
/// <param name="X">The x of the map's bottom left corner, in metres.</param>
/// <param name="Y">Its y, which runs up the map.</param>
/// <param name="Yaw">Of the map's rows, anticlockwise from the x axis, in radians.</param>
/// <param name="Height">How many rows the map has.</param>
[NativeName("gw_frame")]
public record struct Frame(double Resolution, double X, double Y, double Yaw, int Height)
{
    /// <summary>The cell that holds a point in metres. It may be outside the map.</summary>
    public readonly unsafe Cell ToCell(double x, double y)
    {
        double* metres = stackalloc double[] { x, y };
        GridwaveException.Check(NativeMethods.gw_frame_to_cells(this, metres, 1, out Cell cell));
        return cell;
    }

    /// <summary>The centre of a cell, in metres.</summary>
    public readonly unsafe (double X, double Y) ToMetres(Cell cell)
    {
        double* metres = stackalloc double[2];
        GridwaveException.Check(NativeMethods.gw_frame_to_metres(this, cell, 1, metres));
        return (metres[0], metres[1]);
    }
}
