"""Requests made up from the OpenAPI schema, valid and not. Every answer must be one that the schema describes."""

from copy import deepcopy

import pytest
import schemathesis
from hypothesis import HealthCheck, seed, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from mobiletester.api.app import openapi
from tests.rig.model_server import Entry, ModelServer
from tests.rig.server import ServerProcess, body

pytestmark = pytest.mark.slow


def with_shallow_requests(document):
    """Schemathesis tries every way to nest the kinds of step, in each list of steps, which takes too long.

    So it sends each kind once, with texts inside, as shared steps. A case's steps have the same validation.
    """
    document = deepcopy(document)
    schemas = document["components"]["schemas"]
    any_step = deepcopy(schemas["SharedStepsRequest"]["properties"]["steps"]["items"])

    def with_texts(model):
        keys = {
            key: value | {"items": {"type": "string"}} if value.get("items") == any_step else value
            for key, value in model.get("properties", {}).items()
        }
        return model | {"properties": keys}

    for name in ("CaseRequest", "RunRequest"):
        schemas[name] = with_texts(schemas[name])
    schemas["SharedStepsRequest"]["properties"]["steps"]["items"]["anyOf"] = [
        with_texts(schemas[kind["$ref"].rpartition("/")[2]]) if "$ref" in kind else kind for kind in any_step["anyOf"]
    ]
    return document


ENDLESS = ["/events", "/console/events"]
schema = schemathesis.openapi.from_dict(with_shallow_requests(openapi())).exclude(path=ENDLESS)


def no_server_error_but_a_missing_device(context, response, case):
    """A made-up case may be valid and name an app that no device has. `/run-test` answers that with a 500."""
    if not (case.path == "/run-test" and response.headers.get("x-error-code") == ["no_device"]):
        not_a_server_error(context, response, case)


CHECKS = [
    no_server_error_but_a_missing_device,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    # Whichever executor a request names, it is this one that gets asked.
    with (
        ModelServer(lambda _: Entry(status=400)) as model,
        ServerProcess(tmp_path_factory.mktemp("fuzzed"), config=model.settings()) as server,
    ):
        yield server


@pytest.fixture(scope="module")
def known(server):
    """Made-up ids name nothing, so the routes also get one that does."""
    client = server.client
    case = client.post("/cases", json=body()).json()["id"]
    suite = client.post("/suites", json={}).json()["id"]
    run = client.post("/run-test?format=json", json=body()).json()["id"]
    shared = client.post("/shared-steps", json={"name": "start", "steps": ["Tap Login"]}).json()["id"]
    client.post("/cases", json=body({"use": "start"}))
    device = client.get("/devices").json()["devices"][0]["id"]
    request = {"packageName": body()["packageName"], "device": device}
    exploration = client.post("/explorations", json=request).json()["id"]
    client.post(f"/explorations/{exploration}/stop")
    ids = {"cases": case, "suites": suite, "runs": run, "shared-steps": shared, "devices": device}
    return ids | {"explorations": exploration, "sessions": client.post("/sessions").json()["id"]}


@schema.parametrize()
@seed(1)
@settings(max_examples=10, deadline=None, database=None, suppress_health_check=list(HealthCheck))
def test_no_answer_is_undocumented(case, server, known):
    # A made-up id may spell another route, such as /cases/export, which has its own answers.
    if case.formatted_path == case.path or case.formatted_path not in schema.raw_schema["paths"]:
        case.call_and_validate(base_url=server.url, checks=CHECKS)
    if "id" in case.path_parameters and (id := known.get(case.path.split("/")[1])):
        case.path_parameters["id"] = id
        case.call_and_validate(base_url=server.url, checks=CHECKS)
