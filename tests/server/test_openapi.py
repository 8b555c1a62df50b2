import json
import re
from dataclasses import fields
from pathlib import Path

import pytest

from memexqa.replies import Item


@pytest.fixture
def spec(stranger):
    return stranger.get("/api/v1/openapi.json").json


def test_every_route_is_described_with_the_access_it_needs(app, spec, stranger):
    rules = [rule for rule in app.url_map.iter_rules() if re.match(r"/api/v1/(?!openapi|docs)", rule.rule)]
    assert rules
    for rule in rules:
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            operation = spec["paths"][re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule.rule)][method.lower()]
            status = stranger.open(re.sub("<.*?>", "1", rule.rule), method=method).status_code
            assert ("security" in operation) == (status == 401)


def test_every_reference_resolves(spec):
    references = set(re.findall(r'"\$ref": "([^"]+)"', json.dumps(spec)))
    assert references == {f"#/components/schemas/{name}" for name in spec["components"]["schemas"]}


def test_schemas_follow_the_librarys_records(spec):
    assert list(spec["components"]["schemas"]["Item"]["properties"]) == [field.name for field in fields(Item)]


def test_the_reference_page_names_every_route(spec):
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    for path in spec["paths"]:
        assert re.search(rf"/{re.findall('/([a-z]+)', path)[-1]}\b", page), path
