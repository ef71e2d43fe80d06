## Jobs, their signals, and threads.
extends "suite.gd"

const HOME := Vector2i(0, 0)
const FAR := Vector2i(63, 0)


func test_each_kind_ends_in_a_signal() -> void:
	var grid := open_grid(64, 64)
	var path: GridwavePath = await grid.find_path_async(HOME, FAR).completed
	near(path.cost, 63)
	path = await grid.find_path_to_any_async(HOME, [FAR, Vector2i(0, 5)]).completed
	equal([path.cost, path.goal_index], [5.0, 1])
	var batch: GridwaveBatch = await grid.find_paths_async([HOME], [FAR]).completed
	near(batch.get_cost(0), 63)
	var field: GridwaveField = await grid.build_flow_field_async([FAR]).completed
	near(field.get_cost(HOME), 63)
	field = await grid.build_range_async(HOME, 1).completed
	equal(field.get_ids().size(), 3)
	var job := grid.prepare_async()
	equal(await job.completed, null)
	equal([job.is_done(), job.get_progress()], [true, 1.0])


func test_a_job_sees_the_grid_as_it_was() -> void:
	var grid := open_grid(64, 64)
	var job := grid.find_path_async(HOME, FAR)
	grid.fill_solid_region(Rect2i(9, 0, 1, 64))
	equal(grid.find_path(HOME, FAR).cost, INF)
	grid.offset = Vector2(100, 100)
	grid.update()
	var path: GridwavePath = job.wait_to_finish()
	equal([path.cost, path.get_point_path()[0]], [63.0, Vector2.ZERO])
	equal(await job.completed, path)


func test_freeing_a_grid_leaves_its_jobs_running() -> void:
	var grid := open_grid(256, 256)
	var costs: Array[float] = []
	var last: WeakRef
	for i in 40:
		var job := grid.build_flow_field_async([Vector2i(i, 0)])
		job.completed.connect(func(field: GridwaveField) -> void: costs.append(field.get_cost(HOME)))
		last = weakref(job)
	grid = null
	while costs.size() < 40:
		await tree.process_frame
	costs.sort()
	equal(costs, range(40).map(func(i: int) -> float: return i))
	await tree.process_frame
	equal(last.get_ref(), null, "a job that has sent its signal is freed")


func test_a_job_with_no_result_still_signals() -> void:
	var grid := open_grid(1024, 1024)
	var jobs: Array[GridwaveJob] = []
	for i in 4 * OS.get_processor_count() + 50:
		jobs.append(grid.build_flow_field_async([HOME]))
	jobs.reverse()
	for job in jobs:
		job.cancel()
	equal(await jobs[0].completed, null)
	equal(await grid.find_path_async(HOME, Vector2i(-1, 0)).completed, null)
	reported("out of bounds")


func test_threads_share_a_grid() -> void:
	var grid := open_grid(64, 64)
	grid.fill_solid_region(Rect2i(9, 1, 1, 63))
	var threads: Array[Thread] = []
	for i in 4:
		threads.append(Thread.new())
		threads[i].start(count_cells.bind(grid))
	for thread in threads:
		equal(thread.wait_to_finish(), 100 * 2 * 64)


func count_cells(grid: GridwaveGrid2D) -> int:
	var cells := 0
	for i in 100:
		cells += grid.get_point_path(HOME, FAR).size()
		cells += grid.find_path_async(HOME, FAR).wait_to_finish().get_id_path().size()
	return cells
