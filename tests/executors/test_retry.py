from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from executors.failure import Cause, Failure
from executors.retry import with_retries


class Provider:
    """Fails as told, on a clock that moves only while it works or the caller sleeps."""

    def __init__(self, *failures, seconds_a_call=0):
        self.failures, self.seconds_a_call = list(failures), seconds_a_call
        self.now, self.pauses = 0, []

    async def send(self):
        self.now += self.seconds_a_call
        if self.failures:
            raise self.failures.pop(0)
        return "answer"

    async def sleep(self, seconds):
        self.pauses.append(seconds)
        self.now += seconds

    async def call(self):
        return await with_retries(self.send, retry_for=60, clock=lambda: self.now, sleep=self.sleep)


async def test_pauses_double():
    provider = Provider(*[Failure(Cause.BUSY)] * 5)
    assert await provider.call() == "answer"
    assert all(least <= pause <= least * 1.25 for pause, least in zip(provider.pauses, [0.5, 1, 2, 4, 8], strict=True))


async def test_retry_after_is_honoured_until_it_would_pass_the_deadline():
    provider = Provider(*[Failure(Cause.BUSY, retry_after=25)] * 5)
    with pytest.raises(Failure):
        await provider.call()
    assert provider.pauses == [25, 25]


async def test_a_time_out_longer_than_the_deadline_still_gets_one_more_try():
    provider = Provider(*[Failure(Cause.TIMEOUT)] * 5, seconds_a_call=600)
    with pytest.raises(Failure):
        await provider.call()
    assert len(provider.pauses) == 1


async def test_an_address_with_nothing_behind_it_is_reported_within_seconds():
    provider = Provider(*[Failure(Cause.UNREACHABLE)] * 9)
    with pytest.raises(Failure):
        await provider.call()
    assert 0 < provider.now < 2


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"retry-after": "1.5"}, "", 1.5),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, "", 0),
        ({"retry-after": "soon"}, "", None),
        ({"retry-after": "nan"}, "", None),
        ({}, {"error": {"details": [{"retryDelay": "17s"}]}}, 17),
    ],
)
def test_the_wait_that_a_provider_asks_for_is_read_in_each_of_its_forms(headers, body, seconds):
    assert Failure.from_response(429, body, headers).retry_after == seconds


def test_retry_after_may_be_a_date():
    tomorrow = format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)
    assert Failure.from_response(429, "", {"retry-after": tomorrow}).retry_after == pytest.approx(86400, abs=600)
