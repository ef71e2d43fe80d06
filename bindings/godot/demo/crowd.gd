## Units that never share a tile. Each has errands of its own, and they take turns at the gaps.
extends "dots.gd"

const COUNT := 400
const STEP_SECONDS := 0.12

var errands := 0

var _crowd: GridwaveCrowd
var _places: Array[Vector2i]
var _before: PackedVector2Array
var _after: PackedVector2Array
var _share := 0.0  # Of the way from one step to the next.


func start(grid: GridwaveGrid2D, places: Array[Vector2i]) -> void:
	_places = places
	_places.shuffle()
	_crowd = grid.create_crowd()
	_crowd.add_units(_places.slice(0, COUNT), _places.slice(COUNT, 2 * COUNT))
	_before = _crowd.get_positions()
	_after = _before
	make_dots(COUNT, 6)


func step() -> void:
	for unit in COUNT:
		var state := _crowd.get_state(unit)
		errands += int(state == GridwaveCrowd.STATE_ARRIVED)
		if state == GridwaveCrowd.STATE_ARRIVED or state == GridwaveCrowd.STATE_CUT_OFF:
			_crowd.send_unit(unit, _places.pick_random())
	_crowd.step()
	_before = _after
	_after = _crowd.get_positions()


func _process(delta: float) -> void:
	_share += delta / STEP_SECONDS
	if _share >= 1:
		_share = fmod(_share, 1)
		step()
	for unit in COUNT:
		place_dot(unit, _before[unit].lerp(_after[unit], _share))
