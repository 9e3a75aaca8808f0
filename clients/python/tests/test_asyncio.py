"""What differs on an event loop. The rest is the code that the other tests run."""

import asyncio
from contextlib import aclosing

import pytest
from grpc import StatusCode

import asktell


@pytest.fixture
def run(server, create):
    """Runs a coroutine function on a new study."""

    def run(scenario, address=server.address, **settings):
        async def main():
            async with asktell.aio.connect(address) as client:
                await asyncio.wait_for(scenario(await client.study(study.name)), 60)

        study = create(**settings)
        asyncio.run(main())
        return sorted(trial.state for trial in study.trials())

    return run


def test_both_clients_have_the_same_methods():
    def methods(kind):
        return {name for name in dir(kind) if not name.startswith("_")}

    assert methods(asktell.Study) == methods(asktell.AsyncStudy)
    assert methods(asktell.Client) == methods(asktell.AsyncClient)


def test_concurrent_rounds_survive_lost_replies(run, relay):
    relay.faults = {"Ask": [StatusCode.UNAVAILABLE] * 3}

    async def one_round(study):
        await study.tell(await study.ask(), 1)

    async def scenario(study):
        await asyncio.gather(*(one_round(study) for _ in range(5)))
        with pytest.raises(asktell.NotFound):
            await study.trial(6)

    assert run(scenario, relay.address) == ["completed"] * 5


def test_watch_follows_changes_as_they_happen(run):
    async def scenario(study):
        async with aclosing(study.watch()) as changes:
            change, trial = await asyncio.gather(anext(changes), study.ask())
            assert change.trial.parameters == trial.parameters
            await study.tell(trial, 2)
            assert (await anext(changes)).trial.metrics == {"y": 2}

    run(scenario)


def test_a_block_renews_its_lease_and_abandons_when_cancelled(run):
    async def hold(study):
        async with await study.ask() as trial:
            while ((await study.trial(trial)).expires_at - trial.expires_at).total_seconds() < 0.5:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            asyncio.current_task().cancel()
            await asyncio.sleep(60)

    async def scenario(study):
        await asyncio.wait([asyncio.create_task(hold(study))])

    assert run(scenario, lease=1) == ["abandoned"]


def test_optimize_takes_both_kinds_of_function(run):
    async def scenario(study):
        started, all_started = [], asyncio.Event()

        async def function(x):
            started.append(x)
            if len(started) == 3:
                all_started.set()
            await all_started.wait()
            return x

        await study.optimize(function, trials=5, parallel=3)
        await study.optimize(lambda x: x, trials=2)
        await study.optimize(Instrument(), trials=1)

    class Instrument:
        async def __call__(self, x):
            return x

    assert run(scenario) == ["completed"] * 8


def test_cancelling_optimize_hands_its_trials_back(run):
    async def scenario(study):
        async def function(x):
            if x == (await study.trial(1)).parameters["x"]:
                optimizing.cancel()
            await asyncio.sleep(60)

        optimizing = asyncio.create_task(study.optimize(function, parallel=2))
        await asyncio.wait([optimizing])

    assert run(scenario) == ["abandoned"] * 2


def test_the_blocking_client_works_inside_a_loop_as_in_a_notebook(study):
    async def cell():
        study.optimize(lambda x: x, trials=2, parallel=2)
        with pytest.raises(TypeError, match="need `with`"):
            async with study.ask():
                pass
        with pytest.raises(TypeError, match=r"asktell\.aio"):
            study.optimize(cell)

    asyncio.run(cell())
    assert study.info().counts.completed == 2
