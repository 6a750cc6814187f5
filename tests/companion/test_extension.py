"""The clipper in a real Chromium, a local page, the real companion and a real store."""

import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from attic import Settings
from attic.agents.connecting.browser import write_extension
from tests.companion.serving import serving
from tests.fake_tokens import token

ARTICLE = """<!doctype html><meta charset="utf-8"><title>Pool sizing</title>
<nav><a href="/">Site menu</a></nav>
<main><h1>Pool sizing</h1><p id="lead">Keep it <b>small</b>: see <a href="why.html">why</a>.</p>
<pre><code class="language-python">if busy:
    wait()</code></pre>
<table><tr><th>Cores</th><th>Size</th></tr><tr><td>2</td><td>5</td></tr></table>
<script>"never clipped"</script></main><footer>Small print</footer>"""
# Everything but the loopback address fails to resolve, so the browser reaches nothing else.
OFFLINE = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *(
        "--disable-quic",
        "--no-first-run",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ),
]
expect.set_options(timeout=60_000)


class Browser:
    def __init__(self, context, site):
        self.context, self.site = context, site
        self.worker = next(iter(context.service_workers), None) or context.wait_for_event(
            "serviceworker", timeout=120_000
        )
        self.page = context.pages[0]
        self.page.goto(f"{site}/article.html")

    def use_port(self, port):
        self.worker.evaluate("port => chrome.storage.local.set({port})", port)

    def select(self, selector):
        script = "query => getSelection().selectAllChildren(document.querySelector(query))"
        self.page.evaluate(script, selector)

    def popup(self):
        """In a tab behind the page, which stays the active one as it does under a real popup."""
        popup = self.context.new_page()
        self.page.bring_to_front()
        popup.goto(self.worker.url.replace("background.js", "popup.html"))
        return popup

    def choose_menu_entry(self):
        self.worker.evaluate(
            """async () => {
                await chrome.contextMenus.update("clip", {});
                const [tab] = await chrome.tabs.query({active: true});
                chrome.contextMenus.onClicked.dispatch({menuItemId: "clip"}, tab);
            }"""
        )

    def wait_for_badge(self, text):
        while self.worker.evaluate("chrome.action.getBadgeText({})") != text:
            self.page.wait_for_timeout(20)


@pytest.fixture
def browser(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/article.html").write_text(ARTICLE)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    extension = write_extension(Settings())
    flags = [f"--disable-extensions-except={extension}", f"--load-extension={extension}", *OFFLINE]
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site, sync_playwright() as playwright:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        context = playwright.chromium.launch_persistent_context(
            tmp_path / "profile", executable_path=shutil.which("chromium"), args=flags
        )
        context.set_default_timeout(60_000)
        yield Browser(context, f"http://127.0.0.1:{site.server_port}")
        context.close()
        site.shutdown()


def test_clipping_from_the_popup_and_the_menu(repo, browser):
    with serving(repo) as companion:
        browser.use_port(companion.port)
        popup = browser.popup()
        expect(popup.locator("#notice-title")).to_have_text("Not paired yet")
        popup.click("#pair")
        expect(popup.locator("#project")).to_have_text("repo")
        expect(popup.locator("#preview")).not_to_have_value("")
        previewed = popup.input_value("#preview")
        popup.fill("#tags", "db, Reading")
        popup.press("#tags", "Control+Enter")
        expect(popup.locator("#notice-text")).to_have_text("attic:pool-sizing")
        note = repo.attic.note("pool-sizing")
        lead = f"Keep it **small**: see [why]({browser.site}/why.html)."
        code = "```python\nif busy:\n    wait()\n```"
        table = "| Cores | Size |\n| --- | --- |\n| 2 | 5 |"
        assert note.body == previewed == f"# Pool sizing\n\n{lead}\n\n{code}\n\n{table}"
        assert (note.tags, note.source_url) == (("db", "reading"), browser.page.url)

        browser.select("code")
        browser.choose_menu_entry()
        browser.wait_for_badge("✓")
        assert repo.attic.note("pool-sizing").body.endswith(f"\n\n{code}")


def test_a_clip_is_kept_through_every_trouble(repo, browser):
    with serving(repo) as stopped:
        browser.use_port(stopped.port)
    browser.page.evaluate("secret => lead.append(` Use ${secret} here.`)", token())
    browser.select("#lead")
    browser.choose_menu_entry()
    browser.wait_for_badge("1")
    browser.page.goto("about:blank")
    popup = browser.popup()
    expect(popup.locator("#notice-title")).to_have_text("Attic is not running")
    with serving(repo) as companion:
        popup.fill("#port", str(companion.port))
        popup.click("#retry")
        popup.click("#pair")
        expect(popup.locator("#notice-title")).to_have_text("A clip is waiting")
        popup.click("#save")
        expect(popup.locator("#notice-title")).to_have_text("Credential found")
        expect(popup.locator("#notice-text")).to_contain_text("Your clip is kept")
        assert not repo.attic.exists()
        popup.fill("#preview", popup.input_value("#preview").replace(token(), "a token"))
        popup.click("#save")
        expect(popup.locator("#notice-title")).to_have_text("Clipped")
    assert repo.attic.note("pool-sizing").body.endswith("Use a token here.")
    browser.wait_for_badge("")


def test_an_ordinary_page_on_another_port_is_refused(repo, browser):
    attempts = """async ([address, token]) => {
        const body = JSON.stringify({title: "Planted", body: "By a page"});
        const tries = [
            fetch(`${address}/ping?pair=1`),
            fetch(`${address}/ping?pair=1`, {mode: "no-cors"}),
            fetch(`${address}/stash`, {method: "POST", body, headers: {"x-attic-token": token}}),
            fetch(`${address}/stash`, {method: "POST", body, mode: "no-cors"}),
        ];
        return Promise.all(tries.map((call) => call.then((r) => r.text(), () => "")));
    }"""
    with serving(repo) as companion:
        companion.pair(origin="chrome-extension://" + "b" * 32)
        address = f"http://127.0.0.1:{companion.port}"
        assert browser.page.evaluate(attempts, [address, companion.token]) == [""] * 4
    assert len(repo.json("serve", "--tokens")["clients"]) == 1
    assert not repo.attic.exists()
