"""An open page follows its study."""

from playwright.sync_api import expect


def test_a_result_told_over_grpc_appears_without_a_reload(server, study, page):
    page.goto(f"{server.url}/studies/s")
    expect(page.get_by_text("No results yet")).to_be_visible()
    page.evaluate("window.isSamePage = true")
    study.tell(study.ask(), 73.25)
    expect(page.locator(".tiles")).to_contain_text("73.25")
    expect(page.locator(".progress a .best")).to_have_count(1)
    expect(page.get_by_role("region", name="Recommended settings")).to_contain_text("trial 1")
    assert page.evaluate("window.isSamePage")


def test_an_update_keeps_the_focus_and_what_was_typed(server, study, page):
    study.ask()
    page.goto(f"{server.url}/studies/s/run")
    field = page.get_by_label("yield of trial 1")
    field.focus()
    second = study.ask()
    expect(page.get_by_label("yield of trial 2")).to_be_visible()
    expect(field).to_be_focused()

    page.keyboard.type("4")
    for completed, trial in enumerate([second, study.ask()], start=1):
        study.tell(trial, 1)
        expect(page.locator("#completed dd")).to_have_text(str(completed))
    page.keyboard.type("2\n")
    expect(page.get_by_text("Saved trial 1")).to_be_visible()
    assert study.trial(1).metrics == {"yield": 42}


def test_the_list_rides_out_a_restart(serve, server, study, page):
    page.goto(server.url)
    expect(page.locator("#connection")).to_have_text("Live")
    server.kill()
    expect(page.locator("#connection")).to_contain_text("No connection")
    serve(listen=server.address)
    study.tell(study.ask(), 12.5)
    expect(page.get_by_role("row", name="completed")).to_contain_text("12.5 yield")
    expect(page.locator("#connection")).to_have_text("Live")
