"""The demo's site. Opening a page is a visit, and the page shows what the side panel would."""

import asyncio
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import Any

from aiohttp import web

from wayside import reports
from wayside.demo import reader
from wayside.engine import Engine
from wayside.install import extension
from wayside.server import guards
from wayside.suggest import LANE_TITLES

STYLE = """
body { display: grid; grid-template-columns: 1fr 350px; min-height: 100vh; font-size: 14px }
main { justify-self: center; max-width: 660px; padding: 40px 28px; font-size: 16px }
main h2 { margin-top: 28px; font-size: 14px }
main p, main li { margin-top: 10px }
main a { color: var(--accent) }
main ul ul { margin-left: 22px }
aside { padding: 18px 8px; border-left: 1px solid var(--line); background: var(--raised) }
aside > h2, aside > p { margin: 14px 10px 4px }
@media (width < 760px) { body { display: block } }
"""
SHOWN = 3


def serve(engine: Engine, announce: Callable[[str], object]) -> None:
    engine.receive(reader.history(time.time()), imported=True)
    engine.settling = True
    engine.catch_up()

    async def front(_: web.Request) -> web.Response:
        return _page("The Wayside demo", _profile(engine), "<p>Open a page to see suggestions here.</p>")

    async def page(request: web.Request) -> web.Response:
        if not (known := reader.PAGES.get(address := request.match_info["address"])):
            raise web.HTTPNotFound
        visit = reader.visit(address, now := time.time())
        engine.receive([visit])
        engine.catch_up()
        links = "".join(f"<li>{_link(link['url'], escape(link['text']))}</li>" for link in visit["links"])
        body = f"<p>{escape(visit['text'])}</p><h2>Read on</h2><ul>{links}</ul>"
        body += f"<p><a href={guards.PAGES}>Back to the profile</a></p>"
        return _page(str(known["title"]), body, _panel(engine.suggest(visit["url"], None, now)))

    async def style(_: web.Request) -> web.Response:
        theme = (extension.SOURCE / "ui/theme.css").read_text("utf-8")
        return web.Response(text=theme + STYLE, content_type="text/css")

    async def run() -> None:
        app = web.Application(middlewares=[guards.errors])
        # Under this path, an extension that is installed does not record the made-up pages.
        app.add_routes(
            [
                web.get(guards.PAGES, front),
                web.get("/style.css", style),
                web.get(guards.PAGES + "{address:.+}", page),
            ]
        )
        await (runner := web.AppRunner(app, access_log=None)).setup()
        await web.SockSite(runner, listener := socket.create_server(("127.0.0.1", 0))).start()
        announce(f"http://127.0.0.1:{listener.getsockname()[1]}{guards.PAGES}")
        await asyncio.Event().wait()

    with suppress(KeyboardInterrupt):
        asyncio.run(run())


def _page(title: str, body: str, aside: str) -> web.Response:
    head = f"<!doctype html><html lang=en><title>{escape(title)}</title><link rel=stylesheet href=/style.css>"
    text = f"{head}<main><h1>{escape(title)}</h1>{body}</main><aside aria-label=Wayside>{aside}</aside>"
    return web.Response(text=text, content_type="text/html")


def _link(url: str, markup: str) -> str:
    return f'<a href="{guards.PAGES}{escape(url.removeprefix("https://"))}">{markup}</a>'


def _profile(engine: Engine) -> str:
    def branch(node: dict[str, Any]) -> str:
        titles = (
            _link(url, escape(str(reader.PAGES[url.removeprefix("https://")]["title"])))
            for url in node["pages"]
        )
        children = (f"<strong>{escape(child['label'])}</strong>{branch(child)}" for child in node["children"])
        return "<ul>" + "".join(f"<li>{item}</li>" for item in (*children, *titles)) + "</ul>"

    habits = "".join(f"<li>{escape(habit['sentence'])}</li>" for habit in reports.habits(engine.knowledge))
    return (
        "<p>This is what Wayside learned from ten weeks of a made-up reader. Open any page.</p>"
        f"<h2>Habits</h2><ul>{habits}</ul><h2>Interests</h2>{branch(engine.library.outline(time.time()))}"
    )


def _panel(answer: dict[str, Any]) -> str:
    def item(each: dict[str, Any]) -> str:
        lines = "".join(
            f"<span class={part}>{escape(each[part])}</span>" for part in ("title", "site", "why")
        )
        kind = "suggestion nudged" if each["url"] == answer["nudge"] else "suggestion"
        return f'<li class="{kind}">{_link(each["url"], lines)}</li>'

    parts = [
        f"<p>{name.title()}: {escape(answer[name]['label'])}</p>"
        for name in ("interest", "task")
        if answer[name]
    ]
    for lane, title in LANE_TITLES.items():
        waiting = f"<p class=muted>{escape(answer['waiting'].get(lane, ''))}</p>"
        parts += [
            f"<h2>{title}</h2>",
            f"<ul>{''.join(map(item, answer[lane][:SHOWN]))}</ul>" if answer[lane] else waiting,
        ]
    return "".join(parts)
