using System;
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

    /// <summary>
    /// For <see cref="ImageMode.Occupancy"/>: the weight of each of the 256 greys.
    /// </summary>
    public IReadOnlyList<byte>? GreyWeights { get; set; }

    /// <summary>For a text map: what each character, or word of a CSV grid, weighs.</summary>
    public IDictionary<string, float> Symbols { get; } = new Dictionary<string, float>();

    /// <summary>Whether to swap light and dark, or a grid's walls and floor.</summary>
    public bool Invert { get; set; }

    /// <summary>Whether to trim the open margin round the outermost walls.</summary>
    public bool Crop { get; set; }

    /// <summary>
    /// Whether a weight of 0, in a grid or in <see cref="Symbols"/>, costs nothing. A colour of
    /// weight 0 stays a wall.
    /// </summary>
    public bool FreeZero { get; set; }

    /// <summary>Whether a grid's numbers are heights: see <see cref="MapFile.Heights"/>.</summary>
    public bool Heights { get; set; }

    /// <summary>Whether a grid's first row or column holds cells even if it counts 0, 1, 2.</summary>
    public bool NoLabels { get; set; }

    /// <summary>Its lists last until the thread's next call.</summary>
    internal static gw_load_options ToNative(LoadOptions? options)
    {
        options ??= new LoadOptions();
        var legend = new List<gw_legend_entry>();
        foreach (KeyValuePair<int, byte> entry in options.Legend)
        {
            uint weight = entry.Value == 0 ? uint.MaxValue : entry.Value;
            legend.Add(new gw_legend_entry { rgb = (uint)entry.Key, weight = weight });
        }
        var native = new gw_load_options
        {
            size = (nuint)sizeof(gw_load_options),
            mode = options.Mode,
            threshold = options.Threshold ?? (options.Mode == ImageMode.Threshold ? 128 : 0),
            max_weight = options.MaxWeight,
            flags = (options.Invert ? gw_load_flags.Invert : 0)
                | (options.Crop ? gw_load_flags.Crop : 0)
                | (options.FreeZero ? gw_load_flags.FreeZero : 0)
                | (options.Heights ? gw_load_flags.Heights : 0)
                | (options.NoLabels ? gw_load_flags.NoLabels : 0),
        };
        native.legend = Scratch.CopyAny(Slot.Legend, legend, out native.legend_count);
        native.symbols = CopySymbols(options.Symbols, out native.symbol_count);
        if (options.GreyWeights is null)
            return native;
        native.grey_weights = Scratch.Copy(Slot.GreyWeights, options.GreyWeights, out nuint greys);
        return greys == byte.MaxValue + 1
            ? native
            : throw new ArgumentException(
                $"GreyWeights has {greys} items, not 256.", nameof(options));
    }

    private static gw_symbol* CopySymbols(IDictionary<string, float> symbols, out nuint count)
    {
        var texts = new List<byte>();
        var entries = new List<(int Start, float Weight)>();
        foreach (KeyValuePair<string, float> symbol in symbols)
        {
            entries.Add((texts.Count, symbol.Value));
            texts.AddRange(Utf8.Encode(symbol.Key, nameof(Symbols)));
        }
        byte* text = Scratch.CopyAny(Slot.SymbolTexts, texts, out _);
        List<gw_symbol> native =
            entries.ConvertAll(
                entry => new gw_symbol { text = text + entry.Start, weight = entry.Weight });
        return Scratch.CopyAny(Slot.Symbols, native, out count);
    }
}
