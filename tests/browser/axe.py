"""Accessibility, as axe-core judges it."""

import os
from functools import cache
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


@cache
def _source():
    if not SOURCE.exists():
        (pytest.fail if os.environ.get("WAYSIDE_REQUIRE_BROWSER") else pytest.skip)("axe-core needs `npm ci`")
    return SOURCE.read_text("utf-8")


def serious_findings(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_source()} }}")
    page.evaluate("document.getAnimations().forEach(each => each.finish())")
    found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
    return [
        (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
    ]
