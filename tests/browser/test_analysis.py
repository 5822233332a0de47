import re

from playwright.sync_api import expect

from benchmarks.browser import card_name, press, redrawing, save, settle, unfold


def click_mark(page, chart, trace, place):
    """Plotly's drag layer lies over its marks, so the mouse goes to where one is."""
    mark = page.locator(f"[class*='st-key-{chart}'] .scatterlayer .trace:has(.point)").nth(trace).locator(".point")
    mark.nth(place).scroll_into_view_if_needed()
    box = mark.nth(place).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    with redrawing(page):
        page.mouse.move(x, y, steps=3)
        page.wait_for_timeout(300)  # Plotly takes a click only once its hover has caught up.
        page.mouse.click(x, y, delay=60)


def test_from_the_circles_to_a_scenario_and_the_report(app, server):
    press(app, "Circles", "tab")
    first = card_name(app)
    click_mark(app, "circles", 1, 0)
    assert card_name(app) != first
    expect(app.locator(".st-key-card").get_by_text("Known", exact=True)).to_be_visible()

    press(app, "Scenarios", "tab")
    app.get_by_label("Name for the present settings").fill("At first")
    press(app, "Keep as a scenario")
    press(app, "What if", "tab")
    with redrawing(app):
        app.get_by_text("Background (D)", exact=True).click()
    expect(app.get_by_text(re.compile("Switched off.*Background")).first).to_be_visible()
    click_mark(app, "settings-map", 0, -15)
    expect(app.get_by_role("slider", name="(α)")).to_have_value("1")
    expect(app.get_by_label("I can contact")).not_to_have_value("40")

    server.restart(app)
    press(app, "Scenarios", "tab")
    expect(app.get_by_text("Leaving it: ")).to_be_visible()
    press(app, "Use it")
    expect(app.get_by_text("holds the same people")).to_be_visible()

    press(app, "Short list", "tab")
    unfold(app, "Export")
    report = save(app, "Download the report").read_text()
    assert first not in report
    app.set_content(report)
    for picture in ("How the scores are spread", "What each part adds", "in communities"):
        expect(app.get_by_role("img", name=picture)).to_be_visible()


def test_the_papers_method_runs_while_the_page_is_used(app):
    unfold(app, "Adjust")
    with redrawing(app):
        app.get_by_text("The paper's: Forest").click()
    app.reload()
    expect(app.get_by_text("This is the paper's method")).to_be_visible(timeout=180_000)
    settle(app)
    press(app, "What counts", "tab")
    expect(app.get_by_test_id("stPlotlyChart")).to_have_count(3)
