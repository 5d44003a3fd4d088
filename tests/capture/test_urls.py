import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wayside.capture import urls
from wayside.errors import WaysideError

# The extension's tests read the same file.
CASES = json.loads(Path(__file__).with_name("cases.json").read_bytes())

PIECES = [*"/?&=#;%+.:@!\\ aZ1é", "%2F", "%3D", "%3B", "%20", "%FF", "token", "utm_x", "index.html", "#/"]
PIECES += [
    "watch?v=",
    "abs/2401.01234",
    "search?q=",
    "key=",
    "0123456789abcdef",
    "comments/",
    "dp/B000000000",
]
HOSTS = ["example.org", "www.m.example.org:443", "youtu.be", "m.youtube.com", "arxiv.org", "www.google.com"]
HOSTS += ["old.reddit.com", "twitter.com", "www.amazon.de", "[::1]:80", "BÜCHER.example"]
addresses = st.builds(
    lambda host, rest: f"http://{host}/{''.join(rest)}",
    st.sampled_from(HOSTS),
    st.lists(st.sampled_from(PIECES), max_size=12),
)


@pytest.mark.parametrize(("url", "expected"), CASES["clean"])
def test_cleaning_removes_secrets_and_tracking_and_nothing_else(url, expected):
    assert urls.clean(url) == expected


@pytest.mark.parametrize("url", [*CASES["refused"], "https://example.org/\ud800"], ids=ascii)
def test_what_is_no_web_address_is_refused(url):
    with pytest.raises(WaysideError, match="address"):
        urls.clean(url)


def test_an_over_long_address_is_refused_with_the_limit():
    longest = "https://example.org/".ljust(urls.MAX_LENGTH, "a")
    assert urls.clean(longest) == longest
    with pytest.raises(WaysideError, match=str(urls.MAX_LENGTH)):
        urls.clean(longest + "a")


PAGES = [
    [
        "https://example.org/a?x=1&y=b+c",
        "http://WWW.example.org:80/a/?y=b%20c&x=1#top",
        "https://m.example.org./%61/index.html?x=1&utm_source=z&y=b+c&token=t",
    ],
    ["https://example.org", "https://example.org/#/", "https://example.org/?"],
    ["https://example.org/A?x=1&y=b+c"],
    ["https://example.org:8443/"],
    ["https://example.org/?id=2"],
    ["https://example.org/?id=3"],
    ["https://example.org/?2172"],
    ["https://example.org/?2173"],
    ["https://example.org/#/route", "https://example.org/#/route/?utm_medium=x"],
    ["https://example.org/#!/other"],
    ["https://example.org/a/b"],
    ["https://example.org/a%2Fb"],
    ["https://bücher.example/é", "https://xn--bcher-kva.example/%c3%a9"],
    ["https://m.github.io/"],
    ["https://www.github.io/"],
    [
        "https://www.youtube.com/watch?v=dQw4w9WgXcQ",
        "https://m.youtube.com/watch?list=PL1&v=dQw4w9WgXcQ&t=42s&index=3",
        "https://youtu.be/dQw4w9WgXcQ?si=x",
        "https://www.youtube.com/shorts/dQw4w9WgXcQ",
    ],
    ["https://www.youtube.com/watch?v=aaaaaaaaaaa"],
    ["https://www.youtube.com/playlist?list=PL1"],
    [
        "https://arxiv.org/abs/1706.03762",
        "https://arxiv.org/pdf/1706.03762v5.pdf",
        "https://export.arxiv.org/abs/1706.03762v2?context=cs",
    ],
    ["https://arxiv.org/abs/hep-th/9711200v3", "https://arxiv.org/pdf/hep-th/9711200"],
    ["https://stackoverflow.com/questions/11/a-title?noredirect=1", "https://stackoverflow.com/q/11"],
    ["https://superuser.com/questions/11/a-title"],
    ["https://old.reddit.com/r/rust/comments/abc12/title/", "https://redd.it/abc12"],
    ["https://twitter.com/ann/status/20?s=20", "https://x.com/ann/status/20/photo/1"],
    ["https://www.amazon.de/Kettle/dp/B00ABCDEFG/ref=sr_1?th=1", "https://amazon.de/gp/product/B00ABCDEFG"],
    ["https://en.m.wikipedia.org/wiki/Tea_(meal)", "https://en.wikipedia.org/wiki/Tea_%28meal%29#History"],
    ["https://de.wikipedia.org/wiki/Tea_(meal)"],
    ["https://github.com/a/b/pull/7/files", "https://github.com/a/b/pull/7#issuecomment-1"],
    ["https://www.google.com/search?client=firefox&q=tea", "https://www.google.com/search?q=tea&ei=x"],
]


def test_addresses_share_a_key_exactly_when_they_are_one_page():
    keys = [{urls.canonical(url) for url in page} for page in PAGES]
    assert [key for key in keys if len(key) > 1] == []
    assert len(set().union(*keys)) == len(PAGES)


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(addresses)
def test_cleaning_and_keys_are_stable(url):
    cleaned, key = urls.clean(url), urls.canonical(url)
    assert urls.clean(cleaned) == cleaned
    assert urls.canonical(key) == key
    assert urls.canonical(cleaned) == key


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text())
def test_any_text_gives_an_answer_or_a_clear_refusal(text):
    for function in (urls.clean, urls.canonical, urls.site, urls.acts, urls.search_query, urls.is_front_page):
        for url in (text, f"https://{text}", f"https://example.org/{text}"):
            with suppress(WaysideError):
                function(url)


@pytest.mark.parametrize(
    ("url", "host", "site"),
    [
        ("https://ann@News.BBC.co.uk:8443/a", "news.bbc.co.uk", "bbc.co.uk"),
        ("https://www.s1.example/", "www.s1.example", "s1.example"),
        ("https://ann.github.io/", "ann.github.io", "ann.github.io"),
        ("http://localhost:3000/", "localhost", "localhost"),
        ("http://192.168.1.20/", "192.168.1.20", "192.168.1.20"),
        ("http://[0:0:0:0:0:0:0:1]:80/", "[::1]", "[::1]"),
    ],
)
def test_host_and_site(url, host, site):
    assert (urls.host(url), urls.site(url)) == (host, site)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("a.example/logout", True),
        ("a.example/users/sign_out", True),
        ("a.example/Account/LogOff.aspx", True),
        ("a.example/news/unsubscribe/abc", True),
        ("a.example/docs/12/delete", True),
        ("a.example/confirm-email/abc", True),
        ("a.example/deletePost.php?id=3", True),
        ("a.example/#/logout", True),
        ("a.example/wiki/Tea?action=delete", True),
        ("a.example/?add-to-cart=7", True),
        ("a.example/wiki/Special:UserLogout", True),
        ("unsubscribe.a.example/x", True),
        ("news.ycombinator.com/vote?id=1&how=up", True),
        ("a.example/how-to-delete-your-account", False),
        ("a.example/2026/senate-votes-to-confirm-judge", False),
        ("a.example/delete-files-in-linux", False),
        ("a.example/search?q=unsubscribe", False),
        ("a.example/wiki/Tea?action=history", False),
        ("en.wikipedia.org/wiki/Confirmation", False),
        ("developer.mozilla.org/en-US/docs/Web/JavaScript/Reference/Operators/delete", False),
    ],
)
def test_an_address_acts_only_when_the_word_is_a_command(address, expected):
    assert urls.acts(f"https://{address}") is expected


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("www.google.co.uk/search?q=c%2B%2B++move&ei=x", "c++ move"),
        ("www.youtube.com/results?search_query=knots", "knots"),
        ("www.baidu.com/s?wd=%E8%8C%B6", "茶"),
        ("www.amazon.de/s?k=kettle", "kettle"),
        ("en.wikipedia.org/w/index.php?search=tea", "tea"),
        ("shop.example/en/search.php?query=rope", "rope"),
        ("blog.example/?s=rope", "rope"),
        ("www.google.com/url?q=https://a.example", None),
        ("shop.example/search?q=+", None),
        ("shop.example/photo?q=80", None),
        ("shop.example/research?q=1", None),
    ],
)
def test_search_query(address, expected):
    assert urls.search_query(f"https://{address}") == expected


@pytest.mark.parametrize("rest", ["", "/", "/index.php", "/en-GB/", "/de/home", "/?utm_source=x#top", "/#/"])
def test_front_pages(rest):
    assert urls.is_front_page(f"https://a.example{rest}")


@pytest.mark.parametrize("rest", ["/a", "/ai", "/p2", "/?p=12", "/#/route", "/en/news", "/homes"])
def test_other_pages_are_not_front_pages(rest):
    assert not urls.is_front_page(f"https://a.example{rest}")
