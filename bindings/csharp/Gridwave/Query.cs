using System;
using System.Collections.Generic;
using Gridwave.Interop;

namespace Gridwave;

/// <summary>
/// The rules and options of a search. Keep one for each kind of unit. Calls only read it, so
/// threads may share one that is not being changed.
/// </summary>
public sealed unsafe class Query
{
    [NativeName("GW_LIMIT_COST")]
    private const QueryOptions LimitCost = (QueryOptions)(1 << 3);

    private readonly List<Cell> goals = [], occupied = [], stops = [];
    private readonly List<CellRect> areas = [];
    private readonly List<double> goalCosts = [];
    private readonly Dictionary<byte, float> costs = [];
    private string? strategy;
    private byte[]? strategyText;

    /// <summary>The steps that the unit may take.</summary>
    public Moves Moves { get; set; }

    /// <summary>The side of a square unit, which is named by its top-left cell.</summary>
    public int AgentSize { get; set; } = 1;

    /// <summary>
    /// The radius of a round unit, in cells. Its cells, steps, smoothed lines and sight keep that
    /// far from every wall.
    /// </summary>
    public double Radius { get; set; }

    /// <summary>Which opposite sides of the map join.</summary>
    public Wrap Wrap { get; set; }

    /// <summary>What to do besides finding the cheapest way.</summary>
    public QueryOptions Options { get; set; }

    /// <summary>The most that a path may cost. Null: no limit.</summary>
    public double? MaxCost { get; set; }

    /// <summary>
    /// Any cell within this distance of a goal, which may be a wall, counts as that goal.
    /// </summary>
    public double Within { get; set; }

    /// <summary>The priority of a job.</summary>
    public Priority Priority { get; set; }

    /// <summary>
    /// Null lets "auto" choose. A named strategy runs as named, or the call fails.
    /// </summary>
    public string? Strategy
    {
        get => strategy;
        set
        {
            strategyText = value is null ? null : Utf8.Encode(value, nameof(value));
            strategy = value;
        }
    }

    /// <summary>
    /// A wave expands the cells whose estimate is within this of the lowest. 0: tuned.
    /// </summary>
    public double WaveDelta { get; set; }

    /// <summary>
    /// What the cells of each byte weigh for this unit. 0 and infinity are walls. A byte that is
    /// not listed weighs itself.
    /// </summary>
    public IDictionary<byte, float> Costs => costs;

    /// <summary>Walls for this query alone. Those under the unit at its start are exempt.</summary>
    public IList<Cell> Occupied => occupied;

    /// <summary>Goals, for the calls that take none. The cheapest wins, then the first.</summary>
    public IList<Cell> Goals => goals;

    /// <summary>Rectangles in place of <see cref="Goals"/>. Each counts as one goal.</summary>
    public IList<CellRect> Areas => areas;

    /// <summary>In a field: empty, or for each goal the cost at which it starts.</summary>
    public IList<double> GoalCosts => goalCosts;

    /// <summary>In a field: cells after which it stops, once it holds them.</summary>
    public IList<Cell> Stops => stops;

    /// <summary>The query without its ends. Its lists last until the thread's next call.</summary>
    internal static gw_query Rules(Query? query) =>
        query?.ToNative() ?? new gw_query { size = (nuint)sizeof(gw_query) };

    /// <summary>The same, with a goal from either the call or the query.</summary>
    internal static gw_query WithEnds(Query? query, Cell start, Cell? goal)
    {
        gw_query native = Rules(query);
        if (goal is null == (native.goal_count + native.area_count == 0))
            throw new ArgumentException(
                "Give either a goal, or a query that lists Goals or Areas.", nameof(query));
        native.start = start;
        native.goal = goal ?? default;
        return native;
    }

    private gw_query ToNative()
    {
        var native = new gw_query
        {
            size = (nuint)sizeof(gw_query),
            moves = Moves,
            agent_size = AgentSize,
            flags = MaxCost is null ? Options : Options | LimitCost,
            max_cost = MaxCost ?? 0,
            wave_delta = WaveDelta,
            wrap = Wrap,
            priority = Priority,
            within = Within,
            radius = Radius,
        };
        native.goals = Scratch.CopyAny(Slot.Goals, goals, out native.goal_count);
        native.areas = Scratch.CopyAny(Slot.Areas, areas, out native.area_count);
        native.occupied = Scratch.CopyAny(Slot.Occupied, occupied, out native.occupied_count);
        native.stops = Scratch.CopyAny(Slot.Stops, stops, out native.stop_count);
        native.goal_costs = Scratch.CopyAny(Slot.GoalCosts, goalCosts, out nuint costed);
        nuint listed =
            native.area_count > 0 ? native.area_count : Math.Max((uint)native.goal_count, 1);
        if (costed != 0 && costed != listed)
            throw new ArgumentException($"The query has {listed} goals, but {costed} GoalCosts.");
        if (strategyText is not null)
            native.strategy = Scratch.Copy(Slot.Strategy, strategyText, out _);
        if (costs.Count == 0)
            return native;
        native.costs = Scratch.Room<gw_cost>(Slot.Costs, byte.MaxValue + 1);
        foreach (KeyValuePair<byte, float> cost in costs)
            native.costs[native.cost_count++] =
                new gw_cost { @byte = cost.Key, weight = cost.Value };
        return native;
    }
}
