## Round units, travel at any angle, fields that follow their grid, and headings.
extends "suite.gd"

const HOME := Vector2i(0, 0)


func test_a_round_unit_keeps_away_from_walls() -> void:
	var grid := open_grid(7, 4)
	equal(grid.get_wall_distance(HOME), INF)
	grid.set_point_solid(Vector2i(3, 1))
	equal(grid.get_wall_distances(Rect2i(3, -5, 1, 50)), PackedFloat32Array([0.5, 0, 0.5, 1.5]))
	near(grid.get_wall_distance(Vector2i(2, 2)), sqrt(0.5))
	var options := with("radius", 1)
	check(Vector2i(3, 3) in grid.find_path(HOME, Vector2i(6, 0), options).get_id_path(), "a detour")
	check(not grid.has_line_of_sight(HOME, Vector2i(6, 0), options), "sight keeps away too")
	options.occupied_ids = [Vector2i(1, 0)]
	near(grid.get_wall_distance(HOME, options), 0.5)


func test_wall_distances_on_every_layout() -> void:
	for grid in grids_of_every_layout():
		var part := Rect2i(-5, -3, 6, 5)
		var ids := ids_in(part)
		var distances := grid.get_wall_distances(part)
		equal([distances.size(), grid.get_wall_distances().size()], [30, grid.region.get_area()])
		for i in ids.size():
			equal([distances[i], distances[i] == 0], [grid.get_wall_distance(ids[i]), grid.is_point_solid(ids[i])])


func test_any_angle() -> void:
	var grid := open_grid(64, 64)
	var far := Vector2i(60, 25)
	var options := with("any_angle", true)
	for heuristic: int in [GridwaveGrid2D.HEURISTIC_EUCLIDEAN, GridwaveGrid2D.HEURISTIC_CHEBYSHEV]:
		grid.default_compute_heuristic = heuristic
		equal(grid.find_path(HOME, far, options).get_id_path(), [HOME, far] as Array[Vector2i])
	equal(grid.find_paths([HOME], [far], options).get_path(0).get_id_path().size(), 2)
	var field := grid.build_flow_field([HOME], options)
	near(field.get_cost(far), 65, "", 0.01)
	check(absf(field.get_heading(far).angle_to(-far)) < 0.05, "it heads straight for its goal")
	grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_NEVER
	equal(grid.find_path(HOME, far, options), null)
	reported("any_angle")


## Each makes the add-on do something else to the library's map or to its rules.
func changes_to(grid: GridwaveGrid2D) -> Array[Callable]:
	var many_weights := func() -> void:
		for id in ids_in(Rect2i(0, 0, 20, 20)):
			grid.set_point_weight_scale(id, random.randf_range(1, 3))
	return [
		grid.fill_solid_region.bind(Rect2i(3, 0, 1, 9)),
		grid.set_point_solid.bind(Vector2i(3, 2), false),
		grid.set_point_weight_scale.bind(Vector2i(3, 2), 2.5),
		grid.set_point_weight_scale.bind(Vector2i(1, 1), 7),
		grid.add_link.bind(Vector2i(1, 0), Vector2i(50, 50), 2),
		grid.fill_weight_scale_region.bind(Rect2i(0, 4, 64, 60), 1.25),
		grid.set_diagonal_mode.bind(GridwaveGrid2D.DIAGONAL_MODE_ALWAYS),
		grid.set_wrap_mode.bind(GridwaveGrid2D.WRAP_MODE_X),
		grid.set_default_compute_heuristic.bind(GridwaveGrid2D.HEURISTIC_CHEBYSHEV),
		many_weights,
		grid.set_step_cost.bind(Vector2i(0, 1), HOME, 9),
		grid.set_step_cost.bind(Vector2i(1, 0), HOME, 5),
		grid.load_ground.bind(null),
	]


func test_an_updated_field_equals_a_fresh_one() -> void:
	var grid := open_grid(64, 64)
	var options := with("occupied_ids", [Vector2i(5, 5)] as Array[Vector2i])
	var fields := [grid.build_flow_field([HOME], options), grid.build_flow_field([HOME], options)]
	var reach := grid.build_range(HOME, 9)
	var as_it_was := options.duplicate(true)
	options.occupied_ids.clear()
	for change in changes_to(grid):
		var before: PackedFloat64Array = fields[1].get_costs()
		change.call()
		grid.update_field(fields[0])
		grid.update_field(reach)
		var job := grid.update_field_async(fields[1])
		check(fields[1].get_costs() == before, "a field keeps its ways while its job runs")
		equal(await job.completed, fields[1])
		var fresh := grid.build_flow_field([HOME], as_it_was)
		check(fresh.get_costs() != before, "%s changed nothing" % change)
		for field: GridwaveField in fields:
			check(field.get_costs() == fresh.get_costs(), "the costs after %s" % change)
			check(field.get_directions() == fresh.get_directions(), "the ways after %s" % change)
		equal(reach.get_ids(), grid.build_range(HOME, 9).get_ids())


func test_a_late_job_does_not_undo_a_newer_update() -> void:
	var grid := open_grid(5, 1)
	var field := grid.build_flow_field([HOME], with("terrain_costs", {1: 10}))
	var jobs: Array[GridwaveJob] = []
	for x in range(1, 4):
		grid.set_point_terrain(Vector2i(x, 0), 1)
		jobs.append(grid.update_field_async(field))
	jobs[2].wait_to_finish()
	jobs[0].wait_to_finish()
	jobs[1].cancel()
	await jobs[1].completed
	near(field.get_cost(Vector2i(4, 0)), 31)
	grid.offset = Vector2(100, 0)
	grid.update()
	grid.update_field(field)
	equal([field.get_cost(Vector2i(4, 0)), field.get_heading(Vector2(103, 0))], [4.0, Vector2.LEFT])
	grid.size = Vector2i(6, 1)
	grid.update()
	grid.update_field(field)
	reported("another region")
	equal(await grid.update_field_async(null).completed, null)
	reported("GridwaveField")


func grids_of_every_layout() -> Array[GridwaveGrid2D]:
	var grids: Array[GridwaveGrid2D] = []
	for kind in 4 * 6 * 2:
		var grid := open_grid(1, 1)
		grid.tile_set = TileSet.new()
		grid.tile_set.tile_shape = kind % 4 as TileSet.TileShape
		grid.tile_set.tile_layout = kind / 4 % 6 as TileSet.TileLayout
		grid.tile_set.tile_offset_axis = kind / 24 as TileSet.TileOffsetAxis
		grid.tile_set.tile_size = Vector2i(32, 20)
		grid.region = Rect2i(-7, -6, 14, 13)
		grid.offset = Vector2(50, -9)
		grid.update()
		for id in ids_in(grid.region):
			grid.set_point_solid(id, random.randf() < 0.2 and id != HOME)
		grids.append(grid)
	return grids


## TileMapLayer says which tile a unit is in. Its half-offset squares have corners that stick out
## past the hexes that they stand for, so there only the arrival is checked.
func test_headings_lead_home_on_every_layout() -> void:
	var layer := TileMapLayer.new()
	for grid in grids_of_every_layout():
		layer.tile_set = grid.tile_set
		var tiles := grid.tile_set
		var what := str([tiles.tile_shape, tiles.tile_layout, tiles.tile_offset_axis])
		var field := grid.build_flow_field([HOME])
		var units := PackedVector2Array()
		for id in field.get_ids():
			if random.randf() < 0.1:
				units.append(grid.get_point_position(id) + Vector2(random.randf() * 4, -2))
		var walled := 0
		for move in 400:
			var headings := field.get_headings(units)
			for i in units.size():
				units[i] += 3 * headings[i]
				var id := layer.local_to_map(units[i] - grid.offset)
				walled += int(not field.has_point(id))
			if headings.count(Vector2.ZERO) == units.size():
				break
			if move == 0:
				check(headings[0] == Vector2.ZERO or headings[0].is_normalized(), what)
		check(walled == 0 or tiles.tile_shape == TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE, what + " met walls")
		for unit in units:
			check(unit.distance_to(grid.get_point_position(HOME)) < 21, what + " did not arrive")
		for nowhere: Vector2 in [Vector2(NAN, 0), Vector2.INF, Vector2(1e9, -1e30), Vector2(900, 0)]:
			equal(field.get_heading(nowhere), Vector2.ZERO, what)
	layer.free()


func test_headings_cross_a_wrap() -> void:
	for shape: TileSet.TileShape in [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_HEXAGON]:
		var grid := open_grid(9, 2)
		grid.tile_set = TileSet.new()
		grid.tile_set.tile_shape = shape
		grid.wrap_mode = GridwaveGrid2D.WRAP_MODE_X
		grid.update()
		var field := grid.build_flow_field([Vector2i(1, 0)])
		var last := grid.get_point_position(Vector2i(8, 0))
		for cells: int in [0, 1, -9]:
			equal(field.get_heading(last + Vector2(16 * cells, 0)), Vector2.RIGHT)
