## Plays the demo: draws a wall with the mouse, and checks that the field heeds it and units arrive.
## Given a file after "--", it also saves the manual's picture there.
extends SceneTree

const FRAMES := 150


func _initialize() -> void:
	seed(1)
	RenderingServer.render_loop_enabled = false
	root.size = Vector2i(1280, 720)
	var demo: Node2D = load("res://demo.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	for step: Array in [[1160, 150, 0], [1160, 270, MOUSE_BUTTON_MASK_LEFT], [120, 200, 0]]:
		var event := InputEventMouseMotion.new()
		event.position = Vector2(step[0], step[1])
		event.button_mask = step[2]
		root.push_input(event, true)
	for frame in FRAMES:
		await process_frame
	var wall := Vector2i(145, 26)
	var field: GridwaveField = demo.swarm.field
	var worked: bool = demo.swarm.arrivals > 100 and demo.crowd.errands > 10 and not field.has_point(wall)
	worked = worked and field.has_point(demo.pointer) and demo.get_node("Route").points.size() > 2
	print("%d units arrived, and %d errands were run" % [demo.swarm.arrivals, demo.crowd.errands])
	for file in OS.get_cmdline_user_args():
		RenderingServer.force_draw()
		worked = root.get_texture().get_image().save_png(file) == OK and worked
	quit(0 if worked and demo.grid.is_point_solid(wall) else 1)
