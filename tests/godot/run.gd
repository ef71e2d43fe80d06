## Runs every suite. An error that no test asked for fails the test that caused it.
extends SceneTree

const Suite := preload("suite.gd")
const SUITES: Array[String] = [
	"drop_in", "step_costs", "features", "steering", "crowds", "tiles", "jobs", "bad_arguments"
]


func _initialize() -> void:
	var errors := Suite.Log.new()
	OS.add_logger(errors)
	var failed := 0
	var checks := 0
	for name in SUITES:
		var script: GDScript = load("res://%s.gd" % name)
		if not script or not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var suite: Suite = script.new()
			suite.tree = self
			suite.errors = errors
			suite.random.seed = 1
			await suite.call(method.name)
			suite.check(errors.messages.is_empty(), "errors: %s" % [errors.messages.slice(0, 3)])
			errors.messages.clear()
			checks += suite.checks
			if suite.failures:
				failed += 1
				print("FAILED %s.%s" % [name, method.name])
				print("\n".join(suite.failures.slice(0, 5)).indent("    "))
	OS.remove_logger(errors)
	print("%d checks, %d tests failed" % [checks, failed])
	quit(1 if failed else 0)
