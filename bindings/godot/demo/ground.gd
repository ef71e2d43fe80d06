## The tile map. A game would paint it in the editor: this one is made from noise, with its TileSet.
extends TileMapLayer

enum Tile { GRASS, SCRUB, MARSH, WATER, WALL }

const SIZE := Vector2i(160, 86)
const TILE_SIDE := 8
const COLOURS: Array[Color] = [
	Color("5d8a4e"), Color("4a7343"), Color("3c5f4c"), Color("28496e"), Color("d8d2c2")
]
const COSTS: Array[float] = [1, 2, 4, 1, 1]


func _ready() -> void:
	tile_set = make_tile_set()
	var noise := FastNoiseLite.new()
	noise.frequency = 0.045
	for y in SIZE.y:
		for x in SIZE.x:
			var wetness := noise.get_noise_2d(x, y)
			paint(Vector2i(x, y), [-0.05, 0.12, 0.24].bsearch(wetness) as Tile)
	for x: int in [40, 80, 120]:
		for y in SIZE.y:
			if (y + x / 2) % 34 > 3:
				paint(Vector2i(x, y), Tile.WALL)


func paint(id: Vector2i, tile: Tile) -> void:
	set_cell(id, 0, Vector2i(tile, 0))


func make_tile_set() -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(TILE_SIDE, TILE_SIDE)
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "solid")
	tiles.set_custom_data_layer_type(0, TYPE_BOOL)
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(1, "cost")
	tiles.set_custom_data_layer_type(1, TYPE_FLOAT)

	var image := Image.create(TILE_SIDE * Tile.size(), TILE_SIDE, false, Image.FORMAT_RGB8)
	for tile in Tile.size():
		image.fill_rect(Rect2i(Vector2i(tile * TILE_SIDE, 0), tiles.tile_size), COLOURS[tile])
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas, 0)
	for tile in Tile.size():
		atlas.create_tile(Vector2i(tile, 0))
		var data := atlas.get_tile_data(Vector2i(tile, 0), 0)
		data.set_custom_data("solid", tile >= Tile.WATER)
		data.set_custom_data("cost", COSTS[tile])
	return tiles
