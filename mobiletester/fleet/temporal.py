"""The connection to Temporal."""

import asyncio
from pathlib import Path

from temporalio.client import Client
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.service import RPCError, TLSConfig

from mobiletester.runs.errors import FleetError
from mobiletester.settings import FleetSettings, SettingsError, TlsSettings

_SECONDS_TO_CONNECT = 20


async def connect(settings: FleetSettings) -> Client:
    if settings.temporal is None:
        raise SettingsError("There is no fleet. Set fleet.temporal to Temporal's address, such as localhost:7233.")
    tls = _tls(settings.tls) if isinstance(settings.tls, TlsSettings) else settings.tls
    try:
        async with asyncio.timeout(_SECONDS_TO_CONNECT):
            client = await Client.connect(
                settings.temporal,
                namespace=settings.namespace,
                api_key=settings.api_key.get_secret_value() if settings.api_key else None,
                tls=tls,
                data_converter=pydantic_data_converter,
            )
            await client.count_workflows("WorkflowId = 'mobiletester'")  # Shows that the namespace is there, and open.
    except (RuntimeError, ValueError, RPCError, TimeoutError) as error:
        raise FleetError(unreachable(settings, error)) from None
    return client


def unreachable(settings: FleetSettings, error: BaseException) -> str:
    return (
        f"Cannot use Temporal at {settings.temporal} ({str(error) or 'no answer'}). "
        "Check that it runs, and fleet.namespace, fleet.tls and fleet.api_key."
    )


def _tls(settings: TlsSettings) -> TLSConfig:
    def read(file: Path | None) -> bytes | None:
        try:
            return file.expanduser().read_bytes() if file else None
        except OSError as error:
            raise SettingsError(f"Cannot read {file}: {error.strerror}. Check fleet.tls.") from None

    return TLSConfig(
        server_root_ca_cert=read(settings.ca),
        client_cert=read(settings.cert),
        client_private_key=read(settings.key),
        domain=settings.server_name,
    )
