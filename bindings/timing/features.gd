## The calls of features.c, from GDScript. Each time includes the call of a Callable.
extends SceneTree

const ROUNDS := 9
const ROUND_US := 1500
const HOME := Vector2i(0, 0)

var side: int
var turn := 0
var grid: GridwaveGrid2D
var field: GridwaveField
var crowd: GridwaveCrowd
var ids: Array[Vector2i]
var positions: PackedVector2Array
var ground := GridwaveGround.new()


func _initialize() -> void:
	var round_unit := GridwaveOptions.new()
	var any_angle := GridwaveOptions.new()
	round_unit.radius = 0.9
	any_angle.any_angle = true
	for size: int in [32, 1024]:
		side = size
		make_grid(20000 if side > 32 else 50)
		var far := Vector2i(side - 1, side - 1)
		grid.prepare(round_unit)
		grid.prepare(any_angle)
		time(func() -> void: grid.find_path(HOME, far, round_unit).get_point_path())
		time(func() -> void: grid.find_path(HOME, far, any_angle).get_point_path())
		time(func() -> void: field = grid.build_flow_field([HOME], any_angle))
		time(func() -> void: grid.get_wall_distance(Vector2i(3, 3)))
		time(func() -> void: grid.get_wall_distances())
		time(func() -> void: field.get_heading(positions[9]))
		time(func() -> void: field.get_headings(positions))
		field = grid.build_flow_field([HOME])
		time(func() -> void: edited().update_field(field))
		time(func() -> void: edited().update_field_async(field).wait_to_finish())
		time(make_crowd)
		time(func() -> void: crowd.get_positions())
		time(run_crowd)
		time(load_ground)
		time(set_step_cost)
	quit()


## Reading it is slow, so it only bounds a round that other programs have interrupted.
func processor_us() -> int:
	OS.delay_usec(1)  # Linux brings a thread's count up to date when it sleeps.
	var nanoseconds := 0
	for thread in DirAccess.get_directories_at("/proc/self/task"):
		var counts := FileAccess.open("/proc/self/task/%s/schedstat" % thread, FileAccess.READ)
		nanoseconds += int(counts.get_line().get_slice(" ", 0))
	return nanoseconds / 1000


func time(call: Callable) -> void:
	var times: Array[float] = []
	var calls := 1
	while times.size() < ROUNDS:
		var used := processor_us()
		var began := Time.get_ticks_usec()
		for i in calls:
			call.call()
			turn += 1
		var took := mini(Time.get_ticks_usec() - began, processor_us() - used)
		if took >= ROUND_US:
			times.append(float(took) / calls)
		else:
			calls *= 2
	print("%d,,%.2f" % [side, times.min()])


func make_grid(units: int) -> void:
	grid = GridwaveGrid2D.new()
	grid.region = Rect2i(0, 0, side, side)
	grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.update()
	var heights := PackedFloat32Array()
	for y in side:
		for x in side:
			grid.set_point_solid(Vector2i(x, y), x % 16 == 8 and y % 8 > 2)
			grid.set_point_weight_scale(Vector2i(x, y), 1 + (x / 8 + y / 8) % 3)
			heights.append(x % 7 + y % 5)
	ground.heights = heights
	ids = []
	positions = []
	for i in units:
		ids.append(Vector2i((2 * i + 1) % side, 2 * i / side))
		positions.append(Vector2(ids[i]) + Vector2(0.25, 0))


func edited() -> GridwaveGrid2D:
	grid.set_point_weight_scale(Vector2i(side - 4, side - 4), turn % 3 as float if turn % 3 else INF)
	return grid


func make_crowd() -> void:
	crowd = grid.create_crowd()
	crowd.add_units(ids, [Vector2i(side - 1, side - 1)])


func run_crowd() -> void:
	make_crowd()
	for step in 8:
		crowd.step()
		crowd.get_positions()


func load_ground() -> void:
	ground.cell_size = Vector2.ONE * (30 + turn % 2)
	grid.load_ground(ground)
	grid.get_point_path(HOME, Vector2i(5, 5))


func set_step_cost() -> void:
	grid.set_step_cost(Vector2i(2, 2), Vector2i(3, 2), 30 + turn % 2)
	grid.get_point_path(HOME, Vector2i(5, 5))
