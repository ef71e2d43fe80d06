## A crowd heads for a goal while you build walls. Its flow field is rebuilt off the main thread.
extends Node2D

const Ground := preload("ground.gd")
const Crowd := preload("crowd.gd")

var grid := GridwaveGrid2D.new()
var goal := Vector2i(152, 26)
var pointer := Vector2i(15, 25)

var _field_is_old := false
var _job: GridwaveJob
var _smooth := GridwaveOptions.new()

@onready var ground: Ground = $Ground
@onready var crowd: Crowd = $Crowd


func _ready() -> void:
	grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.load_tile_map_layer(ground, "solid", "cost")
	_smooth.smooth = true
	_smooth.move_solid_start = true
	crowd.start(grid, grid.build_flow_field([goal]))


func set_tile(id: Vector2i, tile: Ground.Tile) -> void:
	ground.paint(id, tile)
	grid.reload_tile(id)
	_field_is_old = true


func _unhandled_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if not mouse:
		return
	var id := ground.local_to_map(ground.to_local(mouse.position))
	if not grid.is_in_boundsv(id):
		return
	if mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		for cell in Geometry2D.bresenham_line(pointer, id):
			if cell != goal:
				set_tile(cell, Ground.Tile.GRASS if mouse.shift_pressed else Ground.Tile.WALL)
	elif mouse.button_mask & MOUSE_BUTTON_MASK_RIGHT and not grid.is_point_solid(id):
		goal = id
		_field_is_old = true
	pointer = id


func _process(_delta: float) -> void:
	if _field_is_old and not _job:
		_field_is_old = false
		_job = grid.build_flow_field_async([goal])
		_job.completed.connect(_on_field_built)
	$Goal.position = grid.get_point_position(goal)
	$Route.points = grid.find_path(pointer, goal, _smooth).get_point_path()
	$Caption.text = (
		"%d units, %d arrived.    Drag: build walls.    Shift-drag: clear.    Right click: move the goal."
		% [Crowd.COUNT, crowd.arrivals]
	)


func _on_field_built(field: GridwaveField) -> void:
	crowd.field = field
	_job = null
