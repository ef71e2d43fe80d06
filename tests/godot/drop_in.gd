## GridwaveGrid2D beside AStarGrid2D, both given the same calls.
extends "pairs.gd"


func test_it_has_every_member_of_astar_grid() -> void:
	var ours := {}
	for method in ClassDB.class_get_method_list("GridwaveGrid2D", true):
		ours[method.name] = method
	for method in ClassDB.class_get_method_list("AStarGrid2D", true):
		equal(signature(ours.get(method.name, {})), signature(method), method.name)
	for name in ClassDB.class_get_integer_constant_list("AStarGrid2D", true):
		check(ClassDB.class_has_integer_constant("GridwaveGrid2D", name), name)
		equal(
			ClassDB.class_get_integer_constant("GridwaveGrid2D", name),
			ClassDB.class_get_integer_constant("AStarGrid2D", name), name
		)
	for property in ClassDB.class_get_property_list("AStarGrid2D", true):
		equal(GridwaveGrid2D.new().get(property.name), AStarGrid2D.new().get(property.name))


func signature(method: Dictionary) -> Array:
	var types: Array = method.args.map(func(argument: Dictionary) -> int: return argument.type)
	return [types, method.default_args, method["return"].type]


func test_costs_match_under_each_diagonal_mode() -> void:
	for mode in AStarGrid2D.DIAGONAL_MODE_MAX:
		# No weights, whole ones, a few fractions, and more than a map of bytes can hold.
		for weights: Array in [[1], [1, 2, 5], [1, 1.5, 2.25, 300], []]:
			for walls: float in [0.1, 0.4]:
				var pair := random_pair(weights, walls)
				for grid: Object in pair:
					grid.diagonal_mode = mode
				compare_while_editing(pair, weights)


func test_costs_match_under_each_heuristic() -> void:
	for heuristic in AStarGrid2D.HEURISTIC_MAX:
		var pair := random_pair([1, 3], 0.2)
		for grid: Object in pair:
			grid.default_compute_heuristic = heuristic
			grid.default_estimate_heuristic = heuristic
		compare_while_editing(pair, [1, 3])


func test_positions_and_point_data_match() -> void:
	for shape in AStarGrid2D.CELL_SHAPE_MAX:
		var pair := [GridwaveGrid2D.new(), AStarGrid2D.new()]
		for grid: Object in pair:
			grid.region = REGION
			grid.cell_shape = shape
			grid.cell_size = Vector2i(32, 18)
			grid.offset = Vector2(5, -3.5)
			grid.update()
			grid.fill_weight_scale_region(Rect2i(-100, 0, 98, 9), 2.5)
			grid.fill_solid_region(Rect2i(-4, 5, 3, 200))
		var all := REGION.grow(2)
		equal(pair[0].get_point_data_in_region(all), pair[1].get_point_data_in_region(all))
		equal(pair[0].get_point_position(Vector2i(3, 4)), pair[1].get_point_position(Vector2i(3, 4)))
		equal(
			pair[0].get_point_path(Vector2i(4, 9), Vector2i(12, 17)),
			pair[1].get_point_path(Vector2i(4, 9), Vector2i(12, 17))
		)


func test_updating_and_clearing_match() -> void:
	var states := []
	for grid: Object in [GridwaveGrid2D.new(), AStarGrid2D.new()]:
		var seen := [grid.is_dirty()]
		grid.region = Rect2i(2, 2, 5, 5)
		seen.append_array([grid.is_dirty(), grid.is_in_bounds(6, 6), grid.is_in_bounds(7, 6)])
		grid.update()
		grid.set_point_solid(Vector2i(3, 3))
		grid.region = grid.region
		grid.diagonal_mode = 1
		seen.append(grid.is_dirty())
		grid.update()
		seen.append(grid.is_point_solid(Vector2i(3, 3)))
		grid.size = Vector2i(6, 6)
		grid.update()
		seen.append_array([grid.region, grid.is_point_solid(Vector2i(3, 3))])
		grid.clear()
		seen.append_array([grid.region, grid.is_dirty(), grid.is_in_boundsv(Vector2i(3, 3))])
		states.append(seen)
	equal(states[0], states[1])
	reported("deprecated")


func test_jumping_gives_the_turns() -> void:
	var grid := open_grid(9, 9)
	grid.jumping_enabled = true
	grid.fill_solid_region(Rect2i(0, 1, 8, 8))
	var turns: Array[Vector2i] = [Vector2i(0, 0), Vector2i(8, 0), Vector2i(8, 8)]
	equal(grid.get_id_path(Vector2i(0, 0), Vector2i(8, 8)), turns)


func test_an_empty_path_is_still_a_typed_array() -> void:
	var grid := open_grid(2, 1)
	grid.set_point_solid(Vector2i(1, 0))
	var path := grid.get_id_path(Vector2i(0, 0), Vector2i(1, 0), false)
	equal([path.size(), path.get_typed_builtin()], [0, TYPE_VECTOR2I])


func test_weights_of_any_size() -> void:
	# The last list holds too many for a map of bytes.
	for weights: Array in [[0, 1], [1, 1, 99999], [0, 0.001, 1, 99999], range(0, 4000, 10)]:
		var pair := random_pair(weights, 0.2, Exact.new())
		compare_while_editing(pair, weights)


func test_weights_that_are_too_far_apart_keep_their_order() -> void:
	for many: bool in [false, true]:
		var grid := open_grid(3, 300)
		grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_NEVER
		for y in range(3, 300 if many else 3):
			grid.set_point_weight_scale(Vector2i(0, y), y)
		for weight: float in [1e-30, 1e30, 1e-9, 1e12]:
			grid.set_point_weight_scale(Vector2i(1, 0), weight)
			grid.set_point_weight_scale(Vector2i(1, 299), 1 / weight)
			equal(grid.get_id_path(Vector2i(0, 0), Vector2i(2, 0)).size(), 3 if weight < 1 else 5)


func test_a_query_repeats_itself() -> void:
	for weights: Array in [[1], [1, 2]]:
		var grid: GridwaveGrid2D = random_pair(weights, 0.1)[0]
		grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
		var first := {}
		for query in 50:
			first[[any_id(REGION), any_id(REGION)]] = null
		for lap in 20:
			if lap == 10:
				grid.prepare()
			for ends: Array in first:
				var path := grid.get_id_path(ends[0], ends[1])
				first[ends] = first[ends] if lap else path
				equal(path, first[ends])
				equal(grid.find_path(ends[0], ends[1]).get_id_path(), path)


func test_partial_paths_end_at_the_lowest_estimate() -> void:
	for heuristic in AStarGrid2D.HEURISTIC_MAX:
		var pair := random_pair([1, 3], 0.45)
		for grid: Object in pair:
			grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
			grid.default_estimate_heuristic = heuristic
		compare_while_editing(pair, [1, 3])


func test_a_solid_start_is_as_in_the_running_godot() -> void:
	var pair := random_pair([1], 0)
	var start := REGION.position
	for grid: Object in pair:
		grid.set_point_solid(start)
	for to: Vector2i in [start, start + Vector2i(3, 0)]:
		for partial: bool in [false, true]:
			equal(pair[0].get_id_path(start, to, partial), pair[1].get_id_path(start, to, partial))


## Godot 4.5 searches from a solid start as if it were open.
func test_a_solid_start_may_be_allowed() -> void:
	for mode in AStarGrid2D.DIAGONAL_MODE_MAX:
		var pair := random_pair([1, 2, 5], 0.4)
		pair[0].solid_start_allowed = true
		for grid: Object in pair:
			grid.diagonal_mode = mode
		for query in 100:
			var from := any_id(REGION)
			var solid: bool = pair[1].is_point_solid(from)
			pair[1].set_point_solid(from, false)
			compare(pair, from, any_id(REGION) if query % 10 else from, query % 2 == 0)
			pair[1].set_point_solid(from, solid)
	var walled := open_grid(2, 2)
	walled.solid_start_allowed = true
	walled.set_point_solid(Vector2i(0, 0))
	walled.set_thin_wall(Vector2i(0, 0), Vector2i(1, 0))
	equal(walled.get_id_path(Vector2i(0, 0), Vector2i(1, 0)).size(), 4)
