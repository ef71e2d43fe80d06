## Clicks beyond the wall in the manual's first script, and waits for the unit to get there.
## Then runs its other blocks.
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
	var fragments: Node2D = load("res://later_blocks.gd").new()
	root.add_child(fragments)
	var worked: bool = await fragments.play()
	quit(0 if worked and scene.get("unit") == Vector2(496, 16) else 1)
