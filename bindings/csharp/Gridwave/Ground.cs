using System;
using Gridwave.Interop;
using static Gridwave.GridwaveException;
using static Gridwave.Interop.NativeMethods;

namespace Gridwave;

/// <summary>Real ground, from which step costs are worked out.</summary>
public sealed unsafe class Ground
{
    /// <summary>In metres, or in any unit if there are no heights.</summary>
    public double CellWidth { get; set; } = 1;

    /// <summary>In the same unit. 0: the same as the width.</summary>
    public double CellHeight { get; set; }

    /// <summary>
    /// Null, or the latitude of the map's top edge. The cells' sides are then in degrees, and
    /// lengths are metres on the WGS 84 ellipsoid.
    /// </summary>
    public double? North { get; set; }

    /// <summary>The most that a step may rise or fall, over its length. 0: 3.</summary>
    public double MaxSlope { get; set; }

    /// <summary>
    /// The step costs of a whole map, for <see cref="Map.EditSteps"/>. Each is the step's length
    /// or, with heights in metres, the seconds that it takes on foot by Tobler's hiking function.
    /// With weights, that is multiplied by the mean of its two cells'. Both go row by row.
    /// </summary>
    public float[] GetSteps(int width, int height, float[]? heights = null, float[]? weights = null)
    {
        var all = new CellRect(0, 0, width, height);
        bool fits = width is > 0 and <= Map.MaxSide && height is > 0 and <= Map.MaxSide;
        var costs = new float[fits ? 8L * width * height : 1];
        fixed (float* room = costs,
            levels = heights is null ? null : Require.Rows(heights, all, 0, nameof(heights)),
            factors = weights is null ? null : Require.Rows(weights, all, 0, nameof(weights)))
        {
            var native = new gw_ground
            {
                size = (nuint)sizeof(gw_ground),
                cell_width = CellWidth,
                cell_height = CellHeight,
                in_degrees = North.HasValue ? (byte)1 : (byte)0,
                north = North ?? 0,
                heights = levels,
                max_slope = MaxSlope,
                weights = factors,
            };
            Check(gw_ground_steps(native, width, height, room));
        }
        return costs;
    }
}
