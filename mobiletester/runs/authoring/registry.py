"""The authoring sessions that a lab holds for its clients."""

import asyncio
from secrets import token_hex

from mobiletester.runs.authoring.session import AuthoringSession
from mobiletester.runs.errors import ConflictError, NotFoundError
from mobiletester.runs.session_factory import SessionFactory

MAX_SESSIONS = 100


class AuthoringSessions:
    def __init__(self, sessions: SessionFactory, idle_timeout: float) -> None:
        self._sessions, self._idle_timeout = sessions, idle_timeout
        self._by_id: dict[str, AuthoringSession] = {}

    def create(self) -> str:
        """A new session, with no device yet. At the limit, the one that has been without a device longest ends."""
        if len(self._by_id) >= MAX_SESSIONS:
            idle = {id: session.used_at for id, session in self._by_id.items() if not session.is_in_use}
            if not idle:
                raise ConflictError(f"The server has {MAX_SESSIONS} sessions in use. Close one.")
            del self._by_id[min(idle, key=idle.__getitem__)]
        self._by_id[id := token_hex(16)] = AuthoringSession(self._sessions, self._idle_timeout)
        return id

    def get(self, id: str) -> AuthoringSession:
        if id not in self._by_id:
            raise NotFoundError("There is no such session. It was closed, or the server restarted. Begin a new one.")
        return self._by_id[id]

    async def remove(self, id: str) -> None:
        session = self.get(id)
        del self._by_id[id]
        await session.release()

    async def close(self) -> None:
        await asyncio.gather(*map(self.remove, list(self._by_id)))
