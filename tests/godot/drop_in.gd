## GridwaveGrid2D beside AStarGrid2D, both given the same calls.
extends "suite.gd"

const REGION := Rect2i(-7, 3, 41, 29)


func test_it_has_every_member_of_astar_grid() -> void:
	var ours := {}
	for method in ClassDB.class_get_method_list("GridwaveGrid2D", true):
		ours[method.name] = method
	for method in ClassDB.class_get_method_list("AStarGrid2D", true):
		if not method.flags & METHOD_FLAG_VIRTUAL:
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


func test_costs_match_under_each_heuristic_that_is_served() -> void:
	for heuristic in AStarGrid2D.HEURISTIC_MAX:
		var pair := random_pair([1, 3], 0.2)
		for grid: Object in pair:
			grid.default_compute_heuristic = heuristic
			grid.default_estimate_heuristic = heuristic
			if heuristic == AStarGrid2D.HEURISTIC_MANHATTAN:
				grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
		compare_while_editing(pair, [1, 3])


func random_pair(weights: Array, walls: float) -> Array:
	var pair := [GridwaveGrid2D.new(), AStarGrid2D.new()]
	for grid: Object in pair:
		grid.region = REGION
		grid.update()
	for id in ids_in(REGION):
		change(pair, id, weights, walls)
	return pair


func change(pair: Array, id: Vector2i, weights: Array, walls: float) -> void:
	var weight: float = (
		weights[random.randi() % weights.size()] if weights else random.randf_range(1, 9)
	)
	var solid := random.randf() < walls
	for grid: Object in pair:
		grid.set_point_weight_scale(id, weight)
		grid.set_point_solid(id, solid)


func compare_while_editing(pair: Array, weights: Array) -> void:
	var ours: GridwaveGrid2D = pair[0]
	var theirs: AStarGrid2D = pair[1]
	for query in 60:
		change(pair, any_id(REGION), weights, 0.3)
		var from := any_id(REGION)
		var to := any_id(REGION) if query % 10 else from
		var partial := query % 3 == 0
		var got := ours.get_id_path(from, to, partial)
		var wanted := theirs.get_id_path(from, to, partial)
		var what := "mode %d, %s to %s, partial %s" % [ours.diagonal_mode, from, to, partial]
		equal(got.is_empty(), wanted.is_empty(), what)
		if got and wanted:
			equal(got[0], from, what)
			# Several points may be equally near to a goal that cannot be reached.
			check(got[-1].distance_squared_to(to) <= wanted[-1].distance_squared_to(to), what)
			wanted = theirs.get_id_path(from, got[-1])
			near(cost_of(got, theirs), cost_of(wanted, theirs), what, 1e-5 if weights else 1e-4)


## Infinite if a step is not legal.
func cost_of(path: Array[Vector2i], grid: AStarGrid2D) -> float:
	var cost := 0.0
	for i in range(1, path.size()):
		var step := (path[i] - path[i - 1]).abs()
		var diagonal := step == Vector2i.ONE
		var walls := (
			int(grid.is_point_solid(Vector2i(path[i].x, path[i - 1].y)))
			+ int(grid.is_point_solid(Vector2i(path[i - 1].x, path[i].y)))
		)
		if maxi(step.x, step.y) != 1 or grid.is_point_solid(path[i]):
			return INF
		if diagonal and walls > [2, -1, 1, 0][grid.diagonal_mode]:
			return INF
		var equal_steps := grid.default_compute_heuristic == AStarGrid2D.HEURISTIC_CHEBYSHEV
		cost += (1.0 if equal_steps else step.length()) * grid.get_point_weight_scale(path[i])
	return cost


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


class Overriding:
	extends GridwaveGrid2D

	func _compute_cost(_from: Vector2i, _to: Vector2i) -> float:
		return 2


func test_what_differs_gives_a_warning() -> void:
	var grid := Overriding.new()
	grid.size = Vector2i(4, 4)
	grid.update()
	reported("never calls _compute_cost")
	grid.default_compute_heuristic = AStarGrid2D.HEURISTIC_MANHATTAN
	for twice in 2:
		equal(grid.get_id_path(Vector2i(0, 0), Vector2i(3, 3)).size(), 4)
	reported("HEURISTIC_MANHATTAN")
