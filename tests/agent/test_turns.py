import asyncio

from mobiletester.agent.turns import take_turn


async def test_other_work_runs_between_any_two_turns_and_the_runs_keep_their_order():
    order = []

    async def run(number):
        await take_turn()
        order.append(number)
        asyncio.get_running_loop().call_soon(order.append, "request")

    await asyncio.gather(*map(run, range(4)))
    assert order == [0, "request", 1, "request", 2, "request", 3, "request"]


async def test_a_stopped_run_holds_up_no_other():
    runs = [asyncio.create_task(take_turn()) for _ in range(6)]
    await asyncio.sleep(0)
    runs[3].cancel()
    await asyncio.sleep(0)
    runs[1].cancel()  # Its turn has come, and it has not gone on yet.
    async with asyncio.timeout(60):
        await asyncio.wait(runs)
    assert [run.cancelled() for run in runs] == [False, True, False, True, False, False]


def test_each_event_loop_has_turns_of_its_own():
    async def runs():
        return await asyncio.gather(take_turn(), take_turn(), take_turn())

    with asyncio.Runner() as first, asyncio.Runner() as second:
        assert [len(runner.run(runs())) for runner in (first, second, first)] == [3, 3, 3]
