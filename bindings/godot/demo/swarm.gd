## Thousands of units that move freely, and steer by the headings of one flow field.
extends "dots.gd"

const COUNT := 5000
const SPEED := 70.0

var field: GridwaveField
var arrivals := 0

var _grid: GridwaveGrid2D
var _ground: TileMapLayer
var _homes: Array[Vector2i]
var _positions := PackedVector2Array()


func start(grid: GridwaveGrid2D, ground: TileMapLayer, first_field: GridwaveField) -> void:
	_grid = grid
	_ground = ground
	field = first_field
	_homes = field.get_ids()
	make_dots(COUNT, 2.5)
	_positions.resize(COUNT)
	for unit in COUNT:
		respawn(unit)


func respawn(unit: int) -> void:
	var aside := Vector2(randf_range(-3, 3), randf_range(-3, 3))
	_positions[unit] = _grid.get_point_position(_homes.pick_random()) + aside


func _process(delta: float) -> void:
	# A unit that moves by at most half a cell at a time meets no wall.
	var pace := minf(SPEED * delta, _ground.tile_set.tile_size.x / 2.0)
	var headings := field.get_headings(_positions)
	for unit in COUNT:
		var id := _ground.local_to_map(_positions[unit])
		if headings[unit]:
			_positions[unit] += headings[unit] * pace / _grid.get_point_weight_scale(id)
		else:  # It has arrived, or has been walled in.
			arrivals += int(field.has_point(id))
			respawn(unit)
		place_dot(unit, _positions[unit])
