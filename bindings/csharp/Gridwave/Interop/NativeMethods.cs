// The functions of gridwave.h. A C bool is a byte here, since .NET would marshal its own as four.
using System;
using System.Runtime.InteropServices;

[assembly: DefaultDllImportSearchPaths(
    DllImportSearchPath.AssemblyDirectory | DllImportSearchPath.SafeDirectories)]

#pragma warning disable CA5393 // The native library is shipped beside this one.

namespace Gridwave.Interop;

internal static unsafe class NativeMethods
{
    private const string Library = "gridwave";
    private const CallingConvention Cdecl = CallingConvention.Cdecl;

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* gw_version();

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* gw_error_message();

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_set_wording(byte rows_first, byte** words);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* gw_status_name(Status status);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* gw_outcome_name(Outcome outcome);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* gw_moves_name(Moves moves);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_engine_create(in gw_engine_options options, out IntPtr engine);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_engine_destroy(IntPtr engine);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_engine_get_info(NativeHandle engine, ref gw_engine_info info);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_engine_trim(NativeHandle engine);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern gw_strategy_info* gw_engine_strategy(NativeHandle engine, nuint index);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_create(
        NativeHandle engine, int width, int height, byte* weights, out IntPtr map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_create_real(
        NativeHandle engine, int width, int height, float* weights, out IntPtr map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte gw_map_is_real(NativeHandle map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_map_destroy(IntPtr map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int gw_map_width(NativeHandle map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int gw_map_height(NativeHandle map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern ulong gw_map_version(NativeHandle map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern CellRect gw_map_edited(NativeHandle map, ulong version, out byte edges);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_read(
        NativeHandle map, CellRect rect, byte* weights, nuint stride);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_edit(
        NativeHandle map, CellRect rect, byte* weights, nuint stride);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_fill(NativeHandle map, CellRect rect, byte weight);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_read_real(
        NativeHandle map, CellRect rect, float* weights, nuint stride);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_read_cells(
        NativeHandle map, Cell* cells, nuint count, float* weights);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_edit_cells(
        NativeHandle map, Cell* cells, nuint count, float* weights);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_edit_steps(NativeHandle map, CellRect rect, float* costs);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_read_steps(NativeHandle map, CellRect rect, float* costs);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte gw_map_has_steps(NativeHandle map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_ground_steps(
        in gw_ground ground, int width, int height, float* costs);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_edit_real(
        NativeHandle map, CellRect rect, float* weights, nuint stride);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_add_edges(NativeHandle map, Edge* edges, nuint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_remove_edges(NativeHandle map, Edge* edges, nuint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_read_edges(
        NativeHandle map, Edge* edges, nuint capacity, out nuint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_supports(NativeHandle map, in gw_query query);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_prepare(
        NativeHandle map, in gw_query query, out nuint indexBytes);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_read_moves(
        NativeHandle map, in gw_query query, CellRect rect, byte* moves, float* weights);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_count_regions(
        NativeHandle map, in gw_query query, out nuint regions);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_region(
        NativeHandle map, in gw_query query, Cell cell, out uint region);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_reachable(
        NativeHandle map, in gw_query query, Cell from, Cell to, out byte reachable);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_line_of_sight(
        NativeHandle map, in gw_query query, Cell from, Cell to, out byte clear);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_regions(
        NativeHandle map, in gw_query query, Cell* cells, nuint count, int* regions);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_reachable_pairs(
        NativeHandle map, in gw_query query, CellPair* pairs, nuint count, byte* reachable);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_lines_of_sight(
        NativeHandle map, in gw_query query, CellPair* pairs, nuint count, byte* clear);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_move_to_open(
        NativeHandle map, in gw_query query, ref Cell cells, nuint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_wall_distances(
        NativeHandle map, in gw_query query, CellRect rect, float* distances);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_check_path(
        NativeHandle map, in gw_query query, Cell* points, nuint count, out nuint walkable);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_grid_load(
        NativeHandle engine, byte[] source, in gw_load_options options, out IntPtr grid);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_grid_decode(
        NativeHandle engine, void* bytes, nuint byteCount, in gw_load_options options,
        out IntPtr grid);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_grid_free(IntPtr grid);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* gw_generator_name(nuint index);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_frame_to_cells(
        in Frame frame, double* metres, nuint count, out Cell cells);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_frame_to_metres(
        in Frame frame, in Cell cells, nuint count, double* metres);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_save_weights(
        NativeHandle engine, byte[] file, int width, int height, byte* weights);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_from_grid(
        NativeHandle engine, NativeHandle grid, out IntPtr map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_load(
        NativeHandle engine, byte[] source, in gw_load_options options, out IntPtr map);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_map_save(NativeHandle map, byte[] file);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_scenario_open(
        NativeHandle engine, byte[] file, int width, int height, out IntPtr scenario);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_scenario_read(
        NativeHandle scenario, CellPair* pairs, double* costs, ulong* lines, nuint capacity,
        out nuint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern double gw_scenario_progress(NativeHandle scenario);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_scenario_free(IntPtr scenario);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_find_path(NativeHandle map, in gw_query query, out IntPtr path);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_try_short_path(
        NativeHandle engine, int width, int height, void* weights, nuint weight_size,
        in gw_query query, out IntPtr path);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_path_free(IntPtr path);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_find_paths(
        NativeHandle map, in gw_query query, CellPair* pairs, nuint count, ref IntPtr batch);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_batch_path(NativeHandle batch, nuint index, out IntPtr path);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_expand_waypoints(
        Cell* waypoints, byte* jumps, nuint* offsets, nuint count, nuint* cell_offsets, Cell* cells,
        nuint capacity);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_batch_free(IntPtr batch);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_build_field(
        NativeHandle map, in gw_query query, ref IntPtr field);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_update_field(NativeHandle map, ref IntPtr field);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_field_headings(
        NativeHandle field, CellVector* points, nuint count, CellVector* headings);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Cell gw_field_next(NativeHandle field, Cell cell);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_field_path(NativeHandle field, Cell cell, out IntPtr path);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_field_free(IntPtr field);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_stack_paths(
        in gw_stack stack, in gw_query query, CellPair* pairs, nuint count, ref IntPtr batch);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_stack_fields(
        in gw_stack stack, in gw_query query, Cell* goals, nuint goalsEach, nuint count,
        float* costs, byte* directions, byte** strategy);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_stack_distances(
        in gw_stack stack, in gw_query query, Cell* starts, nuint startCount, Cell* goals,
        nuint goalCount, double* costs);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_search_begin(
        NativeHandle map, in gw_query query, out IntPtr search);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_search_advance(
        NativeHandle search, ulong maxSteps, double maxMs, out byte done);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_search_inspect(NativeHandle search, out gw_search_view* view);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_search_finish(NativeHandle search, out IntPtr path);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_search_free(IntPtr search);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_submit_path(NativeHandle map, in gw_query query, out IntPtr job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_submit_batch(
        NativeHandle map, in gw_query query, CellPair* pairs, nuint count, out IntPtr job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_submit_field(
        NativeHandle map, in gw_query query, out IntPtr job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_submit_update(
        NativeHandle map, ref IntPtr field, out IntPtr job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_submit_prepare(
        NativeHandle map, in gw_query query, out IntPtr job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern double gw_job_progress(NativeHandle job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte gw_job_poll(NativeHandle job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_job_wait(NativeHandle job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_job_cancel(NativeHandle job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_job_take_path(NativeHandle job, out IntPtr path);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_job_take_batch(NativeHandle job, out IntPtr batch);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_job_take_field(NativeHandle job, out IntPtr field);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_job_free(IntPtr job);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_crowd_create(
        NativeHandle map, in gw_query rules, in gw_crowd_options options, out IntPtr crowd);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void gw_crowd_destroy(IntPtr crowd);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_crowd_set_map(NativeHandle crowd, NativeHandle map, gw_query* rules);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_crowd_add(
        NativeHandle crowd, Cell* cells, Cell* goals, nuint count, int* units);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_crowd_remove(NativeHandle crowd, int* units, nuint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_crowd_send(NativeHandle crowd, int* units, Cell* goals, nuint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_crowd_hold(NativeHandle crowd, int* units, int* steps, nuint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_crowd_step(NativeHandle crowd);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern byte* gw_unit_state_name(int state);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern gw_crowd_view* gw_crowd_units(NativeHandle crowd);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int gw_crowd_unit_at(NativeHandle crowd, Cell cell);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status gw_engine_add_plugin(NativeHandle engine, IntPtr plugin);
}
