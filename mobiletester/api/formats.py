"""Runs in the format that a request names."""

import asyncio
from typing import Any, Literal

from litestar import MediaType, Response

from mobiletester.reports.html import render_html
from mobiletester.reports.junit import render_junit
from mobiletester.reports.run import Run, Suite
from mobiletester.runs.service import Runs

ReportFormat = Literal["json", "junit", "html"]

JUNIT = "application/xml"
JPEG = "image/jpeg"
REPORTS = {JUNIT: str, "text/html": str}


async def report(subject: Run | Suite, kind: ReportFormat, runs: Runs) -> Response[Any]:
    suite = subject if isinstance(subject, Suite) else Suite(id=subject.id, runs=(subject,))
    # A long suite takes a while to write out, and a stop must not wait behind it.
    if kind == "junit":
        return Response(await asyncio.to_thread(render_junit, suite.runs), media_type=JUNIT)
    if kind == "html":
        pictures = await runs.pictures(suite.runs)
        return Response(await asyncio.to_thread(render_html, suite, pictures), media_type=MediaType.HTML)
    return Response(subject.model_dump_json().encode(), media_type=MediaType.JSON)
