using System.Collections.Generic;
using Gridwave.Interop;

namespace Gridwave;

/// <summary>How to read a map's file.</summary>
public sealed unsafe class LoadOptions
{
    /// <summary>How an image's pixels become weights.</summary>
    public ImageMode Mode { get; set; }

    /// <summary>
    /// For <see cref="ImageMode.Threshold"/>: a grey under this is a wall. Null: 128.
    /// </summary>
    public int? Threshold { get; set; }

    /// <summary>For <see cref="ImageMode.Weights"/>: what the darkest open grey weighs.</summary>
    public int MaxWeight { get; set; }

    /// <summary>
    /// For <see cref="ImageMode.Legend"/>: the weight of each colour, as 0xRRGGBB.
    /// </summary>
    public IDictionary<int, byte> Legend { get; } = new Dictionary<int, byte>();

    /// <summary>Whether to swap light and dark.</summary>
    public bool Invert { get; set; }

    /// <summary>Whether to trim the open margin round the outermost walls.</summary>
    public bool Crop { get; set; }

    /// <summary>Its lists last until the thread's next call.</summary>
    internal static gw_load_options ToNative(LoadOptions? options)
    {
        options ??= new LoadOptions();
        var legend = new List<gw_legend_entry>();
        foreach (KeyValuePair<int, byte> entry in options.Legend)
            legend.Add(new gw_legend_entry { rgb = (uint)entry.Key, weight = entry.Value });
        var native = new gw_load_options
        {
            size = (nuint)sizeof(gw_load_options),
            mode = options.Mode,
            threshold = options.Threshold ?? (options.Mode == ImageMode.Threshold ? 128 : 0),
            max_weight = options.MaxWeight,
            flags = (options.Invert ? gw_load_flags.Invert : 0)
                | (options.Crop ? gw_load_flags.Crop : 0),
        };
        native.legend = Scratch.CopyAny(Slot.Legend, legend, out native.legend_count);
        return native;
    }
}
