## Each mistake gives one of Godot's errors, and leaves the grid as it was.
extends "suite.gd"

const HOME := Vector2i(0, 0)
const HUGE := 0x7fffffff


func test_a_grid_that_is_not_ready() -> void:
	var grid := GridwaveGrid2D.new()
	equal(grid.get_id_path(HOME, HOME).size(), 0)
	reported("no points")
	grid.fill_solid_region(Rect2i(0, 0, 4, 4))
	grid.region = Rect2i(0, 0, 4, 4)
	grid.set_point_solid(HOME)
	reported("Call the update method")
	for region: Rect2i in [Rect2i(0, 0, HUGE, HUGE), Rect2i(HUGE, -HUGE, 4, 4)]:
		grid.region = region
		grid.update()
		reported("region")
		check(grid.is_dirty(), "a failed update leaves the grid dirty")


func test_each_mistake_is_named() -> void:
	var grid := open_grid(8, 8)
	var options := GridwaveOptions.new()
	var outside := Vector2i(-HUGE - 1, HUGE)
	var mistakes := [
		[grid.get_point_path.bind(HOME, outside), "out of bounds"],
		[grid.is_point_solid.bind(outside), "out of bounds"],
		[grid.set_region.bind(Rect2i(0, 0, -1, 1)), "negative"],
		[grid.set_diagonal_mode.bind(4), "diagonal_mode"],
		[grid.set_tile_set.bind(options), "TileSet"],
		[grid.set_point_weight_scale.bind(HOME, -1), "weight scale"],
		[grid.set_point_weight_scale.bind(HOME, NAN), "weight scale"],
		[grid.set_point_terrain.bind(HOME, 256), "terrain"],
		[grid.add_link.bind(HOME, Vector2i(5, 5), -1), "link"],
		[grid.set_thin_wall.bind(HOME, Vector2i(5, 5)), "touch"],
		[grid.find_path.bind(HOME, HOME, Resource.new()), "GridwaveOptions"],
		[grid.find_paths.bind([HOME], []), "to_ids has 0"],
		[grid.find_paths.bind([HOME], ["here"]), "Vector2i"],
		[grid.build_flow_field.bind([]), "empty"],
		[grid.build_flow_field.bind([HOME, null]), "to_ids[1]"],
		[grid.build_range.bind(HOME, NAN), "cost"],
		[options.set_agent_size.bind(1 << 32), "agent_size"],
		[options.set_radius.bind(NAN), "radius"],
		[options.set_max_cost.bind(-1), "max_cost"],
	]
	for mistake: Array in mistakes:
		mistake[0].call()
		reported(mistake[1])
	for table: Dictionary in [{"mud": 2}, {256: 2}, {1: "wall"}, {1: -2}]:
		options.terrain_costs = table
		equal(grid.find_path(HOME, HOME, options), null)
		reported("terrain")
	equal(grid.find_paths([HOME], [HOME]).get_path(-1), null)
	reported("Index -1")
	near(grid.find_path(Vector2i(7, 0), HOME).cost, 7)


## A crash is the failure that this looks for. Godot itself refuses most of these calls.
func test_every_method_survives_every_kind_of_value() -> void:
	var values := [
		null, true, -1, 1 << 40, 2, NAN, INF, "x", HOME, Vector2i(3, 3), Vector2i(HUGE, -HUGE),
		Vector2(1.5, NAN), Rect2i(-HUGE, 1, HUGE, HUGE), Rect2i(1, 1, -5, 2), [], [HOME], [null],
		{1: 2}, PackedVector2Array([Vector2.ONE]), GridwaveOptions.new(), RefCounted.new(),
		PackedInt32Array([0, -1]), PackedFloat32Array([NAN]), GridwaveGround.new(),
		open_grid(8, 8).build_range(HOME, 2), open_grid(3, 3).build_range(HOME, 2),
	]
	var grid := open_grid(8, 8)
	var results := [
		grid.find_path(HOME, HOME), grid.find_paths([HOME], [HOME]), grid.build_range(HOME, 2),
		grid.prepare_async(), grid.create_crowd(), GridwaveGround.new(),
	]
	Engine.print_error_messages = false
	for index in results.size() + 2:
		var kind: String = (results + [grid, GridwaveOptions.new()])[index].get_class()
		for method in ClassDB.class_get_method_list(kind, true):
			if method.flags & METHOD_FLAG_VIRTUAL:
				continue
			for attempt in 150:
				var target: Object = (results + [open_grid(8, 8), GridwaveOptions.new()])[index]
				var arguments := []
				for parameter: Dictionary in method.args:
					var fitting := values.filter(
						func(value: Variant) -> bool: return typeof(value) == parameter.type
					)
					var from := fitting if fitting and random.randf() < 0.8 else values
					arguments.append(from[random.randi() % from.size()])
				target.callv(method.name, arguments.slice(0, 9 if attempt % 20 else -1))
				if target is GridwaveGrid2D:
					target.update()
					target.get_point_path(HOME, Vector2i(7, 7))
	Engine.print_error_messages = true
	errors.messages.clear()
	near(grid.find_path(Vector2i(7, 0), HOME).cost, 7)
