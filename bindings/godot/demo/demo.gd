## A swarm heads for a goal, and a crowd runs errands, while you build walls. Both follow each edit.
extends Node2D

const Ground := preload("ground.gd")
const Swarm := preload("swarm.gd")
const Crowd := preload("crowd.gd")

var grid := GridwaveGrid2D.new()
var goal := Vector2i(152, 26)
var pointer := Vector2i(15, 25)

var _any_angle := GridwaveOptions.new()

@onready var ground: Ground = $Ground
@onready var swarm: Swarm = $Swarm
@onready var crowd: Crowd = $Crowd


func _ready() -> void:
	grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.load_tile_map_layer(ground, "solid", "cost")
	_any_angle.any_angle = true
	_any_angle.move_solid_start = true
	swarm.start(grid, ground, grid.build_flow_field([goal], _any_angle))
	crowd.start(grid, swarm.field.get_ids())


func set_tile(id: Vector2i, tile: Ground.Tile) -> void:
	ground.paint(id, tile)
	grid.reload_tile(id)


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
		swarm.field = grid.build_flow_field([goal], _any_angle)
	pointer = id


func _process(_delta: float) -> void:
	grid.update_field(swarm.field)
	$Goal.position = grid.get_point_position(goal)
	$Route.points = grid.find_path(pointer, goal, _any_angle).get_point_path()
	$Caption.text = (
		"%d arrivals, %d errands.    Drag: build walls.    Shift-drag: clear.    Right click: move the goal."
		% [swarm.arrivals, crowd.errands]
	)
