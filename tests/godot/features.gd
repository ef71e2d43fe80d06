## What AStarGrid2D lacks: options, edges, batches, fields and ranges.
extends "suite.gd"

const HOME := Vector2i(0, 0)


func test_outcomes() -> void:
	var grid := open_grid(5, 1)
	grid.set_point_solid(Vector2i(3, 0))
	var path := grid.find_path(HOME, Vector2i(2, 0))
	equal([path.outcome, path.cost, path.goal_index], [GridwavePath.OUTCOME_FOUND, 2.0, 0])
	equal(path.get_point_path(), PackedVector2Array([Vector2(0, 0), Vector2(1, 0), Vector2(2, 0)]))
	equal(path.get_waypoints(), PackedVector2Array([Vector2(0, 0), Vector2(2, 0)]))
	path = grid.find_path(HOME, Vector2i(4, 0))
	equal([path.outcome, path.cost, path.goal_index], [GridwavePath.OUTCOME_NO_PATH, INF, -1])
	equal(grid.find_path(HOME, Vector2i(3, 0)).outcome, GridwavePath.OUTCOME_GOAL_SOLID)
	equal(grid.find_path(Vector2i(3, 0), HOME).outcome, GridwavePath.OUTCOME_START_SOLID)
	equal([grid.is_reachable(HOME, Vector2i(2, 0)), grid.is_reachable(HOME, Vector2i(4, 0))], [true, false])
	check(grid.has_line_of_sight(HOME, Vector2i(2, 0)), "a clear line")
	check(not grid.has_line_of_sight(HOME, Vector2i(4, 0)), "a line through a wall")
	equal(grid.get_device_name(), "cpu")


func test_each_option() -> void:
	var grid := open_grid(9, 5)
	var far := Vector2i(7, 0)
	grid.fill_solid_region(Rect2i(4, 1, 1, 2))
	near(grid.find_path(HOME, far, null).cost, 7)
	near(grid.find_path(HOME, far, with("agent_size", 2)).cost, 5 + 4 * sqrt(2))
	near(grid.find_path(HOME, far, with("within", 2.5)).cost, 5)
	equal(grid.find_path(HOME, far, with("max_cost", 6)).outcome, GridwavePath.OUTCOME_NO_PATH)
	var crowded := GridwaveOptions.new()
	crowded.occupied_ids = [Vector2i(4, 0)]
	check(Vector2i(4, 3) in grid.find_path(HOME, far, crowded).get_id_path(), "round the unit")
	var wall := Vector2i(4, 1)
	var partial := grid.find_path(HOME, wall, with("allow_partial_path", true))
	equal([partial.outcome, partial.get_id_path()[-1]], [GridwavePath.OUTCOME_PARTIAL, Vector2i(3, 1)])
	for name: String in ["move_solid_start", "walk_out"]:
		equal(grid.find_path(wall, Vector2i(4, 0), with(name, true)).cost, 0.0, name)
	var smooth := grid.find_path(HOME, Vector2i(3, 4), with("smooth", true))
	equal([smooth.get_id_path().size(), smooth.cost], [2, 5.0])
	grid.set_point_weight_scale(Vector2i(1, 0), 3)
	near(grid.find_path(HOME, Vector2i(1, 0), with("mean_step", true)).cost, 2)


func test_cost_tables() -> void:
	var grid := open_grid(6, 1)
	var far := Vector2i(5, 0)
	grid.fill_terrain_region(Rect2i(1, 0, 2, 1), 7)
	grid.set_point_terrain(Vector2i(4, 0), 200)
	grid.set_point_weight_scale(Vector2i(1, 0), 2)
	equal(grid.get_point_terrain(Vector2i(4, 0)), 200)
	near(grid.find_path(HOME, far).cost, 6)
	var boat := with("terrain_costs", {7: 0.25})
	near(grid.find_path(HOME, far, boat).cost, 3.75)
	boat.terrain_costs[0] = 10
	near(grid.find_path(HOME, far, boat).cost, 21.75)
	boat.terrain_costs[200] = INF
	equal(grid.find_path(HOME, far, boat).outcome, GridwavePath.OUTCOME_NO_PATH)


func test_options_survive_saving() -> void:
	var options := with("terrain_costs", {3: 1.5})
	options.agent_size = 2
	options.occupied_ids.append(Vector2i(1, 2))
	equal(ResourceSaver.save(options, "res://saved.tres"), OK)
	var loaded: GridwaveOptions = ResourceLoader.load("res://saved.tres")
	equal([loaded.terrain_costs, loaded.agent_size, loaded.max_cost], [{3: 1.5}, 2, INF])
	equal(loaded.occupied_ids, options.occupied_ids)


func test_weights_that_come_and_go() -> void:
	var grid := open_grid(100, 1)
	grid.add_link(Vector2i(2, 0), Vector2i(99, 0), 1)
	for step in 600:
		grid.set_point_weight_scale(Vector2i(1, 0), 1 + step / 8.0)
		near(grid.find_path(HOME, Vector2i(99, 0)).cost, 3 + step / 8.0)
	grid.set_point_weight_scale(Vector2i(1, 0), 1e6)
	near(grid.find_path(HOME, Vector2i(99, 0)).cost, 1e6 + 2, "", 1e-9)
	grid.set_point_weight_scale(Vector2i(1, 0), 0)
	near(grid.find_path(HOME, Vector2i(99, 0)).cost, 2)
	grid.set_point_weight_scale(Vector2i(1, 0), 0.5)
	near(grid.find_path(HOME, Vector2i(99, 0)).cost, 2.5)
	grid.set_point_weight_scale(Vector2i(1, 0), INF)
	equal(grid.find_path(HOME, Vector2i(99, 0)).outcome, GridwavePath.OUTCOME_NO_PATH)


func test_edges_and_wrapping() -> void:
	var grid := open_grid(9, 1)
	var far := Vector2i(8, 0)
	grid.add_link(Vector2i(1, 0), Vector2i(7, 0), 0.5, false)
	var path := grid.find_path(HOME, far)
	equal([path.cost, path.get_waypoint_jumps()], [2.5, PackedByteArray([0, 0, 1, 0])])
	equal(path.get_waypoint_ids()[2], Vector2i(7, 0))
	near(grid.find_path(far, HOME).cost, 8)
	grid.remove_link(Vector2i(1, 0), Vector2i(7, 0))
	grid.set_step_blocked(Vector2i(4, 0), Vector2i(3, 0))
	equal([grid.find_path(HOME, far).cost, grid.find_path(far, HOME).cost], [8.0, INF])
	grid.set_step_blocked(Vector2i(4, 0), Vector2i(3, 0), false)
	grid.set_thin_wall(Vector2i(4, 0), Vector2i(5, 0))
	equal([grid.find_path(HOME, far).cost, grid.find_path(far, HOME).cost], [INF, INF])
	grid.wrap_mode = GridwaveGrid2D.WRAP_MODE_X
	near(grid.find_path(HOME, far).cost, 1)


func rough_grid() -> GridwaveGrid2D:
	var grid := GridwaveGrid2D.new()
	grid.region = Rect2i(-20, -9, 40, 30)
	grid.update()
	for id in ids_in(grid.region):
		grid.set_point_weight_scale(id, random.randi_range(2, 6) / 2.0)
		grid.set_point_solid(id, random.randf() < 0.3 and id != HOME)
	return grid


func test_a_batch_agrees_with_single_paths() -> void:
	var grid := rough_grid()
	var starts: Array[Vector2i] = []
	var goals: Array[Vector2i] = []
	for i in 50:
		starts.append(any_id(grid.region))
		goals.append(any_id(grid.region))
	for smooth: bool in [false, true]:
		var options := with("smooth", smooth)
		options.reproducible = true
		var batch := grid.find_paths(starts + [HOME], goals + [Vector2i(99, 0)], options)
		equal([batch.size(), batch.get_outcome(50)], [51, GridwavePath.OUTCOME_OUT_OF_BOUNDS])
		for i in 50:
			var single := grid.find_path(starts[i], goals[i], options)
			equal(batch.get_outcome(i), single.outcome)
			equal(batch.get_path(i).get_id_path(), single.get_id_path())
			near(batch.get_cost(i), single.cost)
			near(batch.get_costs()[i], single.cost)
	equal(grid.find_paths([], []).size(), 0)


func test_a_flow_field_leads_to_the_nearest_goal() -> void:
	var grid := rough_grid()
	var goals: Array[Vector2i] = [HOME, Vector2i(15, 12)]
	grid.set_point_solid(goals[1], false)
	var field := grid.build_flow_field(goals)
	for i in 100:
		var id := any_id(grid.region)
		var single := grid.find_path_to_any(id, goals)
		near(field.get_cost(id), single.cost)
		if field.has_point(id) and id not in goals:
			var path := field.get_path(id)
			var next := field.get_next_id(id)
			equal([path.get_id_path()[1], path.get_id_path()[-1]], [next, goals[path.goal_index]])
			check(field.get_direction(id).is_equal_approx(Vector2(next - id).normalized()), "heading")
	var outside := Vector2i(500, 0)
	equal([field.get_next_id(outside), field.get_direction(outside)], [outside, Vector2.ZERO])
	equal([field.get_cost(outside), field.get_direction(HOME)], [INF, Vector2.ZERO])


func test_a_field_gives_packed_arrays() -> void:
	var grids: Array[GridwaveGrid2D] = [rough_grid(), rough_grid()]
	grids[1].wrap_mode = GridwaveGrid2D.WRAP_MODE_XY
	grids[1].add_link(HOME, Vector2i(15, 12), 1)
	grids[1].set_point_solid(Vector2i(15, 12), false)
	for shape: TileSet.TileShape in [TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON]:
		for layout: TileSet.TileLayout in [TileSet.TILE_LAYOUT_STACKED, TileSet.TILE_LAYOUT_DIAMOND_DOWN]:
			var grid := rough_grid()
			grid.tile_set = TileSet.new()
			grid.tile_set.tile_shape = shape
			grid.tile_set.tile_layout = layout
			grid.update()
			grids.append(grid)
	for grid in grids:
		var field := grid.build_flow_field([HOME])
		var ids := ids_in(grid.region)
		var costs := field.get_costs()
		var directions := field.get_directions()
		equal([costs.size(), directions.size()], [ids.size(), ids.size()])
		for i in ids.size():
			equal(costs[i], field.get_cost(ids[i]))
			check(directions[i].is_equal_approx(field.get_direction(ids[i])), "%s" % ids[i])


func test_a_range_holds_what_is_affordable() -> void:
	var grid := rough_grid()
	grid.prepare()
	var reach := grid.build_range(HOME, 9, with("within", 3))
	var affordable := ids_in(grid.region).filter(
		func(id: Vector2i) -> bool: return grid.find_path(HOME, id).cost <= 9
	)
	check(affordable.size() > 20, "the range is too small to show anything")
	equal(reach.get_ids(), affordable)
	var path := reach.get_path(affordable[0]).get_id_path()
	equal([path[0], path[-1]], [HOME, affordable[0]])


func test_calls_leak_nothing() -> void:
	var grid := open_grid(8, 8)
	var options := with("terrain_costs", {0: 2})
	var before := 0
	for lap in 1100:
		if lap == 100:
			before = OS.get_static_memory_usage()
		# Typed and untyped code reach a method by different routes.
		var typed := grid.find_paths([HOME], [Vector2i.ONE], options).get_path(0).get_point_path()
		var untyped: Variant = grid.call("build_range", HOME, 3, options).get_ids()
		options.occupied_ids = [Vector2i(typed.size(), untyped.size())]
		grid.get_id_path(HOME, Vector2i.ONE, false)
		var field := grid.build_flow_field([HOME])
		grid.update_field(field)
		var crowd := grid.create_crowd()
		crowd.send_units(crowd.add_units([HOME]), [Vector2i.ONE])
		field.get_headings(crowd.get_positions())
		grid.get_point_data_in_region(Rect2i(0, 0, 2, 1))
	var grown := OS.get_static_memory_usage() - before
	check(grown < 4000, "1000 laps left %d bytes" % grown)
