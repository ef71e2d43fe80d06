## Draws many units, as squares.
extends MultiMeshInstance2D


func make_dots(count: int, side: float) -> void:
	var square := QuadMesh.new()
	square.size = Vector2(side, side)
	multimesh = MultiMesh.new()
	multimesh.mesh = square
	multimesh.instance_count = count


func place_dot(unit: int, at: Vector2) -> void:
	multimesh.set_instance_transform_2d(unit, Transform2D(0, at))
