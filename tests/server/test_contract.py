"""Schemathesis sends every operation valid and invalid requests, made from the OpenAPI document alone."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from server import limits
from server.auth import cookie_name
from tests.album import LISBON, shot

EXAMPLES = int(os.environ.get("MEMEXQA_FUZZ_EXAMPLES", 6))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture
def real(library, photos):
    """Values that name something, so that requests also get past the 404s."""
    shot(photos, colour="red", at=LISBON, people=["Ivo"])
    library.add(photos, quick=True)
    item, conversation = next(library.items()).id, library.start_conversation()
    library.ask("When was I in Lisbon?", conversation=conversation)
    album = library.albums.create("Prints", [item]).id
    in_paths = {"item_id": item, "album_id": album, "conversation_id": conversation, "zoom": 0, "x": 0, "y": 0}
    sent = {"items": [item], "add": [item], "item": item, "like": item, "conversation": conversation}
    return in_paths | sent | {"who": "name:Ivo", "name": "IMG_1.jpg", "size": 400}


def parts(case):
    return case.path_parameters, case.query, case.body


def test_no_request_finds_a_fault_or_a_reply_that_the_document_denies(app, owner, library, real, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WRONG_CODES_PER_MINUTE", 10**6)
    (sandbox := tmp_path / "sandbox").mkdir()
    cookie = owner.get_cookie(cookie_name(library))
    headers = {"Authorization": f"Bearer {cookie.value}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app)
    # What deletes comes late, and signing out comes last.
    operations = sorted(
        (found.ok() for found in schema.get_all_operations()),
        key=lambda one: (one.method == "delete", one.path.endswith("/session")),
    )
    succeeded, faults = set(), {}

    def send(case, use_real):
        for values in parts(case) if use_real else ():
            if isinstance(values, dict):
                values.update((name, real[name]) for name in real.keys() & values.keys())
        if case.path.endswith(("/folders", "/directories")):  # the fuzzer must not wander through this computer
            case.query = case.query or {}
            for values in (case.query, case.body):
                if isinstance(values, dict) and (isinstance(values.get("path"), str | list) or case.method == "GET"):
                    values["path"] = f"{sandbox}/{str(values.get('path', '')).replace('..', '')}"
        case.cookies, case.headers = {}, {}
        reply = case.call(headers=headers)
        try:
            case.validate_response(reply, checks=CHECKS)
        except FailureGroup as found:
            faults.setdefault(case.operation.label, str(found))
        assert reply.status_code != 401
        if reply.status_code < 300:
            succeeded.add(case.operation.label)

    for operation in operations:
        cases = operation.as_strategy()
        if operation.body or operation.query:
            cases |= operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)

        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(cases)
        def fuzz(case):
            send(case, use_real=False)
            if any(isinstance(part, dict) and real.keys() & part for part in parts(case)):
                send(case, use_real=True)

        fuzz()
    assert not faults, "\n".join(faults.values())
    assert len(succeeded) > len(operations) * 2 / 3
