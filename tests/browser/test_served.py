"""The site on a web server, with nothing else of the output folder."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urldefrag, urlparse

import pytest

from touch import PHONE

LINKS = "[...document.links].map(link => link.href)"
IDS = "[...document.querySelectorAll('[id]')].map(part => part.id)"


class BelowAPrefix(SimpleHTTPRequestHandler):
    """Serves its folder as /endings/, since at the root a link that climbs out of the site would pass unseen."""

    def translate_path(self, path):
        return super().translate_path(path.removeprefix("/endings") if path.startswith("/endings/") else "/missing")

    def log_message(self, *_):
        pass


@pytest.fixture
def site(studies):
    handler = functools.partial(BelowAPrefix, directory=studies / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/endings/"
        server.shutdown()


def test_a_crawl_reaches_every_page_and_never_leaves_the_site(studies, site, browser):
    page, faults = browser.new_page(**PHONE), []
    page.route(lambda url: not url.startswith(site), lambda route: (faults.append(route.request.url), route.abort()))
    page.on("response", lambda response: response.ok or faults.append(response.url))
    page.on("pageerror", lambda error: faults.append(str(error)))

    unread, links, anchors = {f"{site}index.html"}, set(), {}
    while unread:
        page.goto(address := unread.pop())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        anchors[address] = {"", *page.evaluate(IDS)}
        links |= set(map(urldefrag, page.evaluate(LINKS)))
        unread = {link.url for link in links if link.url.startswith(site)} - set(anchors)
    page.close()

    assert faults == []
    assert {urlparse(link.url).netloc for link in links if link.url not in anchors} == {"lichess.org"}
    assert all(link.fragment in anchors[link.url] for link in links if link.url in anchors)
    assert set(anchors) == {f"{site}{path.relative_to(studies / 'site')}" for path in studies.glob("site/**/*.html")}
