"""The report, as a browser shows it."""

import shutil
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import dagsmith
from dagsmith import DiscreteNode, GaussianNode, Graph, Network
from dagsmith.formats.text import printable
from dagsmith.graph.averaging import Consensus

CHROMIUM = shutil.which("chromium")
ASIA = Path(__file__).parents[2] / "examples" / "asia.csv"
HOSTILE = [
    *("</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "</template></svg>"),
    *('" onclick="alert(1)', "{{ 7 * 7 }}", "<!--", "&lt;", r"\G\l", "a\u202eb", "__proto__", "n0"),
]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens an item's report, which must make no request, dialog or error."""
    path, page, events = tmp_path / "report.html", browser.new_page(offline=True), []
    page.set_default_timeout(20_000)
    for kind in ("console", "pageerror"):
        page.on(kind, lambda event: events.append(str(event)))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: events.append(request.url))

    def open_report(item):
        if isinstance(item, dagsmith.Picture):
            item.save(path)
        else:
            dagsmith.write(item, path)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert set(events) == {path.as_uri()}


@pytest.fixture(scope="module")
def result():
    return dagsmith.learn(ASIA, algorithm="hc")


def find(page, name):
    page.fill("#search", name)
    page.press("#search", "Enter")
    return page.locator("#panel")


def rows(page, place):
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    return page.eval_on_selector_all(f"{place} tr", script)


def test_a_click_shows_the_fitted_table(visit, result):
    page = visit(result)
    page.click(f"#n{result.graph.nodes.index('xray')}")
    node = dagsmith.fit(result)["xray"]
    heading, *body = rows(page, "#panel")
    assert heading == [*node.parents, *node.states]
    assert np.array([row[-2:] for row in body], float) == pytest.approx(node.table, abs=1e-4)
    page.click("#panel .name")
    assert page.inner_text("#panel h3") == node.parents[0]
    assert ["smoker", "discrete", "0", "no yes"] in rows(page, "#data")
    assert page.evaluate("document.querySelector('#progress img').naturalWidth") > 0


def test_pan_and_zoom(visit):
    page = visit(Graph(arcs=pairwise("ABC")))
    box = page.locator("#n1").bounding_box
    first = box()
    page.mouse.move(first["x"] + 20, first["y"] + 20)
    page.mouse.down()
    page.mouse.move(first["x"] + 120, first["y"] + 50)
    page.mouse.up()
    assert (box()["x"] - first["x"], box()["y"] - first["y"]) == pytest.approx((100, 30), abs=1)
    assert page.inner_text("#panel h3") == "Click a node"
    page.click("#zoom-in")
    assert box()["width"] == pytest.approx(1.5 * first["width"], rel=0.02)
    page.click("#fit")
    assert box() == pytest.approx(first, abs=1)
    page.dispatch_event("#canvas", "wheel", {"deltaY": 200})
    assert box()["width"] < first["width"]


@pytest.mark.parametrize(
    ("changes", "claim"),
    [
        ({}, "Not proved optimal No bound is known"),
        (
            {"score": -10, "bound": -7, "max_parents": 2, "status": "time_limit"},
            "Not proved optimal No allowed network, at most 2 parents a node, scores above -7.0",
        ),
        ({"score": -10, "bound": -10, "status": "optimal"}, "Proved optimal No allowed network"),
        ({"score": None, "trace": ()}, "Not proved optimal No bound is known"),
    ],
)
def test_only_what_is_proved_is_claimed(visit, result, changes, claim):
    page = visit(replace(result, **{"trace": ()} | changes))
    assert claim in " ".join(page.inner_text(".tiles").split())
    assert page.locator(".proved").count() == (changes.get("status") == "optimal")


def test_a_bootstrap_lists_strengths_and_claims_no_score_for_its_average(visit):
    found = dagsmith.bootstrap(ASIA, algorithm="hc", replicates=5)
    page = visit(found)
    listed = {(tail, head): rest for tail, head, *rest in rows(page, "#strengths tbody")}
    for arc in found.graph.arcs:
        assert listed[arc] == [f"{found.strength[arc]:.3f}", f"{found.direction[arc]:.3f}", "yes"]
    assert "score" not in page.inner_text("main > .tiles").lower()
    assert "not about the averaged network" in page.inner_text("#progress")


def test_a_consensus_has_strengths_and_no_parameters(visit):
    page = visit(Consensus(Graph(arcs=[("A", "B")]), {("A", "B"): 0.7}, (), ()))
    assert rows(page, "#strengths tbody") == [["A", "B", "0.700"]]
    assert "without parameters" in find(page, "b").inner_text()


def test_a_picture_brings_its_options(visit, result):
    picture = dagsmith.plot(result, against=[("smoker", "age")], around="age", title="Ages")
    page = visit(picture)
    assert (page.inner_text("h1"), page.locator(".node").count()) == ("Ages", 2)
    assert "Only the other graph" in find(page, "age").inner_text()


def test_hostile_names_and_states_stay_text(visit):
    data = {name: [name, "plain"] * 20 for name in HOSTILE}
    learnt = dagsmith.learn(data, algorithm="hc")
    page = visit(replace(learnt, notes=tuple(HOSTILE), score_description=HOSTILE[1]))
    shown = list(map(printable, HOSTILE))
    for name in shown:
        assert find(page, name).locator("h3").inner_text() == name
        assert name in rows(page, "#panel")[0]
    assert [row[0] for row in rows(page, "#data tbody")] == shown
    assert page.locator("#notes li").all_inner_texts()[: len(shown)] == shown
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 1)


def test_long_tables_are_cut_and_unseen_rows_are_marked(visit):
    states = tuple(f"s{number}" for number in range(300))
    coefficients, unseen = np.tile([1.5, -2.0], (300, 1)), np.array([1, 299])
    nodes = [
        DiscreteNode("site", states, (), np.full((1, 300), 1 / 300)),
        GaussianNode("dose", (), np.zeros((1, 1)), np.ones(1)),
        GaussianNode("effect", ("dose",), coefficients, np.full(300, 9.0), ("site",), unseen),
    ]
    page = visit(Network(nodes))
    assert "The first 24 of 300 columns" in find(page, "site").inner_text()
    assert "The first 200 of 300 rows" in find(page, "effect").inner_text()
    assert rows(page, "#panel")[:3] == [
        ["site", "intercept", "residual sd", "slope on dose", ""],
        ["s0", "1.5", "3", "-2", ""],
        ["s1", "1.5", "3", "-2", "unseen"],
    ]


def test_a_table_too_large_to_fit_costs_only_the_parameters(visit, result):
    data = dagsmith.read_table({f"v{number}": ["a", "b"] * 5 for number in range(31)})
    star = Graph(arcs=[(f"v{number}", "v0") for number in range(1, 31)])
    page = visit(replace(result, graph=star, cpdag=star, data=data, trace=()))
    assert "the table of 'v0' would have" in page.inner_text("#notes")
    assert find(page, "v0").locator(".name").count() == 30


def test_a_thousand_nodes_can_be_searched_and_read(visit):
    random = np.random.default_rng(0)
    nodes = [DiscreteNode("v0", ("a", "b"), (), np.array([[0.5, 0.5]]))]
    for number in range(1, 1000):
        parents = tuple(dict.fromkeys(f"v{each}" for each in random.integers(number, size=2)))
        table = random.dirichlet([1, 1], 2 ** len(parents))
        nodes.append(DiscreteNode(f"v{number}", ("a", "b"), parents, table))
    page = visit(Network(nodes))
    assert page.locator(".node").count() == 1000
    assert find(page, "V77").locator("h3").inner_text() == "v77"
    assert page.inner_text("#found") == "1 of 11"
    assert page.locator("#n77").bounding_box()["height"] > 25
    page.keyboard.press("Escape")
    page.click("#n77")
    assert rows(page, "#panel")[1][-1] == f"{nodes[77].table[0, 1]:.4f}"
