import json

import pytest

from wayside.discovery import items, opml
from wayside.discovery.items import Item
from wayside.errors import WaysideError

BASE, MARCH = "https://news.example/feed", 1772442000
EXPECTED = [Item("https://news.example/a?b=1&c=2", "Café & rye", "Dark crust", MARCH)]


@pytest.mark.parametrize(
    "body",
    [
        b"""<?xml version="1.0" encoding="iso-8859-1"?><rss version="2.0"><channel><title>News</title><item>
        <title>Caf\xe9 &amp; rye</title><link>/a?b=1&amp;c=2</link>
        <description>&lt;p>Dark crust&lt;/p></description>
        <pubDate>Mon, 02 Mar 2026 10:00:00 +0100</pubDate></item></channel></rss>""",
        b"""<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>
        <entry><title type="html">Caf&amp;eacute;
        &amp;amp; &lt;b>rye&lt;/b></title><link href="a?b=1&amp;c=2"/><summary>Dark crust</summary>
        <updated>2026-03-02T09:00:00Z</updated></entry></feed>""",
        b"\xef\xbb\xbf"
        + json.dumps(
            {
                "title": "News",
                "items": [
                    {
                        "url": "/a?b=1&c=2",
                        "title": "Café & rye",
                        "content_html": "<p>Dark crust</p>",
                        "date_published": "2026-03-02T09:00:00Z",
                    }
                ],
            }
        ).encode(),
    ],
    ids=["rss", "atom", "json"],
)
def test_each_format_gives_links_titles_and_dates(body):
    assert items.read(body, BASE) == items.Channel("News", EXPECTED)


def test_what_is_no_feed_is_named_so_and_no_file_is_opened(tmp_path):
    (file := tmp_path / "feed.xml").write_text(
        '<rss version="2.0"><channel><title>Mine</title></channel></rss>'
    )
    for body in (b"<html><p>Hello", b'{"a": 1}', b"", bytes(file)):
        with pytest.raises(WaysideError, match="feed"):
            items.read(body, BASE)


def test_opml_goes_out_and_comes_in():
    feeds = {"https://a.example/rss?x=1&token=abc": 'Tom & "Jerry" <b>', "https://b.example/": "Двое"}
    assert opml.read(opml.write(feeds)) == (feeds, 0)
    sloppy = """\ufeff<opml><body><outline text="Folder"><outline text="A" xmlurl="feed://a.example/?x=1&y=2"/>
        </outline><outline xmlUrl="file:///x"/></body></opml>"""
    assert opml.read(sloppy) == ({"https://a.example/?x=1&y=2": "A"}, 1)
    with pytest.raises(WaysideError, match="not an OPML"):
        opml.read("<rss/>")
