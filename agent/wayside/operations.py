"""All that can be asked of the engine. The daemon serves each over HTTP; without one, a command runs it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_type_hints

import msgspec
from msgspec import Meta, Struct

from wayside import reports, settings
from wayside.capture import urls
from wayside.capture.privacy import Keep
from wayside.engine import Engine
from wayside.errors import WaysideError
from wayside.store import pages, status, wishes
from wayside.suggest.candidates import Lane

Function = TypeVar("Function", bound=Callable[..., Any])
Id = Annotated[int, Meta(ge=0, lt=2**31)]


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    arguments: type[Struct] | None

    def __call__(self, engine: Engine, given: Mapping[str, object]) -> Any:
        if not self.arguments:
            return self.function(engine)
        try:
            request = msgspec.convert(given, self.arguments, strict=False)
            msgspec.json.encode(request)  # refuses half a surrogate pair, which could not be stored
        except (msgspec.ValidationError, UnicodeError) as error:
            raise WaysideError(str(error)) from error
        return self.function(engine, request)


OPERATIONS: dict[tuple[str, str], Operation] = {}


def operation(method: str, path: str) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        OPERATIONS[method, path] = Operation(function, get_type_hints(function).get("request"))
        return function

    return register


class OnPage(Struct):
    url: str
    window: str | None = None


@operation("GET", "/api/suggestions")
def suggestions(engine: Engine, request: OnPage) -> dict[str, Any]:
    return engine.suggest(request.url, request.window, time.time())


@operation("GET", "/api/habits")
def habits(engine: Engine) -> reports.Report:
    return reports.habits(engine.knowledge)


@operation("GET", "/api/tasks")
def tasks(engine: Engine) -> reports.Report:
    return reports.tasks(engine.knowledge, engine.timeline.trail)


@operation("GET", "/api/sessions")
def sessions(engine: Engine) -> reports.Report:
    return reports.sessions(engine.knowledge)


@operation("POST", "/api/settle")
def settle(engine: Engine) -> dict[str, Any]:
    engine.settling = True
    return {}


class Opinion(Struct):
    kind: wishes.Kind
    url: str
    lane: Lane | None = None


class Numbered(Struct):
    id: Id


@operation("POST", "/api/feedback")
def give_feedback(engine: Engine, request: Opinion) -> dict[str, int]:
    return {"id": engine.give_feedback(request.kind, request.url, request.lane, time.time())}


@operation("GET", "/api/feedback")
def refusals(engine: Engine) -> list[dict[str, Any]]:
    return [
        {"id": each.id, "kind": each.kind, "url": each.url, "interest": each.interest}
        for each in wishes.feedback(engine.db)
        if each.kind != "opened"
    ]


@operation("DELETE", "/api/feedback/{id}")
def undo_feedback(engine: Engine, request: Numbered) -> dict[str, Any]:
    engine.undo_feedback(request.id)
    return {}


class PrivacyRule(Struct):
    pattern: str
    keep: Keep | None


@operation("GET", "/api/rules")
def privacy_rules(engine: Engine) -> dict[str, Any]:
    return engine.rules.as_json()


@operation("POST", "/api/rules")
def set_privacy_rule(engine: Engine, request: PrivacyRule) -> dict[str, Any]:
    engine.set_privacy_rule(request.pattern, request.keep)
    return privacy_rules(engine)


@operation("GET", "/api/verdict")
def verdict(engine: Engine, request: OnPage) -> dict[str, str]:
    return vars(engine.rules.judge(urls.clean(request.url)))


class Preferences(Struct, forbid_unknown_fields=True):
    nudges: settings.Eagerness | None = None
    record: settings.Recording | None = None


@operation("GET", "/api/settings")
def preferences(engine: Engine) -> Preferences:
    return Preferences(engine.settings.nudges, engine.settings.record)


@operation("POST", "/api/settings")
def set_preferences(engine: Engine, request: Preferences) -> Preferences:
    for name, value in msgspec.structs.asdict(request).items():
        if value:
            engine.change_setting(name, value)
    return preferences(engine)


class Toolbar(Struct):
    pinned: bool


@operation("POST", "/api/toolbar")
def note_toolbar(engine: Engine, request: Toolbar) -> dict[str, Any]:
    status.note(engine.db, "toolbar", "pinned" if request.pinned else None)
    return {}


@operation("GET", "/api/interests")
def interests(engine: Engine) -> dict[str, Any]:
    return engine.library.outline(time.time())


class InterestEdit(Struct, forbid_unknown_fields=True):
    id: Id
    label: str | None = None
    muted: bool | None = None
    private: bool | None = None


@operation("POST", "/api/interests/{id}/edit")
def edit_interest(engine: Engine, request: InterestEdit) -> dict[str, Any]:
    with engine.writing():
        if request.label is not None:
            engine.library.rename(request.id, request.label)
        if request.muted is not None:
            engine.library.mute(request.id, request.muted)
        if request.private is not None:
            engine.library.set_private(request.id, request.private)
    return {}


class Merger(Struct):
    id: Id
    into: Id


@operation("POST", "/api/interests/{id}/merge")
def merge_interest(engine: Engine, request: Merger) -> dict[str, Any]:
    engine.merge_interests(request.id, request.into)
    return {}


class Move(Struct):
    id: Id
    url: str


@operation("POST", "/api/interests/{id}/pages")
def move_page(engine: Engine, request: Move) -> dict[str, Any]:
    page = pages.find(engine.db, urls.clean(request.url))
    if not page:
        raise WaysideError("That page has never been visited.")
    with engine.writing():
        engine.library.move(page.id, request.id)
    return {}


@operation("POST", "/api/interests/rebuild")
def rebuild_interests(engine: Engine) -> dict[str, Any]:
    with engine.writing():
        engine.library.rebuild()
    engine.settling = True
    return {}
