## What the suites share that give a GridwaveGrid2D and an AStarGrid2D the same calls.
extends "suite.gd"

const REGION := Rect2i(-7, 3, 41, 29)


## Its estimates are so low that its paths are the cheapest, even where steps cost next to nothing.
class Exact:
	extends AStarGrid2D

	func _estimate_cost(from_id: Vector2i, end_id: Vector2i) -> float:
		return 1e-7 * from_id.distance_to(end_id)


## An empty list of weights stands for any from 1 to 9.
func random_pair(
	weights: Array, walls: float, theirs := AStarGrid2D.new(), ours := GridwaveGrid2D.new()
) -> Array:
	var pair := [ours, theirs]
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
	for query in 60:
		change(pair, any_id(REGION), weights, 0.3)
		var from := any_id(REGION)
		compare(pair, from, any_id(REGION) if query % 10 else from, query % 3 == 0, not weights)


func compare(pair: Array, from: Vector2i, to: Vector2i, partial: bool, rough := false) -> void:
	var ours: GridwaveGrid2D = pair[0]
	var theirs: AStarGrid2D = pair[1]
	var got := ours.get_id_path(from, to, partial)
	var wanted := theirs.get_id_path(from, to, partial)
	var what := "mode %d, %s to %s, partial %s" % [ours.diagonal_mode, from, to, partial]
	equal(got.is_empty(), wanted.is_empty(), what)
	if got and wanted:
		equal(got[0], from, what)
		# Several points may be equally near to a goal that cannot be reached, and AStarGrid2D's
		# rounding may choose any of them.
		var heuristic := theirs.default_estimate_heuristic
		var gap := distance(got[-1], to, heuristic)
		check(gap <= distance(wanted[-1], to, heuristic) + 1e-4, what)
		wanted = theirs.get_id_path(from, got[-1])
		near(cost_of(got, theirs), cost_of(wanted, theirs), what, 1e-4 if rough else 1e-5)


func distance(from: Vector2i, to: Vector2i, heuristic: int) -> float:
	var gap := Vector2((to - from).abs())
	var longer := maxf(gap.x, gap.y)
	return [gap.length(), gap.x + gap.y, longer + (sqrt(2) - 1) * minf(gap.x, gap.y), longer][heuristic]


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
		var length := distance(path[i - 1], path[i], grid.default_compute_heuristic)
		if grid.has_method("_compute_cost"):
			length = grid.call("_compute_cost", path[i - 1], path[i])
		cost += length * grid.get_point_weight_scale(path[i])
	return cost
