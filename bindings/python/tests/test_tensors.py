"""Tensors of PyTorch, CuPy and JAX, each where it is installed."""

import os
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pytest
from numpy.typing import NDArray
from reference import assert_close, costs_to, random_points, random_weights

import gridwave as gw
from gridwave import _engines, _gpu, _native

# Random goals are often walls.
pytestmark = pytest.mark.filterwarnings("ignore:.*blocked")

SHAPE = (40, 70)
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class Library(NamedTuple):
    upload: Callable[[NDArray[Any]], Any]
    download: Callable[[Any], NDArray[Any]]

    def read(self, result: Any) -> NDArray[Any]:
        """A result, which must be this library's and on the GPU."""
        assert type(result) is type(self.upload(np.ones(1))) and result.__dlpack_device__()[0] == 2
        return self.download(result)


@pytest.fixture(params=["torch", "cupy", "jax.numpy"])
def library(request: pytest.FixtureRequest, gpu: None) -> Library:
    module = pytest.importorskip(request.param)
    if request.param == "torch":
        return Library(lambda array: module.tensor(array, device="cuda"), lambda t: t.cpu().numpy())
    return Library(module.asarray, module.asnumpy if request.param == "cupy" else np.asarray)


@pytest.mark.parametrize(
    "dtype", ["bool", "uint8", "int32", "int64", "float16", "float32", "float64"]
)
def test_a_stack_stays_on_the_gpu(library: Library, dtype: str) -> None:
    maps = random_weights(1, (24, *SHAPE), "floats" if "float" in dtype else "bytes").astype(dtype)
    goals = random_points(2, 24, SHAPE)
    right = np.stack([costs_to(*item) for item in zip(maps, goals, strict=True)])
    strided = library.upload(maps.swapaxes(1, 2).copy()).swapaxes(1, 2)
    for tensor in library.upload(maps), strided:
        assert_close(library.read(gw.fields(tensor, library.upload(goals))), right, maps)
        paths = gw.paths(tensor, (0, 0), goals)
        assert_close(library.read(paths.costs), right[:, 0, 0], maps)
        assert paths.strategy == "tiles" and paths.device != "cpu"
    wrapped = gw.fields(strided, goals, wrap="x")
    assert_close(library.read(wrapped), gw.fields(maps, goals, wrap="x", device="cpu"), maps)


def test_a_map_gives_results_where_its_weights_were(library: Library) -> None:
    weights, goals = random_weights(3, (200, 300)), np.array([(199, 299), (1, 1)])
    right = np.stack([costs_to(weights, goal) for goal in goals])
    grid = gw.Map(library.upload(weights))
    assert library.read(grid.path((0, 0), (1, 0)).cells).tolist() == [[0, 0], [1, 0]]
    assert_close(library.read(grid.fields(goals)), right, weights)
    assert_close(library.read(grid.fields(goals.repeat(9, 0))), right.repeat(9, 0), weights)
    assert_close(library.read(grid.distances((0, 0), goals))[0], right[:, 0, 0], weights)
    field = grid.field(goals)
    assert_close(library.read(field.costs), right.min(0), weights)
    assert library.read(field.nearest)[0, 0] == 1
    assert library.read(field.directions)[1, 1] == gw.NO_DIRECTION
    grid[:2, :2] = library.upload(np.zeros((2, 2), np.uint8))
    assert grid.path((0, 0), (9, 9)).outcome == "start-blocked"


class Pretence(np.lib.mixins.NDArrayOperatorsMixin):
    """A host array that says it is on a GPU. It is its own library, and counts its downloads."""

    device, float32, uint8, downloaded = None, np.float32, np.uint8, 0

    def __init__(self, array: Any) -> None:
        self.array = array
        self.shape, self.dtype = array.shape, array.dtype

    def __getattr__(self, name: str) -> Any:
        return partial(
            self.call, getattr(np, name), *([self] if name in ("min", "reshape") else [])
        )

    def __array_ufunc__(self, ufunc: Any, _: str, *operands: Any, **__: Any) -> Any:
        return self.call(ufunc, *operands)

    @staticmethod
    def call(function: Any, *operands: Any, **keywords: Any) -> Any:
        result = function(*(getattr(own, "array", own) for own in operands), **keywords)
        return Pretence(result) if result.ndim else result

    def __getitem__(self, key: Any) -> Any:
        return Pretence(self.array[key])

    def __array__(self, *_: Any, **__: Any) -> NDArray[Any]:
        Pretence.downloaded += self.array.size
        return np.array(self.array)

    def __array_namespace__(self) -> Any:
        return self

    def __dlpack_device__(self) -> tuple[int, int]:
        return 2, 0

    def __dlpack__(self, **_: Any) -> Any:
        return self.array.__dlpack__()


@pytest.fixture
def pretence(monkeypatch: pytest.MonkeyPatch) -> Library:
    """Has the CPU stand in for the GPU, so that the package's own part is tested everywhere."""
    cpu = _engines.ANYWHERE.engine(0)
    monkeypatch.setattr(_engines, "_engine", lambda *_: cpu)
    monkeypatch.setattr(_gpu, "_CUDA_DEVICE_TYPES", (1, 2))
    monkeypatch.setattr(_native, "STACK_ON_DEVICE", 0)
    monkeypatch.setattr(_native, "STACK_FIELDS_ON_DEVICE", 0)
    return Library(lambda array: Pretence(array.copy()), lambda tensor: tensor.array)


def assert_fields_of_a_tensor_are_whole(library: Library) -> None:
    weights, goals = random_weights(6, SHAPE, "floats").astype(np.float32), [(39, 69), (1, 1)]
    weights[0, 5], weights[9, 9], weights[39, 69], weights[1, 1] = np.nan, 0, 1, 1
    right = gw.Map(weights, device="cpu").field(goals)
    tensor = library.upload(weights)
    grid = gw.Map(tensor)
    tensor *= 0
    first, second = grid.field(goals), grid.field(goals, directions=False)
    assert np.array_equal(library.read(first.costs), right.costs)
    assert np.array_equal(library.read(first.directions), right.directions)
    with pytest.warns(UserWarning, match=r"at \(9, 9\)"):
        grid.field([(1, 1), (9, 9)])
    assert grid._storage is None

    assert np.array_equal(library.read(first.nearest), right.nearest)
    assert np.array_equal(library.read(first.path((30, 30)).cells), right.path((30, 30)).cells)
    assert np.array_equal(pickle.loads(pickle.dumps(grid.field(goals))).costs, right.costs)
    grid[:, 35] = 0
    assert np.array_equal(library.read(second.cells), right.cells)
    assert np.isinf(library.read(grid.field(goals[0]).costs)[:, :36]).all()
    with pytest.raises(ValueError, match="masked_less"):
        gw.Map(library.upload(-weights))


def test_a_maps_field_stays_on_the_gpu(library: Library) -> None:
    assert_fields_of_a_tensor_are_whole(library)


def test_a_maps_field_downloads_only_its_goals_costs(pretence: Library) -> None:
    assert_fields_of_a_tensor_are_whole(pretence)
    Pretence.downloaded = 0
    grid = gw.Map(pretence.upload(np.ones(SHAPE, np.uint8)), moves="four")
    assert pretence.read(grid.field((0, 0)).costs)[9, 9] == 18 and Pretence.downloaded == 1
    assert pretence.read(grid.field((0, 0), wrap="x").costs)[0, -1] == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork()")
def test_weights_come_to_the_host_before_a_fork(pretence: Library) -> None:
    grid = gw.Map(pretence.upload(np.ones(SHAPE, np.uint8)), moves="four")
    if not (child := os.fork()):
        downloaded = Pretence.downloaded
        os._exit(grid.field((0, 0)).costs[9, 9] != 18 or Pretence.downloaded != downloaded)
    assert os.waitpid(child, 0)[1] == 0


def test_rasters_and_masks_may_be_on_the_gpu(library: Library) -> None:
    weights = np.ones((3, 5), np.float32)
    weights[:2, 2], weights[2, 1:4] = np.nan, 0
    tensor = library.upload(weights)
    free: dict[str, Any] = {"moves": "four", "zero": "free"}
    assert np.isinf(library.read(gw.fields(tensor[None], (0, 0)))[0, 0, 4])
    assert library.read(gw.fields(tensor[None], (0, 0), **free))[0, 0, 4] == pytest.approx(5)
    with pytest.warns(UserWarning, match=r"at \(0, 2\)"):
        gw.fields(tensor[None], (0, 2))
    assert library.read(gw.fields(tensor[None], (0, 2), move_start=True))[0, 0, 1] == 0
    grid = gw.Map(tensor, **free)
    assert library.read(grid.field(tensor == 0).cell_costs).max() == pytest.approx(2)
    assert library.read(grid.reachable((0, 0), [(0, 2), (0, 4)])).tolist() == [False, True]
    paths = grid.paths((2, 0), [(2, 2)])
    assert library.read(paths.next).tolist() == [[2, 1]] and len(library.read(paths.cells)) == 3
    assert pickle.loads(pickle.dumps(paths)).next.tolist() == [[2, 1]]


def test_bad_tensors_name_their_cause(library: Library) -> None:
    maps = np.ones((5, 8, 9), np.float32)
    with pytest.raises(ValueError, match="on GPU 0, but the work is for the CPU"):
        gw.fields(library.upload(maps), (0, 0), device="cpu")
    with pytest.raises((TypeError, ValueError), match=r"float32|read-only"):
        gw.fields(maps, (0, 0), out=library.upload(maps.astype(np.int32)))
    maps[3, 1, 2] = -1
    with pytest.raises(ValueError, match=r"map 3.*\(1, 2\) is -1.*masked_less"):
        gw.fields(library.upload(maps), (0, 0))


def test_torch_work_is_ordered_on_its_stream(gpu: None) -> None:
    torch = pytest.importorskip("torch")
    maps = torch.zeros((64, 32, 32), device="cuda")
    out = torch.empty_like(maps)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        maps += 2
        out.fill_(-1)
        assert gw.fields(maps, (0, 0), out=out, moves="four") is out
        assert (out[:, 31, 31] == 124).all()


def test_cupy_work_is_ordered_on_its_stream(gpu: None) -> None:
    cupy = pytest.importorskip("cupy")
    late = "long long end = clock64() + 200000000; while (clock64() < end) {} weight = 2"
    fill_late = cupy.ElementwiseKernel("", "float32 weight", late)
    maps = cupy.zeros((4, 32, 32), cupy.float32)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        fill_late(maps)
        assert (gw.fields(maps, (0, 0), moves="four")[:, 31, 31] == 124).all()


def test_host_weights_fill_a_tensor(device: str) -> None:
    torch = pytest.importorskip("torch")
    weights, goals = random_weights(4, SHAPE), random_points(5, 20, SHAPE)
    where = "cuda" if device == "gpu" else "cpu"
    out = torch.empty((20, *SHAPE), device=where)
    directions = torch.empty(out.shape, dtype=torch.uint8, device=where)
    learnt = torch.tensor(weights, dtype=torch.bfloat16, requires_grad=True)
    grid = gw.Map(learnt)
    grid.fields(torch.tensor(goals), out=out, directions=directions)
    assert_close(out.cpu(), [costs_to(weights, goal) for goal in goals], weights)
    assert (directions[0].cpu().numpy() == grid.field(goals[0]).directions).all()


def test_a_data_loader_forks_its_workers(device: str) -> None:
    torch = pytest.importorskip("torch")
    grid = gw.Map(np.ones((600, 600), bool), moves="four")
    gw.Map([[1]], device=device)
    grid.field((0, 0))
    loader = torch.utils.data.DataLoader(
        range(4),
        num_workers=2,
        multiprocessing_context="fork",
        collate_fn=lambda rows: float(grid.field((rows[0], 0)).costs[9, 599]),
    )
    assert list(loader) == [608, 607, 606, 605]
