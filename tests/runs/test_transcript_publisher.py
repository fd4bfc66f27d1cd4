from mobiletester.cases.secrets import Secrets
from mobiletester.runs.console.publisher import TranscriptPublisher


async def test_a_password_that_is_found_during_a_save_is_erased_by_the_next():
    erased = []

    class Store:
        async def save(self, body, *, erase):
            if not erased:
                publisher.redact(Secrets())
            erased.append(erase)

    publisher = TranscriptPublisher(Store())
    for _ in range(3):
        await publisher.save()
    assert erased == [False, True, False]
