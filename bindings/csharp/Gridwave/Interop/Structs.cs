// The structs of gridwave.h, under their own names. tests/csharp/compare_header.py checks them.
using System;

#pragma warning disable CS0649 // The library writes the fields of its results.

namespace Gridwave.Interop;

/// <summary>The name in gridwave.h of a public type, or of a constant.</summary>
[AttributeUsage(AttributeTargets.Struct | AttributeTargets.Enum | AttributeTargets.Field)]
internal sealed class NativeNameAttribute(string name) : Attribute
{
    public string Name { get; } = name;
}

internal struct gw_engine_options
{
    public nuint size;
    public Device device;
    public int gpu_index;
    public nuint memory_budget, index_budget;
    public double max_launch_ms;
    public IntPtr allocate, release, log, context;
    public nuint threads, max_multiprocessors;
}

internal unsafe struct gw_engine_info
{
    public nuint size;
    public byte* device, no_gpu_reason;
    public int gpu_index, driver_version;
    public nuint threads, memory_budget, host_bytes, pinned_bytes, device_bytes;
    public ulong device_allocations;
    public nuint multiprocessors;
}

internal unsafe struct gw_strategy_info
{
    public byte* name, summary;
    public byte needs_gpu, builds_fields, uses_index, uses_waves;
}

internal unsafe struct gw_ground
{
    public nuint size;
    public double cell_width, cell_height;
    public byte in_degrees;
    public double north;
    public float* heights;
    public double max_slope;
    public float* weights;
}

internal struct gw_cost
{
    public int @byte;
    public float weight;
}

internal unsafe struct gw_query
{
    public nuint size;
    public Cell start, goal;
    public Cell* goals;
    public nuint goal_count;
    public byte* strategy;
    public Moves moves;
    public int agent_size;
    public QueryOptions flags;
    public double max_cost, wave_delta;
    public gw_cost* costs;
    public nuint cost_count;
    public Wrap wrap;
    public Priority priority;
    public Cell* occupied;
    public nuint occupied_count;
    public CellRect* areas;
    public nuint area_count;
    public double within;
    public double* goal_costs;
    public Cell* stops;
    public nuint stop_count;
    public double radius;
}

internal unsafe struct gw_report
{
    public byte* strategy, device, fallback;
    public ulong map_version;
    public double ms, copy_ms;
    public ulong expanded, steps, launches;
    public nuint device_bytes;
}

internal struct gw_legend_entry
{
    public uint rgb, weight;
}

internal unsafe struct gw_symbol
{
    public byte* text;
    public float weight;
}

internal unsafe struct gw_load_options
{
    public nuint size;
    public ImageMode mode;
    public int threshold;
    public gw_legend_entry* legend;
    public nuint legend_count;
    public int max_weight;
    public gw_load_flags flags;
    public gw_symbol* symbols;
    public nuint symbol_count;
    public byte* grey_weights;
}

[Flags]
internal enum gw_load_flags
{
    Invert = 1 << 0,
    Crop = 1 << 1,
    FreeZero = 1 << 2,
    Heights = 1 << 3,
    NoLabels = 1 << 4,
}

internal unsafe struct gw_grid
{
    public int width, height;
    public byte* weights;
    public Cell* starts, goals;
    public nuint start_count, goal_count;
    public Cell* openings;
    public nuint opening_count;
    public ColourShare* colours;
    public nuint colour_count;
    public byte** warnings;
    public nuint warning_count;
    public Cell origin;
    public float* real_weights;
    public Edge* edges;
    public nuint edge_count;
    public Frame frame;
    public byte* image_file;
    public float* step_costs, heights;
}

internal unsafe struct gw_path
{
    public Outcome outcome;
    public double cost;
    public Cell* cells;
    public nuint cell_count;
    public Cell* waypoints;
    public nuint waypoint_count, goal_index;
    public gw_report* report;
    public bool* jumps;
}

internal unsafe struct gw_batch
{
    public nuint count;
    public byte* outcomes;
    public double* costs;
    public nuint* offsets;
    public Cell* waypoints;
    public gw_report* report;
    public bool* jumps;
}

internal unsafe struct gw_field
{
    public int width, height;
    public double* costs;
    public byte* directions;
    public gw_report* report;
    public float* float_costs;
    public int* nearest;
    public Cell* cells;
    public nuint cell_count;
    public CellRect window;
}

[Flags]
internal enum gw_stack_flags : ulong
{
    StackReal = 1 << 0,
    StackOnDevice = 1 << 1,
    StackFieldsOnDevice = 1 << 2,
}

internal unsafe struct gw_stack
{
    public nuint size;
    public IntPtr map, engine, weights;
    public int width, height;
    public gw_stack_flags flags;
    public IntPtr stream;
    public byte* cancel;
}

internal struct gw_crowd_options
{
    public nuint size, max_paths, max_fields, max_shared_goals;
    public byte ignore_congestion;
}

internal unsafe struct gw_crowd_view
{
    public nuint count;
    public Cell* cells, goals;
    public UnitState* states;
    public ulong steps;
    public nuint moved, under_way, paths_found, fields_built, shared_goals;
}

internal unsafe struct gw_search_view
{
    public int width, height;
    public float* costs;
    public SearchMarks* marks;
    public gw_report* report;
}
