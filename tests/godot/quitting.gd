## Quits with jobs queued and running, and with grids and results still held.
extends SceneTree

static var kept: Array[RefCounted] = []


class Straggler:
	extends Node

	var grid: GridwaveGrid2D

	func _exit_tree() -> void:
		grid.build_flow_field_async([Vector2i.ZERO])


func _initialize() -> void:
	var grid := GridwaveGrid2D.new()
	grid.region = Rect2i(0, 0, 2048, 2048)
	grid.update()
	kept = [grid, grid.find_path(Vector2i.ZERO, Vector2i.ONE), grid.prepare_async()]
	for i in 500:
		grid.build_flow_field_async([Vector2i(i, i)]).completed.connect(kept.append)
	var node := Straggler.new()
	node.grid = grid
	root.add_child(node)
	await process_frame
	print("quitting")
	quit()
