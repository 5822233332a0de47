import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import download, nudge, settle, table_names, type_in, visit


def test_topics_with_labels_without_and_without_sense(app):
    visit(app, "Experts")
    expect(app.get_by_text("A few yeses")).to_be_visible()
    before = pd.read_csv(download(app, "as CSV"))
    assert before["name"].tolist()[:5] == table_names(app)[:5]
    nudge(app, "(γ)", "End")
    assert not pd.read_csv(download(app, "as CSV"))["score"].equals(before["score"])
    app.get_by_role("tab", name="Related topics").click()
    expect(app.get_by_text("α borrows from the ticked ones")).to_be_visible()

    type_in(app, "Topic", "cybersecurity")
    expect(app.get_by_role("slider", name="(α)")).to_be_hidden()
    expect(app.get_by_text("off until someone is marked")).to_be_visible()
    terms = app.get_by_test_id("stCaptionContainer").filter(has_text="Also looking for")
    expect(terms).to_contain_text("password")
    app.get_by_role("button", name="Related terms").click()
    app.get_by_role("button", name="Remove password").click()
    expect(terms).not_to_contain_text("password")
    app.get_by_role("combobox", name="Strike out").fill("firewall")
    app.keyboard.press("Enter")
    expect(terms).to_contain_text("firewall")
    app.reload()
    expect(terms).to_contain_text("firewall")
    expect(terms).not_to_contain_text("password")
    settle(app)

    type_in(app, "Topic", "xqzvbn flurble")
    expect(app.get_by_text("so nobody is selected")).to_be_visible()
