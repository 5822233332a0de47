import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import download, fold, nudge, pick, save, settle, table_names, type_in, unfold, visit


def test_topics_with_labels_without_and_without_sense(app):
    visit(app, "Experts")
    expect(app.get_by_text("Some labels")).to_be_visible()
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


def test_many_briefs_and_then_one_of_them(app, tmp_path):
    abstract = "We need somebody to explain how ransomware and phishing reach small charities, and how to stop them."
    pd.DataFrame({"Topic": ["Panel 1", "housing"], "Text": [abstract, None]}).to_csv(tmp_path / "b.csv", index=False)
    visit(app, "Experts")
    unfold(app, "Many briefs")
    app.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(tmp_path / "b.csv")
    expect(app.get_by_text("The short lists for 2 briefs")).to_be_visible()
    fold(app)
    both = pd.read_csv(save(app, "All as CSV"))
    assert both["topic"].unique().tolist() == ["Panel 1", "housing"]

    pick(app, "Work on one", "Panel 1")
    expect(app.get_by_label("Topic", exact=True)).to_have_value(abstract)
    assert pd.read_csv(download(app, "as CSV"))["name"].tolist() == both.query("topic == 'Panel 1'")["name"].tolist()
    type_in(app, "Topic", abstract * 101)
    expect(app.get_by_text("the limit is 10,000")).to_be_visible()
