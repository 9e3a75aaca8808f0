"""What only a real browser can show: its cookies, its view of other sites, and its parser."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import asktell
import pytest
from playwright.sync_api import expect

TABS = ["", "/run", "/map", "/model", "/trials", "/trials/1", "/workers", "/setup"]


@pytest.fixture
def other_site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_another_site_can_link_but_neither_read_nor_ask(server, study, page, other_site):
    target = f"{server.url}/studies/s"
    page.goto(other_site)
    read = "url => fetch(url).then(reply => reply.text(), () => 'blocked')"
    assert page.evaluate(read, f"{target}/trials.csv") == "blocked"
    page.set_content(
        f'<form method="post" action="{target}/ask"><button name="request" value="a">Go</button>'
    )
    page.get_by_role("button").click()
    expect(page.get_by_role("alert")).to_contain_text("refused")
    assert study.trials() == []

    page.goto(other_site)
    page.set_content(f'<a href="{target}">Look</a>')
    page.get_by_role("link").click()
    expect(page.get_by_text("maximise yield")).to_be_visible()


def test_a_token_opens_the_page_that_was_asked_for(serve, page):
    server = serve(ASKTELL_TOKEN="full-token", ASKTELL_READ_TOKEN="read-token")
    study = server.client.create_study("s", parameters={"x": asktell.Real(0, 1)}, minimize="y")
    page.goto(f"{server.url}/studies/s/run")
    page.get_by_label("Token").fill("read-token")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No experiment is pending")).to_be_visible()
    study.ask()
    expect(page.locator(".plate tbody tr")).to_have_count(1)
    expect(page.get_by_role("button")).to_have_text(["Sign out"])
    assert page.evaluate("document.cookie") == ""
    page.get_by_role("button").click()
    expect(page.get_by_label("Token")).to_be_visible()


def test_on_a_dark_tablet_markup_stays_text_and_nothing_sticks_out(server, page):
    name = "</text></svg><xss>" + "long" * 30
    parameters = {"<xss>": asktell.Real(0, 1, unit=name), name: asktell.Categorical([name, "b"])}
    study = server.client.create_study("s" * 128, parameters=parameters, minimize=f"y{name}")
    for trial in study.ask_batch(7, worker=name)[:6]:
        study.tell(trial, trial.parameters["<xss>"], note=name)
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.set_viewport_size({"width": 768, "height": 1024})
    page.emulate_media(color_scheme="dark")
    for tab in TABS:
        page.goto(f"{server.url}/studies/{study.name}{tab}")
        expect(page.locator("[aria-busy]")).to_have_count(0)
        expect(page.locator("main")).to_contain_text("<xss>")
        assert page.locator("xss").count() == 0, tab
        assert page.evaluate("document.documentElement.scrollWidth") <= 768, tab
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 20, 26)")
    assert all(address.startswith(server.url) for address in addresses)
