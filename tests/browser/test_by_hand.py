"""A chemist at the bench, with no terminal."""

from playwright.sync_api import expect


def reaction(heat, solvent):
    return round(90 - (heat - 80) ** 2 / 40 - 30 * (solvent == "THF"), 1)


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def create_from_the_form(page):
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Study name").fill("coupling")
    first = page.get_by_role("group", name="parameters 1")
    for label, text in {
        "Name": "heat",
        "Unit": "°C",
        "From": "20",
        "To": "12",
        "Step": "5",
    }.items():
        first.get_by_label(label, exact=True).fill(text)
    press(page, "Add a parameter")
    third = page.get_by_role("group", name="parameters 3")
    expect(third.get_by_label("Name", exact=True)).to_be_focused()
    page.keyboard.type("solvent")
    third.get_by_label("Values").select_option(label="Listed names")
    third.get_by_label("One on each line").fill("1,4-dioxane\nTHF")
    page.get_by_label("Objective", exact=True).fill("yield")
    page.get_by_label("Goal").select_option(label="Maximise")
    page.get_by_text("More settings").click()
    page.get_by_label("Random seed").fill("1")
    page.keyboard.press("Enter")

    expect(page.get_by_role("alert")).to_contain_text("heat, min: 20.0 must be below max")
    first.get_by_label("To", exact=True).fill("120")
    press(page, "Create the study")


def test_a_study_runs_from_the_form_to_the_best_point(server, page):
    page.goto(server.url)
    create_from_the_form(page)
    for _ in range(4):
        page.get_by_label("How many").fill("3")
        press(page, "Suggest experiments")
        rows = page.locator(".plate tbody tr")
        expect(rows).to_have_count(3)
        for row in rows.all():
            heat, solvent = row.locator(".setting").all_inner_texts()
            row.get_by_label("yield").fill(str(reaction(float(heat), solvent)))
        press(page, "Save results")

    page.get_by_role("link", name="Overview").click()
    best = page.get_by_role("region", name="Recommended settings")
    expect(best.get_by_role("row", name="heat (°C)").get_by_role("cell").first).to_have_text("80")
    expect(best.get_by_role("row", name="solvent")).to_contain_text("1,4-dioxane")
    assert server.client.study("coupling").best().trial.metrics == {"yield": 90}


def test_a_double_click_or_a_reload_takes_effect_once(server, study, page):
    page.goto(f"{server.url}/studies/s/run")
    # The first click reaches the server, and the second comes before its answer.
    page.evaluate("""async () => {
        const form = document.forms[0];
        await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    }""")
    page.get_by_role("button", name="Suggest experiments").dblclick()
    page.wait_for_url("**/run?*")
    page.reload()
    assert len(study.trials()) == 1

    page.get_by_role("link", name="Add a result").click()
    for label, text in {"yield": "50", "heat": "60", "time": "2"}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Save the result").dblclick()
    expect(page.get_by_text("Saved trial 2")).to_be_visible()
    page.reload()
    assert len(study.trials()) == 2


def test_the_keyboard_enters_a_plate_and_a_slip_is_corrected(server, study, page):
    study.ask_batch(2)
    page.goto(f"{server.url}/studies/s/run")
    page.get_by_label("yield of trial 1").focus()
    for key in [*"81,5", *["Tab"] * 5, "F", "Tab", *"tar", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("alert")).to_contain_text('Trial 1, yield: "81,5" is not a number')
    expect(page.get_by_label("yield of trial 1")).to_be_focused()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("815\n")

    page.get_by_role("status").get_by_role("link", name="trial 1").click()
    page.get_by_label("yield", exact=True).fill("81.5")
    press(page, "Save the correction")
    expect(page.get_by_text("it was yield 815")).to_be_visible()
    first, second = study.trials()
    assert (first.metrics, first.suggested) == ({"yield": 81.5}, {})
    assert (second.state, second.note) == ("infeasible", "tar")


def test_leaving_with_unsaved_results_asks_first(server, study, page):
    study.ask()
    page.goto(f"{server.url}/studies/s/run")
    page.get_by_label("yield of trial 1").press_sequentially("42")
    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.get_by_role("button", name="Suggest experiments").click(no_wait_after=True)
    expect(page.get_by_label("yield of trial 1")).to_have_value("42")
    assert len(study.trials()) == 1
