## Clicks beyond the wall in the manual's first script, and waits for the unit to get there.
extends SceneTree


func _initialize() -> void:
	var scene := Node2D.new()
	scene.set_script(load("res://manual.gd"))
	root.add_child(scene)
	await process_frame
	var click := InputEventMouseButton.new()
	click.position = Vector2(500, 20)
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	root.push_input(click, true)
	for frame in 200:
		await process_frame
	print("the unit is at %s" % scene.get("unit"))
	quit(0 if scene.get("unit") == Vector2(496, 16) else 1)
