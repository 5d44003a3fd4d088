"""The title, main text and links of an HTML document."""

from dataclasses import dataclass
from urllib.parse import urljoin

import trafilatura

from wayside.capture.visit import Link


@dataclass(frozen=True)
class Content:
    title: str
    text: str
    links: tuple[Link, ...]


def extract(html: str, url: str) -> Content:
    document = trafilatura.load_html(html)
    if document is None:
        return Content("", "", ())
    title = " ".join((document.findtext(".//title") or "").split())
    for field in document.xpath("//input|//textarea|//select|//*[@contenteditable!='false']|//nav"):
        field.drop_tree()
    links = tuple(
        Link(urljoin(url, a.get("href")), " ".join(a.text_content().split()))
        for a in document.xpath("//a[@href]")
    )
    return Content(title, trafilatura.extract(document, fast=True) or "", links)
