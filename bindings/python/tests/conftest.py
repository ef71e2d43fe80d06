"""Tests that take `device` run on the CPU and the GPU. GRIDWAVE_REQUIRE_GPU=1 forbids skipping."""

import os
from functools import cache

import pytest

import gridwave as gw


@cache
def _why_no_gpu() -> str | None:
    try:
        gw.Map([[1]], device="gpu")
    except gw.DeviceError as error:
        if os.environ.get("GRIDWAVE_REQUIRE_GPU"):
            raise
        return str(error)
    return None


@pytest.fixture
def gpu() -> None:
    if reason := _why_no_gpu():
        pytest.skip(reason)


@pytest.fixture(params=["cpu", "gpu"])
def device(request: pytest.FixtureRequest) -> str:
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return str(request.param)
