## Runs in the editor, and fails unless its help shows what the add-on says of each class.
@tool
extends EditorPlugin

const WANTED: Dictionary[String, Array] = {
	"GridwaveGrid2D": ["in place of", "allow_partial_path", "on another thread", "no diagonal steps"],
	"GridwaveOptions": ["The side of a square unit"],
	"GridwavePath": ["Only the ends and the turns"],
	"GridwaveBatch": ["Every query's cost"],
	"GridwaveField": ["row by row"],
	"GridwaveGround": ["Tobler"],
	"GridwaveCrowd": ["HOLD_FOREVER", "as near to it as it can"],
	"GridwaveJob": ["at the end of a frame"],
}


func _ready() -> void:
	# The editor reads its cache on another thread, and adds the add-on's pages after that.
	for frame in 10:
		await get_tree().process_frame
	EditorInterface.get_script_editor().goto_help("class_name:Object")
	for frame in 10:
		await get_tree().process_frame
	for name in WANTED:
		EditorInterface.get_script_editor().goto_help("class_name:" + name)
		await get_tree().process_frame
		var page := ""
		for label: RichTextLabel in get_tree().root.find_children("*", "RichTextLabel", true, false):
			if label.get_parent().is_class("EditorHelp") and label.get_parent().name == name:
				page += label.get_parsed_text()
		for words: String in WANTED[name]:
			if words not in page:
				push_error("The help for %s lacks '%s'." % [name, words])
	print("The editor's help has been read.")
	get_tree().quit()
