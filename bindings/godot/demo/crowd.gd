## Thousands of units that follow one flow field. Each walks from point to point.
extends MultiMeshInstance2D

const COUNT := 5000
const SPEED := 70.0

var field: GridwaveField
var arrivals := 0

var _grid: GridwaveGrid2D
var _homes: Array[Vector2i]
var _positions := PackedVector2Array()
var _targets: Array[Vector2i] = []
var _lanes := PackedVector2Array()  # Each unit keeps a little to one side of its points.


func start(grid: GridwaveGrid2D, first_field: GridwaveField) -> void:
	_grid = grid
	field = first_field
	_homes = field.get_ids()
	var square := QuadMesh.new()
	square.size = Vector2(2.5, 2.5)
	self_modulate = Color("ffd75e")
	multimesh = MultiMesh.new()
	multimesh.mesh = square
	multimesh.instance_count = COUNT
	_positions.resize(COUNT)
	_targets.resize(COUNT)
	for unit in COUNT:
		_lanes.append(Vector2(randf_range(-3, 3), randf_range(-3, 3)))
		respawn(unit)


func respawn(unit: int) -> void:
	_targets[unit] = _homes.pick_random()
	_positions[unit] = _grid.get_point_position(_targets[unit])


func _process(delta: float) -> void:
	for unit in COUNT:
		var id := _targets[unit]
		var target := _grid.get_point_position(id)
		var pace := SPEED * delta / _grid.get_point_weight_scale(id)
		_positions[unit] = _positions[unit].move_toward(target, pace)
		multimesh.set_instance_transform_2d(unit, Transform2D(0, _positions[unit] + _lanes[unit]))
		if _positions[unit] != target:
			continue
		_targets[unit] = field.get_next_id(id)
		if _targets[unit] == id:  # It has arrived, or has been walled in.
			arrivals += int(field.has_point(id))
			respawn(unit)
