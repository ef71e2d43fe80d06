## Times get_id_path on GridwaveGrid2D and AStarGrid2D, for the same random queries, and checks that
## the costs agree. Then it times other kinds of call, on the same maps. Each argument after "--" is a
## PNG that `gridwave convert` saved. It needs Linux.
extends SceneTree

const ROUNDS := 3
const QUERIES := 200
const PASSES := 5  # Over the same queries, for the longer run on a new grid.
const CALLS := 20000
const TURNS := 80  # Of each other kind of call.


class TheirSlopes:
	extends AStarGrid2D

	func _compute_cost(from_id: Vector2i, to_id: Vector2i) -> float:
		return from_id.distance_to(to_id) + (0.5 if to_id.y < from_id.y else 0.0)


class OurSlopes:
	extends GridwaveGrid2D

	func _compute_cost(from_id: Vector2i, to_id: Vector2i) -> float:
		return from_id.distance_to(to_id) + (0.5 if to_id.y < from_id.y else 0.0)


var random := RandomNumberGenerator.new()


func _initialize() -> void:
	var agreed := true
	print("map,astar_us,first_us,first_speed_up,longer_us,longer_speed_up,prepare_ms,prepared_us,prepared_speed_up,any_path_us")
	for file in OS.get_cmdline_user_args():
		agreed = compare(file) and agreed
	print("map,case,astar_us,first_ms,gridwave_us")
	for file in OS.get_cmdline_user_args():
		time_cases(file)
	time_calls()
	quit(0 if agreed else 1)


## The processor time of all threads, which counts work in the background and not other programs.
func processor_us() -> int:
	OS.delay_usec(1)  # Linux brings a thread's count up to date when it sleeps.
	var nanoseconds := 0
	for thread in DirAccess.get_directories_at("/proc/self/task"):
		var counts := FileAccess.open("/proc/self/task/%s/schedstat" % thread, FileAccess.READ)
		nanoseconds += int(counts.get_line().get_slice(" ", 0))
	return nanoseconds / 1000


## The PNG's second chunk is a text that ends in "max-weight=N".
func heaviest_weight(file: String) -> int:
	const SECOND_CHUNK := 33
	var png := FileAccess.open(file, FileAccess.READ)
	png.big_endian = true
	png.seek(SECOND_CHUNK)
	var chunk := png.get_buffer(png.get_32() + "tEXt".length())
	return int(chunk.slice(chunk.rfind(ord("=")) + 1).get_string_from_ascii())


func fill(grid: Object, file: String) -> Object:
	var image := Image.load_from_file(file)
	var heaviest := heaviest_weight(file)
	grid.region = Rect2i(Vector2i.ZERO, image.get_size())
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	# This is AStarGrid2D's best estimate that keeps its paths optimal.
	grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.update()
	for y in image.get_height():
		for x in image.get_width():
			var grey := image.get_pixel(x, y).r8
			grid.set_point_solid(Vector2i(x, y), grey == 0)
			if grey:
				var weight := 1 + roundi((255 - grey) * (heaviest - 1) / 254.0)
				grid.set_point_weight_scale(Vector2i(x, y), weight)
	return grid


func compare(file: String) -> bool:
	var theirs: AStarGrid2D = fill(AStarGrid2D.new(), file)
	var ends := connected_ends(fill(GridwaveGrid2D.new(), file))
	var their_paths := []
	var our_paths := []
	var their_time := time_queries(theirs, ends, their_paths)
	var first := INF
	var longer := INF
	var preparing := INF
	var prepared := INF
	var any_path := INF
	var ours: GridwaveGrid2D
	for round in ROUNDS:
		if their_time < 1000:  # Longer runs are steady enough.
			their_time = minf(their_time, time_queries(theirs, ends, their_paths))
		ours = fill(GridwaveGrid2D.new(), file)
		var total := time_queries(ours, ends, our_paths)
		first = minf(first, total)
		for again in PASSES - 1:
			total += time_queries(ours, ends, our_paths)
		longer = minf(longer, total / PASSES)
		ours = fill(GridwaveGrid2D.new(), file)
		var began := processor_us()
		ours.prepare()
		preparing = minf(preparing, (processor_us() - began) / 1000.0)
		for again in 3:
			prepared = minf(prepared, time_queries(ours, ends, our_paths))
		ours.reproducible = false
		ours.prepare()
		for again in 3:
			any_path = minf(any_path, time_queries(ours, ends, []))
	print("%s,%.1f,%.1f,%.1f,%.1f,%.1f,%.1f,%.1f,%.1f,%.1f" % [
		file.get_file().get_basename(), their_time, first, their_time / first, longer,
		their_time / longer, preparing, prepared, their_time / prepared, any_path
	])
	for i in QUERIES:
		var wanted := cost_of(their_paths[i], theirs)
		if absf(cost_of(our_paths[i], theirs) - wanted) > 1e-4 * wanted:
			push_error("The costs from %s to %s differ." % [ends[2 * i], ends[2 * i + 1]])
			return false
	return true


## Pairs with no path are left out: AStarGrid2D would search the whole map for each.
func connected_ends(grid: GridwaveGrid2D) -> Array[Vector2i]:
	var ends: Array[Vector2i] = []
	var size := grid.region.size
	random.seed = 1
	while ends.size() < 2 * QUERIES:
		var from := Vector2i(random.randi() % size.x, random.randi() % size.y)
		var to := Vector2i(random.randi() % size.x, random.randi() % size.y)
		if grid.is_reachable(from, to):
			ends.append_array([from, to])
	return ends


func time_queries(grid: Object, ends: Array[Vector2i], paths: Array) -> float:
	paths.clear()
	var began := processor_us()
	for i in range(0, ends.size(), 2):
		paths.append(grid.get_id_path(ends[i], ends[i + 1]))
	return float(processor_us() - began) / QUERIES


func cost_of(path: Array[Vector2i], grid: AStarGrid2D) -> float:
	var cost := 0.0
	for i in range(1, path.size()):
		cost += path[i].distance_to(path[i - 1]) * grid.get_point_weight_scale(path[i])
	return cost


## Each case sets a grid up, and then plays turns that end with one get_id_path.
func time_cases(file: String) -> void:
	var ends := connected_ends(fill(GridwaveGrid2D.new(), file))
	var nothing := func(_grid: Object, _turn: int) -> void: pass
	var weigh := func(grid: Object, turn: int, weight: float) -> void:
		grid.set_point_weight_scale(ends[-1 - turn], weight)
	var manhattan := func(grid: Object, _turn: int) -> void:
		grid.default_compute_heuristic = AStarGrid2D.HEURISTIC_MANHATTAN
		grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_MANHATTAN
	var stand := func(grid: Object, turn: int) -> void:
		grid.set("solid_start_allowed", true)
		grid.set_point_solid(ends[2 * turn], grid is GridwaveGrid2D)
	var cases: Dictionary[String, Callable] = {
		"plain": nothing,
		"a weight scale of 2 is set": weigh.bind(2),
		"a weight scale of 0 is set": weigh.bind(0),
		"a weight scale of 99999 is set": weigh.bind(99999),
		"a solid start": stand,
		"Manhattan": manhattan,
		"_compute_cost": nothing,
		"_compute_cost and an edit": weigh.bind(2),
	}
	var map := file.get_file().get_basename()
	for name in cases:
		var scripted := name.begins_with("_")
		var theirs := fill(TheirSlopes.new() if scripted else AStarGrid2D.new(), file)
		var ours := fill(OurSlopes.new() if scripted else GridwaveGrid2D.new(), file)
		var first := time_turns(ours, ends, cases[name], TURNS, TURNS + 1)
		print("%s,%s,%.1f,%.2f,%.1f" % [
			map, name, time_turns(theirs, ends, cases[name], 0, TURNS), first / 1000,
			time_turns(ours, ends, cases[name], 0, TURNS)
		])
	time_arrays(map, fill(GridwaveGrid2D.new(), file).build_flow_field([ends[0]]))


func time_turns(grid: Object, ends: Array[Vector2i], play: Callable, first: int, end: int) -> float:
	var reading := INF  # What it takes to read the time.
	for again in ROUNDS:
		reading = minf(reading, -processor_us() + processor_us())
	var began := processor_us()
	for turn in range(first, end):
		play.call(grid, turn)
		grid.get_id_path(ends[2 * turn], ends[2 * turn + 1])
	return (processor_us() - began - reading) / (end - first)


func time_arrays(map: String, field: GridwaveField) -> void:
	for call: Callable in [field.get_costs, field.get_directions]:
		var began := processor_us()
		for turn in TURNS:
			call.call()
		print("%s,%s,,,%.1f" % [map, call.get_method(), float(processor_us() - began) / TURNS])


## A query from a solid point ends before any search, so its time bounds what a call adds.
func time_calls() -> void:
	var grid := GridwaveGrid2D.new()
	var options := GridwaveOptions.new()
	grid.region = Rect2i(0, 0, 32, 32)
	grid.update()
	grid.set_point_solid(Vector2i.ZERO)
	grid.solid_start_allowed = false
	var loops := {
		"get_id_path": func() -> void:
			for i in CALLS:
				grid.get_id_path(Vector2i.ZERO, Vector2i.ONE),
		"find_path": func() -> void:
			for i in CALLS:
				grid.find_path(Vector2i.ZERO, Vector2i.ONE, options),
		"is_point_solid": func() -> void:
			for i in CALLS:
				grid.is_point_solid(Vector2i.ZERO),
	}
	print("call,us")
	for name: String in loops:
		var best := INF
		for round in 2 * ROUNDS:
			var began := processor_us()
			loops[name].call()
			best = minf(best, float(processor_us() - began) / CALLS)
		print("%s,%.2f" % [name, best])
