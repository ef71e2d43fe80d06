## Scripts that define _compute_cost and _estimate_cost.
extends "pairs.gd"

const HOME := Vector2i(0, 0)


class Theirs:
	extends Exact

	var price: Callable

	func _compute_cost(from_id: Vector2i, to_id: Vector2i) -> float:
		return price.call(from_id, to_id)


class Ours:
	extends GridwaveGrid2D

	var price: Callable
	var asked := 0

	func _compute_cost(from_id: Vector2i, to_id: Vector2i) -> float:
		asked += 1
		return price.call(from_id, to_id)


class KeepsToItsRow:
	extends GridwaveGrid2D

	func _estimate_cost(from_id: Vector2i, end_id: Vector2i) -> float:
		return absi(from_id.x - end_id.x) + 100 * absi(from_id.y - end_id.y)


var tolls := {}


func climb(from: Vector2i, to: Vector2i) -> float:
	return maxf(0, from.distance_to(to) + hash(to) % 7 - hash(from) % 7)


func toll(from: Vector2i, to: Vector2i) -> float:
	return from.distance_to(to) * tolls.get(to, 1)


func priced_grid(width: int, height: int) -> Ours:
	var grid := Ours.new()
	grid.price = toll
	grid.region = Rect2i(0, 0, width, height)
	grid.update()
	return grid


func test_costs_match_as_the_grid_changes() -> void:
	for weights: Array in [[1], [0, 1, 2.5, 99999]]:
		var pair := random_pair(weights, 0.25, Theirs.new(), Ours.new())
		for mode in AStarGrid2D.DIAGONAL_MODE_MAX:
			for grid: Object in pair:
				grid.price = climb
				grid.diagonal_mode = mode
			for query in 40:
				change(pair, any_id(REGION), weights, 0.3)
				compare(pair, any_id(REGION), any_id(REGION), query % 3 == 0, true)


func test_the_script_is_asked_only_about_legal_steps() -> void:
	var grid := priced_grid(3, 3)
	grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_NEVER
	grid.set_point_solid(Vector2i(1, 1))
	equal(grid.asked, 0)
	grid.prepare()
	equal(grid.asked, 16)


func test_an_edit_asks_only_round_itself() -> void:
	var grid := priced_grid(64, 64)
	grid.prepare()
	grid.asked = 0
	grid.set_point_weight_scale(Vector2i(30, 30), 2)
	near(grid.build_range(Vector2i(29, 30), 3).get_cost(Vector2i(30, 30)), 2)
	equal(grid.asked, 9 * 8)


func test_costs_are_asked_for_again_on_request() -> void:
	var grid := priced_grid(9, 1)
	near(grid.build_flow_field([HOME]).get_cost(Vector2i(8, 0)), 8)
	tolls = {Vector2i(1, 0): 3, Vector2i(6, 0): 11}
	grid.refresh_costs(Rect2i(1, 0, 1, 1))
	near(grid.build_flow_field([HOME]).get_cost(Vector2i(8, 0)), 10)
	grid.refresh_costs()
	near(grid.find_paths([Vector2i(8, 0)], [HOME]).get_cost(0), 20)


func test_a_path_notices_costs_that_have_changed() -> void:
	var grid := priced_grid(3, 2)
	var door := Vector2i(1, 0)
	var far := Vector2i(2, 0)
	check(door in grid.get_id_path(HOME, far), "through the door")
	tolls = {door: 50}
	check(door not in grid.get_id_path(HOME, far), "round the door")
	tolls = {door: INF, Vector2i(1, 1): INF}
	equal(grid.get_id_path(HOME, far).size(), 0)
	tolls = {}
	near(grid.find_path(HOME, far).cost, 2)


func test_any_number_may_be_a_cost() -> void:
	var grid := priced_grid(3, 2)
	for cost: float in [0, -1, 1e-30, 1e30, 9223372036854775807]:
		tolls = {Vector2i(1, 0): cost}
		grid.refresh_costs(Rect2i(1, 0, 1, 1))
		equal(grid.get_id_path(HOME, Vector2i(2, 0))[1], Vector2i(1, 0 if cost < 1 else 1))


func test_hexes_and_wraps_are_priced_too() -> void:
	for axis: TileSet.TileOffsetAxis in [0, 1]:
		for layout: TileSet.TileLayout in [TileSet.TILE_LAYOUT_STACKED, TileSet.TILE_LAYOUT_STACKED_OFFSET]:
			var fields: Array[PackedFloat64Array] = []
			for grid: GridwaveGrid2D in [priced_grid(8, 6), open_grid(8, 6)]:
				grid.set("price", func(_from: Vector2i, _to: Vector2i) -> float: return 3)
				grid.tile_set = TileSet.new()
				grid.tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
				grid.tile_set.tile_offset_axis = axis
				grid.tile_set.tile_layout = layout
				grid.wrap_mode = GridwaveGrid2D.WRAP_MODE_XY
				grid.update()
				fields.append(grid.build_flow_field([HOME]).get_costs())
			for i in fields[0].size():
				near(fields[0][i], 3 * fields[1][i], "", 1e-4)


func test_options_that_need_weights_say_so() -> void:
	var grid := priced_grid(4, 2)
	var options := GridwaveOptions.new()
	options.agent_size = 2
	tolls = {Vector2i(1, 0): 5, Vector2i(1, 1): 5}
	near(grid.find_path(HOME, Vector2i(2, 0)).cost, 6)
	near(grid.find_path(HOME, Vector2i(2, 0), options).cost, 2)
	reported("_compute_cost does not apply")


func test_the_script_may_not_use_its_own_grid() -> void:
	var grid := priced_grid(2, 1)
	for misuse: Callable in [grid.clear, grid.get_id_path.bind(HOME, HOME), grid.set_point_solid.bind(HOME)]:
		grid.price = func(from: Vector2i, _to: Vector2i) -> float:
			if from == HOME:
				misuse.call()
			return 1
		grid.refresh_costs()
		near(grid.build_flow_field([HOME]).get_cost(Vector2i(1, 0)), 1)
		reported("may not search it or change it")


func test_a_script_chooses_where_partial_paths_end() -> void:
	var grid := KeepsToItsRow.new()
	grid.region = Rect2i(0, 0, 9, 3)
	grid.update()
	grid.fill_solid_region(Rect2i(3, 0, 6, 1))
	equal(grid.get_id_path(HOME, Vector2i(8, 0), true)[-1], Vector2i(2, 0))


func test_a_step_has_the_cost_that_it_is_given() -> void:
	var grid := open_grid(3, 2)
	var ids := ids_in(grid.region)
	near(grid.find_path(ids[0], ids[1]).cost, 1)
	grid.set_step_cost(ids[0], ids[1], 0.25)
	grid.set_point_weight_scale(ids[1], 2)
	equal([grid.find_path(ids[0], ids[1]).cost, grid.find_path(ids[1], ids[0]).cost], [0.5, 1.0])
	grid.set_step_cost(ids[0], ids[1], INF)
	equal([grid.get_step_cost(ids[0], ids[1]), grid.get_step_cost(ids[1], ids[0])], [INF, 1.0])
	near(grid.find_path(ids[0], ids[1]).cost, 2 + sqrt(2), "", 1e-4)
	grid.default_compute_heuristic = GridwaveGrid2D.HEURISTIC_CHEBYSHEV
	near(grid.find_path(ids[0], ids[1]).cost, 3)
	grid.wrap_mode = GridwaveGrid2D.WRAP_MODE_X
	grid.set_step_cost(ids[0], ids[2], 0.5)
	near(grid.find_path(ids[0], ids[2]).cost, 0.5)
	grid.set_step_cost(ids[0], ids[0], 1)
	reported("not neighbours")
	grid.set_step_cost(ids[0], ids[1], NAN)
	reported("0 or more")
	near(grid.find_path(ids[0], ids[1], with("smooth", true)).cost, 2)
	reported("the costs that steps were given do not apply")


func test_steps_take_their_costs_from_the_ground() -> void:
	var ground := GridwaveGround.new()
	ground.cell_size = Vector2(3, 4)
	var grid := open_grid(2, 2)
	var ids := ids_in(grid.region)
	equal(grid.load_ground(ground), OK)
	equal(grid.build_flow_field([ids[0]]).get_costs(), PackedFloat64Array([0, 3, 4, 5]))
	ground.cell_size = Vector2.ONE
	ground.in_degrees = true
	ground.north = 60.5
	grid.load_ground(ground)
	near(grid.get_step_cost(ids[0], ids[1]), 55800)
	ground = GridwaveGround.new()
	ground.cell_size = Vector2(100, 100)
	ground.heights = [5, 0, NAN, 500]
	grid.load_ground(ground)
	near(grid.find_path(ids[0], ids[1]).cost, 60, "", 1e-4)
	near(grid.find_path(ids[1], ids[0]).cost, 60 * exp(0.35), "", 1e-4)
	equal([grid.is_reachable(ids[0], ids[2]), grid.is_reachable(ids[0], ids[3])], [false, false])
	ground.max_slope = 5
	grid.load_ground(ground)
	check(grid.is_reachable(ids[0], ids[3]), "a steep step")
	ground.heights = [1]
	equal(grid.load_ground(ground), ERR_INVALID_DATA)
	reported("1 heights")
	near(grid.get_step_cost(ids[0], ids[1]), 60)
	grid.load_ground(null)
	near(grid.find_path(ids[0], ids[1]).cost, 1)

	# In this layout, the neighbours of (0, 0) lie in the next row.
	grid.tile_set = TileSet.new()
	grid.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	grid.update()
	ground.heights = [5, 9, 0, 9]
	grid.load_ground(ground)
	near(grid.get_step_cost(ids[0], ids[2]), 60)
