"""Long calls, made so that Ctrl-C ends them. Python sees signals only between statements."""

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from . import _native as native
from ._engines import Handle
from ._errors import check
from ._native import library

# Work of fewer cells than this is over in a moment.
LONG_WORK = 1 << 23


def is_long(work: int) -> bool:
    """Whether to make the call in a way that can be interrupted."""
    return work >= LONG_WORK and threading.current_thread() is threading.main_thread()


def run_job(submit: Callable[[object], int]) -> Handle:
    """Submits a job and waits for its end. An interruption cancels it."""
    job = Handle(library.gw_job_free)
    check(submit(ctypes.byref(job.pointer)))
    try:
        began = time.monotonic()
        while not library.gw_job_poll(job.pointer):
            time.sleep(min((time.monotonic() - began) / 50, 0.01))
    except BaseException:
        library.gw_job_cancel(job.pointer)
        raise
    check(library.gw_job_wait(job.pointer))
    return job


def run_stack(stack: native.Stack, work: int, call: Callable[[], int]) -> None:
    """Makes a call on a stack. `call` must hold all the arrays that it uses."""
    if not is_long(work):
        check(call())
        return
    cancel = ctypes.c_bool(False)
    outcome: Future[None] = Future()

    def run() -> None:
        stack.cancel = ctypes.addressof(cancel)
        try:
            check(call())
        except BaseException as error:  # noqa: BLE001 (the waiting thread raises it)
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    thread = threading.Thread(target=run, name="gridwave")
    try:
        thread.start()
        # On Windows, only a wait with a time limit lets signals in.
        while thread.is_alive():
            thread.join(0.05)
    except BaseException:
        cancel.value = True
        if thread.ident is not None:
            outcome.exception()  # The caller's arrays must not be written after we return.
        raise
    outcome.result()
