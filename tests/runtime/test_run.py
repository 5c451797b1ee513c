import signal
import threading

import pytest

from dagsmith.runtime.bits import is_raised
from dagsmith.runtime.compile import kernel
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.run import Run


@kernel
def spin(stop_flag):
    while not is_raised(stop_flag):
        pass


def spin_forever(run):
    while True:
        run.map(lambda _: spin(run.stop_flag), range(4))


@pytest.mark.parametrize("threads", [1, 3])
def test_results_keep_the_order_of_the_items(threads):
    assert Run(threads=threads).map(lambda item: item * item, range(500)) == [
        item * item for item in range(500)
    ]


def test_a_time_limit_stops_kernels_on_every_thread():
    run = Run(time_limit=0.05, threads=2)
    run.supervise(lambda: spin_forever(run))
    assert run.status == "time_limit"


def test_ctrl_c_stops_the_work_and_is_not_raised():
    run = Run(threads=2)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    run.supervise(lambda: spin_forever(run))
    assert run.status == "interrupted"


def test_a_failure_in_the_work_or_the_tick_reaches_the_caller():
    run = Run(threads=2)
    with pytest.raises(ZeroDivisionError):
        run.supervise(lambda: run.map(lambda item: 1 / item, [1, 0, 2]))
    run = Run(threads=2)
    with pytest.raises(ZeroDivisionError):
        run.supervise(lambda: spin_forever(run), lambda: 1 / 0)


@pytest.mark.parametrize("options", [{"time_limit": 0}, {"time_limit": "1"}, {"threads": 0}])
def test_senseless_limits_are_refused(options):
    with pytest.raises(InputError):
        Run(**options)
