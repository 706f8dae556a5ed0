import asyncio
import threading
from functools import partial

from counterfoil.platform.store.periodic import Periodic
from counterfoil.platform.store.worker import _repeat

CALLS = 50


def test_a_task_that_fails_is_repeated_on_reused_threads_while_another_blocks():
    threads, enough = [], threading.Event()

    def fail(cause):
        threads.append(threading.current_thread())
        if len(threads) == CALLS:
            enough.set()
        raise RuntimeError(cause)

    async def repeat_both():
        periodic = Periodic(partial(enough.wait, 30)), Periodic(partial(fail, "away"), seconds=0)
        tasks = [asyncio.create_task(_repeat(each)) for each in periodic]
        was_enough = await asyncio.to_thread(enough.wait, 20)
        for task in tasks:
            task.cancel()
        return was_enough

    assert asyncio.run(repeat_both())
    assert len(set(threads)) < CALLS / 2
