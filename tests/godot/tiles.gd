## Grids from a TileMapLayer, checked against the layer's own positions and neighbours.
extends "suite.gd"

enum { GRASS, MUD, ROCK }


func make_layer(shape: int, layout: int, axis: int) -> TileMapLayer:
	var tiles := TileSet.new()
	tiles.tile_shape = shape as TileSet.TileShape
	tiles.tile_layout = layout as TileSet.TileLayout
	tiles.tile_offset_axis = axis as TileSet.TileOffsetAxis
	tiles.tile_size = Vector2i(32, 20)
	var layers := {"wall": TYPE_BOOL, "cost": TYPE_FLOAT, "kind": TYPE_INT, "note": TYPE_STRING}
	for name: String in layers:
		tiles.add_custom_data_layer()
		tiles.set_custom_data_layer_name(tiles.get_custom_data_layers_count() - 1, name)
		tiles.set_custom_data_layer_type(tiles.get_custom_data_layers_count() - 1, layers[name])
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(48, 16, false, Image.FORMAT_L8))
	tiles.add_source(atlas, 0)
	for tile: int in [GRASS, MUD, ROCK]:
		atlas.create_tile(Vector2i(tile, 0))
	atlas.get_tile_data(Vector2i(MUD, 0), 0).set_custom_data("cost", 2.5)
	atlas.get_tile_data(Vector2i(MUD, 0), 0).set_custom_data("kind", 4)
	atlas.get_tile_data(Vector2i(ROCK, 0), 0).set_custom_data("wall", true)
	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	return layer


func test_every_shape_layout_and_axis() -> void:
	for shape in 4:
		for layout in 6:
			for axis in 2:
				for corner: Vector2i in [Vector2i(-3, -4), Vector2i(-4, -3)]:
					var layer := make_layer(shape, layout, axis)
					compare(layer, Rect2i(corner, Vector2i(9, 8)), str([shape, layout, axis]))
					layer.free()


func compare(layer: TileMapLayer, region: Rect2i, what: String) -> void:
	for id in ids_in(region):
		var tile: int = [GRASS, GRASS, GRASS, MUD, MUD, ROCK, -1][random.randi() % 7]
		if tile >= 0 or id == Vector2i.ZERO:
			layer.set_cell(id, 0, Vector2i(tile if id else GRASS, 0))
	var grid := GridwaveGrid2D.new()
	grid.diagonal_mode = GridwaveGrid2D.DIAGONAL_MODE_NEVER
	equal(grid.load_tile_map_layer(layer, "wall", "cost", &"kind"), OK)
	equal(grid.region, layer.get_used_rect())
	var costs := costs_by_neighbours(layer)
	for id in ids_in(grid.region):
		equal(grid.get_point_position(id), layer.map_to_local(id), what)
		var path := grid.find_path(Vector2i.ZERO, id)
		near(path.cost, costs.get(id, INF), what)
		var ids := path.get_id_path()
		for i in range(1, ids.size()):
			check(ids[i] in layer.get_surrounding_cells(ids[i - 1]), what + ": a step too far")
	equal(grid.build_range(Vector2i.ZERO, 1000).get_ids().size(), costs.size(), what)


func costs_by_neighbours(layer: TileMapLayer) -> Dictionary:
	var costs := {Vector2i.ZERO: 0.0}
	var waiting: Array[Vector2i] = [Vector2i.ZERO]
	while waiting:
		var id: Vector2i = waiting.pop_front()
		for next in layer.get_surrounding_cells(id):
			var tile := layer.get_cell_atlas_coords(next).x
			var cost: float = costs[id] + {GRASS: 1.0, MUD: 2.5}.get(tile, INF)
			if cost < costs.get(next, INF):
				costs[next] = cost
				waiting.append(next)
	return costs


func test_a_tile_set_alone_gives_hexes() -> void:
	var layer := make_layer(TileSet.TILE_SHAPE_HEXAGON, TileSet.TILE_LAYOUT_STACKED, 0)
	var grid := GridwaveGrid2D.new()
	grid.tile_set = layer.tile_set
	grid.region = Rect2i(0, 0, 8, 8)
	grid.update()
	near(grid.find_path(Vector2i(0, 0), Vector2i(2, 4)).cost, 4)
	grid.tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	grid.size = Vector2i(9, 9)
	grid.wrap_mode = GridwaveGrid2D.WRAP_MODE_X
	grid.update()
	equal(grid.find_path(Vector2i(0, 0), Vector2i(2, 4)), null)
	reported("stacked layout")
	layer.free()


func test_reloading_and_bad_layers() -> void:
	var layer := make_layer(0, 0, 0)
	var grid := GridwaveGrid2D.new()
	equal(grid.load_tile_map_layer(layer), ERR_INVALID_DATA)
	reported("no tiles")
	layer.set_cell(Vector2i.ZERO, 0, Vector2i(ROCK, 0))
	grid.load_tile_map_layer(layer, "wall", "cost", "kind")
	for name: String in ["walls", "note"]:
		equal(grid.load_tile_map_layer(layer, name), ERR_INVALID_DATA)
		reported('"%s"' % name)
	check(grid.is_point_solid(Vector2i.ZERO), "a failed load must leave the grid as it was")
	layer.set_cell(Vector2i.ZERO, 0, Vector2i(MUD, 0))
	grid.reload_tile(Vector2i.ZERO)
	equal([grid.is_point_solid(Vector2i.ZERO), grid.get_point_terrain(Vector2i.ZERO)], [false, 4])
	layer.free()
	grid.reload_tile(Vector2i.ZERO)
	reported("freed")
	for wrong: Variant in [layer, null, 3, grid]:
		equal(grid.load_tile_map_layer(wrong), ERR_INVALID_PARAMETER)
		reported("must be a TileMapLayer")
