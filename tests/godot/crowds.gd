## Crowds: their orders, what they show, and how they follow their grid.
extends "suite.gd"

const HOME := Vector2i(0, 0)


func walk(crowd: GridwaveCrowd, steps: int) -> void:
	for step in steps:
		crowd.step()


func test_two_groups_pass_through_a_door() -> void:
	var grid := open_grid(1, 1)
	grid.region = Rect2i(-4, -1, 9, 3)
	grid.cell_size = Vector2(8, 8)
	grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_NEVER
	grid.update()
	grid.fill_solid_region(Rect2i(0, -1, 1, 3))
	grid.set_point_solid(HOME, false)
	var left := ids_in(Rect2i(-4, -1, 1, 3))
	var right := ids_in(Rect2i(4, -1, 1, 3))
	var crowd := grid.create_crowd()
	equal(crowd.add_units(left + right, right + left), PackedInt32Array(range(6)))
	while crowd.get_under_way_count() and crowd.get_step_count() < 100:
		var before := crowd.get_ids()
		crowd.step()
		var moved := 0
		for unit in crowd.size():
			var id := crowd.get_id(unit)
			moved += int(id != before[unit])
			check(id.distance_to(before[unit]) <= 1 and not grid.is_point_solid(id), "a legal step")
			equal([crowd.get_unit_at(id), crowd.get_position(unit)], [unit, 8.0 * id])
		equal(crowd.get_moved_count(), moved)
	equal([crowd.get_ids(), crowd.get_goal_ids()], [right + left, right + left])
	equal(crowd.get_states().count(GridwaveCrowd.STATE_ARRIVED), 6)
	equal([crowd.get_positions()[0], crowd.get_unit_at(Vector2i(99, 0))], [Vector2(32, -8), -1])


func test_each_order_reaches_its_units() -> void:
	var crowd := open_grid(9, 3).create_crowd()
	var units := crowd.add_units(ids_in(Rect2i(0, 0, 1, 3)))
	equal(crowd.get_under_way_count(), 0)
	crowd.send_units([2, 0], [Vector2i(8, 2), Vector2i(8, 0)])
	crowd.send_unit(1, Vector2i(8, 1))
	crowd.hold_units([0, 1], 1)
	crowd.hold_unit(2, GridwaveCrowd.HOLD_FOREVER)
	walk(crowd, 3)
	equal(crowd.get_ids(), [Vector2i(2, 0), Vector2i(2, 1), Vector2i(0, 2)] as Array[Vector2i])
	equal([crowd.get_state(0), crowd.get_state(2)], [GridwaveCrowd.STATE_MOVING, GridwaveCrowd.STATE_HELD])
	crowd.hold_unit(2, 0)
	crowd.send_units(units, [Vector2i(8, 1)])
	walk(crowd, 30)
	equal([crowd.get_states().count(GridwaveCrowd.STATE_GATHERED), crowd.get_goal_id(0)], [2, Vector2i(8, 1)])
	crowd.remove_unit(1)
	crowd.remove_units([2])
	equal([crowd.get_id(1), crowd.get_positions()[2]], [Vector2i.MIN, Vector2.INF])
	equal([crowd.get_state(1), crowd.get_state(-1)], [GridwaveCrowd.STATE_REMOVED, GridwaveCrowd.STATE_REMOVED])
	equal([crowd.add_unit(HOME, HOME), crowd.size()], [1, 3])


## The unit must come to the goal by way of the cheaper gap, whatever made that the cheaper.
func test_it_follows_its_grid() -> void:
	var gaps: Array[Vector2i] = [Vector2i(4, 0), Vector2i(4, 3)]
	var changes: Array[Callable] = [
		func(grid: GridwaveGrid2D) -> void: grid.set_point_solid(gaps[0]),
		func(grid: GridwaveGrid2D) -> void: grid.set_point_weight_scale(gaps[0], 50.5),
		func(grid: GridwaveGrid2D) -> void: grid.set_point_terrain(gaps[0], 3),
		func(grid: GridwaveGrid2D) -> void: grid.set_thin_wall(Vector2i(3, 0), gaps[0]),
		func(grid: GridwaveGrid2D) -> void: grid.set_step_cost(Vector2i(3, 0), gaps[0], INF),
		func(grid: GridwaveGrid2D) -> void:
			grid.fill_weight_scale_region(grid.region, 0.5)
			grid.set_point_solid(gaps[0]),
	]
	for change in changes:
		var grid := open_grid(64, 64)
		grid.fill_solid_region(Rect2i(4, 1, 1, 2))
		var crowd := grid.create_crowd(with("terrain_costs", {3: INF} if change == changes[2] else {}))
		crowd.add_unit(HOME, Vector2i(8, 0))
		crowd.step()
		change.call(grid)
		grid = null
		var passed: Array[Vector2i] = []
		for step in 12:
			crowd.step()
			passed.append(crowd.get_id(0))
		check(gaps[1] in passed and passed[-1] == Vector2i(8, 0), "%d: %s" % [changes.find(change), passed])


func test_it_follows_new_moves() -> void:
	var grid := open_grid(9, 9)
	var crowd := grid.create_crowd()
	crowd.add_unit(HOME, Vector2i(8, 8))
	crowd.step()
	grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_NEVER
	walk(crowd, 13)
	equal(crowd.get_id(0).distance_to(Vector2i(8, 8)), 1.0)
	grid.set_point_solid(crowd.get_id(0))
	crowd.step()
	equal(crowd.get_state(0), GridwaveCrowd.STATE_WALLED_IN)


func test_planning_can_be_bounded() -> void:
	var ids := ids_in(Rect2i(0, 0, 1, 30))
	var goals := ids.map(func(id: Vector2i) -> Vector2i: return Vector2i(39, id.y / 10 * 10))
	var plan := func(paths: int, fields: int, shared: int) -> Array:
		var options := with("crowd_max_paths", paths)
		options.crowd_max_fields = fields
		options.crowd_max_shared_goals = shared
		var crowd := open_grid(40, 40).create_crowd(options)
		crowd.add_units(ids, goals)
		crowd.step()
		return [crowd.get_paths_found(), crowd.get_fields_built(), crowd.get_shared_goal_count()]
	equal(plan.call(0, 0, 0), [0, 3, 3])
	equal(plan.call(0, 1, 0)[1], 1)
	equal(plan.call(4, 0, 1), [4, 1, 1])


## Units cross a wall to and fro. It has a door on their straight way, and two further off.
func ids_after_a_jam(ignoring: bool) -> Array[Vector2i]:
	var grid := open_grid(31, 31)
	for y in 31:
		grid.set_point_solid(Vector2i(15, y), y % 12 != 3)
	var crowd := grid.create_crowd(with("crowd_ignore_congestion", ignoring))
	crowd.add_units(ids_in(Rect2i(0, 10, 6, 10)) + ids_in(Rect2i(25, 10, 6, 10)))
	for step in 300:
		for unit in crowd.size():
			var id := crowd.get_id(unit)
			if id == crowd.get_goal_id(unit):
				crowd.send_unit(unit, Vector2i(30 - id.x, id.y))
		crowd.step()
	return crowd.get_ids()


func test_only_its_options_change_its_moves() -> void:
	var steered := ids_after_a_jam(false)
	equal([ids_after_a_jam(false) == steered, ids_after_a_jam(true) == steered], [true, false])


func test_a_mistake_changes_nothing() -> void:
	var grid := open_grid(1, 1)
	grid.region = Rect2i(-2, 0, 8, 8)
	grid.update()
	grid.set_point_solid(Vector2i(3, 3))
	var crowd := grid.create_crowd()
	crowd.add_unit(HOME, Vector2i(5, 0))
	var free := Vector2i(1, 1)
	var mistakes := [
		[crowd.add_units.bind([free, HOME]), "(0, 0), which already has one"],
		[crowd.add_unit.bind(Vector2i(3, 3), HOME), "(3, 3), which is solid"],
		[crowd.add_units.bind([free, free]), "twice"],
		[crowd.add_units.bind([free], [HOME, HOME]), "needs 1"],
		[crowd.send_unit.bind(0, Vector2i(9, 9)), "out of bounds"],
		[crowd.send_units.bind([0, -1], [free]), "no unit -1"],
		[crowd.remove_unit.bind(1 << 32), "no unit"],
		[crowd.hold_unit.bind(0, -2), "HOLD_FOREVER"],
		[with.bind("crowd_max_paths", -1), "bounds"],
		[grid.create_crowd.bind(with("agent_size", 2)), "size"],
	]
	for mistake: Array in mistakes:
		mistake[0].call()
		reported(mistake[1])
	grid.clear()
	crowd.step()
	reported("no points")
	equal([crowd.size(), crowd.get_goal_id(0), crowd.get_step_count()], [1, Vector2i(5, 0), 0])
