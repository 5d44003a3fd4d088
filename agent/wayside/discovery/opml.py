"""Lists of feeds, as feed readers exchange them."""

import re
from collections.abc import Mapping

from wayside.capture import urls
from wayside.discovery.items import MAX_TITLE, plain
from wayside.errors import WaysideError

_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def address(typed: str) -> str:
    """A feed's address is not cleaned: a private feed works only with its token.

    >>> address(" feed://example.org/rss "), address("example.org/atom")
    ('https://example.org/rss', 'https://example.org/atom')
    """
    url = re.sub(r"(?i)^feed:(//)?", "", typed.strip())
    url = url if "://" in url else f"https://{url}"
    urls.clean(url)
    return url


def read(text: str) -> tuple[dict[str, str], int]:
    """The title of each feed by its address, and how many had no usable address."""
    from lxml import etree

    # Feed readers often leave the ampersands of addresses as they are.
    source = _BARE_AMPERSAND.sub("&amp;", text.lstrip("\ufeff \t\r\n")).encode()
    try:
        root = etree.fromstring(
            source, etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
        )
    except etree.XMLSyntaxError as error:
        raise WaysideError(f"That is not an OPML file: {error.msg}.") from error
    if root.tag != "opml":
        raise WaysideError("That is not an OPML file. To follow one feed, add its address.")
    found, skipped = {}, 0
    for outline in root.iter("outline"):
        given = {name.lower(): value for name, value in outline.items()}
        try:
            if "xmlurl" in given:
                found[address(given["xmlurl"])] = plain(given.get("title") or given.get("text"), MAX_TITLE)
        except WaysideError:
            skipped += 1
    return found, skipped


def write(titles: Mapping[str, str]) -> str:
    from lxml import etree

    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "Feeds followed in Wayside"
    body = etree.SubElement(root, "body")
    for url, title in titles.items():
        etree.SubElement(
            body, "outline", type="rss", text=_NOT_XML.sub("", title), xmlUrl=_NOT_XML.sub("", url)
        )
    return str(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True).decode())
