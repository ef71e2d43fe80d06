## What every suite shares. A suite's tests are its methods whose names start with "test_".
extends RefCounted


## Keeps the errors and warnings that Godot prints, so that a test can ask for them.
class Log:
	extends Logger

	var messages: Array[String] = []
	var lock := Mutex.new()

	func _log_error(
		_function: String, _file: String, _line: int, code: String, rationale: String,
		_notify: bool, _type: int, _backtraces: Array[ScriptBacktrace]
	) -> void:
		lock.lock()
		messages.append(code + " " + rationale)
		lock.unlock()


var tree: SceneTree
var errors: Log
var random := RandomNumberGenerator.new()
var checks := 0
var failures: Array[String] = []


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		failures.append(what)


func equal(got: Variant, wanted: Variant, what: String = "") -> void:
	var comparable: bool = wanted == null or typeof(got) == typeof(wanted)
	check(comparable and got == wanted, "%s: %s, not %s" % [what, got, wanted])


func near(got: float, wanted: float, what: String = "", share: float = 1e-5) -> void:
	var close := got == wanted or (is_finite(wanted) and absf(got - wanted) <= share * wanted)
	check(close, "%s: %s, not %s" % [what, got, wanted])


## Checks that Godot has printed one error since the last, and that it has these words.
func reported(words: String) -> void:
	var said := errors.messages
	check(said.size() == 1 and words in said[0], "wanted the error '%s', got %s" % [words, said])
	said.clear()


func open_grid(width: int, height: int) -> GridwaveGrid2D:
	var grid := GridwaveGrid2D.new()
	grid.region = Rect2i(0, 0, width, height)
	grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.update()
	return grid


func with(name: String, value: Variant) -> GridwaveOptions:
	var options := GridwaveOptions.new()
	options.set(name, value)
	return options


func any_id(region: Rect2i) -> Vector2i:
	return Vector2i(
		random.randi_range(region.position.x, region.end.x - 1),
		random.randi_range(region.position.y, region.end.y - 1)
	)


func ids_in(region: Rect2i) -> Array[Vector2i]:
	var ids: Array[Vector2i] = []
	for y in range(region.position.y, region.end.y):
		for x in range(region.position.x, region.end.x):
			ids.append(Vector2i(x, y))
	return ids
