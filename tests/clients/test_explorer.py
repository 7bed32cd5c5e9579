"""The explorer and GraphiQL, in a real browser. Every test fails on an error in the console."""

import re

import pytest
from playwright.sync_api import expect

from services.core import keys
from synaptome.welcome import DEMO_QUESTION, DEMO_SCOPE, load_demo
from tests.support.browser import Tab, chromium
from tests.support.harness import START, eventually, together

HOSTILE = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script> data(id) "]#'
QUESTION_WIDTHS = "cy.$('#question').connectedEdges('[weight > 0]').map((e) => e.width())"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def tab(browser, server):
    viewport = {"width": 1280, "height": 800}
    with browser.new_context(viewport=viewport, reduced_motion="reduce") as context:
        tab = Tab(context.new_page(), server.url)
        yield tab
        tab.check()


def load_story(server, api):
    resources = server.resources
    server.run(load_demo(server.run(keys.authenticate(resources, f"Bearer {api.key}"))))


@pytest.fixture(scope="module")
def demo(server):
    server.clock.now = START
    api = server.new_tenant()
    load_story(server, api)
    return api


def test_loading_the_demo_again_changes_nothing(demo, server, clock):
    events = f'{{ events(scope: "{DEMO_SCOPE}") {{ totalCount }} }}'
    before = demo(events)
    clock.advance(days=40)
    load_story(server, demo)
    assert demo(events) == before


def test_a_link_signs_in_and_asks_and_feedback_thickens_an_edge(tab, demo, clock):
    tab.open(demo, ask=DEMO_QUESTION)
    assert tab.page.url == f"{tab.url}/"
    expect(tab("#scope")).to_have_text(DEMO_SCOPE)
    expect(tab("#title")).to_have_text(DEMO_QUESTION)
    expect(tab(".hit .effects").first).to_contain_text("Meaning")
    expect(tab("#counts")).to_contain_text(
        f"memories{demo.memories(scope=DEMO_SCOPE)['totalCount']}"
    )
    expect(tab("#fading")).to_contain_text("% in 30 days")
    expect(tab("#jobs")).to_contain_text("heavy")

    hit = ".hit:has(.excerpt:has-text('thermostat stuck'))"
    assert tab.graph(QUESTION_WIDTHS) == []
    tab.press("Helpful", hit)
    (width,) = tab.until(f"{QUESTION_WIDTHS}.length && {QUESTION_WIDTHS}")
    (id,) = (
        m["id"] for m in demo.memories("id text", scope=DEMO_SCOPE)["nodes"] if "stuck" in m["text"]
    )
    demo.feedback("HELPFUL", [id], scope=DEMO_SCOPE, query=DEMO_QUESTION)
    tab.until(f"{QUESTION_WIDTHS}[0] > {width}")
    tab.press("Ask again", hit)
    expect(tab(hit)).to_contain_text("Feedback")
    tab.press("Show more", "#hits")
    expect(tab(".hit")).to_have_count(20)


def test_another_clients_recall_spreads_hop_by_hop(tab, demo, clock):
    tab.page.emulate_media(reduced_motion="no-preference")
    tab.open(demo, scope="demo")
    tab.graph("""void cy.on('class', 'node', ({ target }) =>
        target.hasClass('firing') && (window.steps ??= new Set()).add(target.data('step')))""")
    # Nothing tells a client when its subscription has begun.
    question = "Who delivers to Hotel Aurora?"
    eventually(
        lambda: (
            demo.recall(question, scope=DEMO_SCOPE, options={"hops": 2}) and tab("#feed li").count()
        )
    )
    expect(tab("#title")).to_have_text(question)
    expect(tab("#subtitle")).to_contain_text(f"in {DEMO_SCOPE}")
    assert tab.until("window.steps?.size > 2 && [...steps]")[:3] == [0, 1, 2]


def test_a_timeline_and_lineage(tab, demo, clock):
    tab.open(demo)
    tab.ask("Where does Ines live?")
    tab.click_node("Ines")
    holding = tab(".timeline .holds").filter(has_text="Ines lives in")
    expect(holding).to_have_text([re.compile("Porto")])
    days = tab.page.evaluate("Math.round((Date.parse('2025-03-15') - Date.now()) / 864e5)")
    tab.page.get_by_label("As of").fill(str(days))
    expect(holding).to_have_text([re.compile("Ghent")])
    holding.click()
    expect(tab("#detail")).to_contain_text("I live in Ghent")
    tab.page.keyboard.press("Escape")
    tab.press("Draw its neighbourhood")
    expect(tab("#title")).to_have_text("Ines")

    tab.ask("What fixed the sourdough?")
    tab.press("A new thermostat", "#hits")
    expect(tab("#detail")).to_contain_text("resolved by → this")
    tab.press("Draw the whole chain")
    assert "resolved by" in tab.until(
        "cy.$('[relation]').length && cy.edges().map((e) => e.data('relation'))"
    )


def test_stored_text_stays_text(tab, api):
    scope, name = "<b>bold/a&b #1", "<svg onload=hacked=1>"
    memory = {"text": HOSTILE, "id": "__proto__", "speaker": HOSTILE, "tags": [HOSTILE]}
    api.remember(
        memory | {"entities": [{"name": name}]},
        {"text": "walrus " * 400, "id": "question"},
        scope=scope,
    )
    api.assert_fact(name, "likes", HOSTILE, scope=scope)
    tab.open(api)
    expect(tab("#scope")).to_have_text(scope)
    tab.ask(HOSTILE)
    tab.press("onerror", "#hits")
    expect(tab("blockquote")).to_have_text(HOSTILE)
    tab.press(name, "#detail")
    expect(tab(".timeline")).to_contain_text(HOSTILE)
    assert tab.page.evaluate("window.hacked") is None
    expect(tab("#app :is(script, svg, img[src=x])")).to_have_count(0)

    tab.excused = ["TrustedHTML"]
    with pytest.raises(Exception, match="TrustedHTML"):
        tab.page.evaluate("document.body.innerHTML = '<b>'")


def test_a_long_name_in_a_path_opens_its_entity(tab, api):
    name = "The Royal Society for the Protection of Lighthouses"
    api.remember(together(name))
    tab.open(api)
    tab.page.evaluate(
        """async (label) => {
            const { reasons } = await import("./explorer/reasons.js");
            const path = [{ kind: "ENTITY", label }, { kind: "MEMORY" }];
            document.getElementById("hits").append(...reasons({ signals: [], path }, ""));
        }""",
        name,
    )
    tab.press("The Royal", "#hits")
    expect(tab("#detail h2")).to_have_text(name)


def test_wrong_read_only_and_revoked_keys(tab, api):
    api.remember("The lighthouse is red", scope="a")
    reader = api.mint(readOnly=True, pin="a")
    tab.excused = ["401"]
    tab.page.goto(tab.url)
    tab.page.get_by_label("API key").fill("ключ")
    tab.press("Sign in")
    expect(tab("#refusal")).to_have_text("That is not a key.")
    tab.page.get_by_label("API key").fill("syn_wrong")
    tab.press("Sign in")
    expect(tab("#refusal")).not_to_have_text("That is not a key.")
    tab.page.get_by_label("API key").fill(f" Bearer {reader.key} ")
    tab.press("Sign in")
    expect(tab("#read-only")).to_be_visible()
    tab.ask("lighthouse")
    expect(tab.page.get_by_role("button", name="Helpful")).to_be_disabled()
    tab("#scope").click()
    tab("#path").fill("b")
    tab("#path").press("Enter")
    expect(tab("#scope-list .error")).to_contain_text("pinned")

    api(
        "mutation ($id: ID!) { revokeKey(id: $id) { id } }",
        id=reader("{ currentKey { id } }")["id"],
    )
    expect(tab("#refusal")).to_be_visible()
    expect(tab("#refusal")).to_contain_text("key")
    assert "lighthouse" not in tab.page.content()
    assert reader.key not in tab.page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_an_empty_scope_fills_and_scopes_come_in_pages(tab, api):
    tab.open(api)
    expect(tab("#curtain")).to_contain_text("Nothing is stored")
    tab.ask("Anything?")
    expect(tab("#hits")).to_have_text("Nothing comes to mind.")
    tab.press("Latest")
    expect(tab("#curtain")).to_contain_text("Nothing is stored")
    api.remember(*(f"Note {n}" for n in range(30)))
    expect(tab("#counts")).to_contain_text("memories30")
    assert 10 < tab.until("cy.nodes().length") < 30

    logged = " ".join(
        f'e{n}: logEvent(scope: "users/{n:02}", name: "x") {{ name }}' for n in range(50)
    )
    api(f"mutation {{ {logged} }}")
    tab("#scope").click()
    expect(tab("#scope-list li")).to_have_count(50)
    tab.press("Show more", "#scope-list")
    expect(tab("#scope-list")).to_contain_text("users/49")
    tab("#path").fill("users/1")
    expect(tab("#scope-list li")).to_have_count(10)
    tab.press("users/17")
    tab.page.reload()
    expect(tab("#scope")).to_have_text("users/17")


def test_a_lost_socket_and_a_lost_server(tab, api):
    api.remember("The lighthouse is red")
    sockets, up = [], [True]

    def relay(socket):
        if up[0]:
            socket.connect_to_server()
            sockets.append(socket)
        else:
            socket.close(code=4000)

    tab.page.route_web_socket("**/graphql", relay)
    tab.open(api)
    up[0] = False
    sockets[-1].close(code=4000)
    expect(tab("#connection")).to_have_text("Reconnecting…")
    tab.ask("lighthouse")
    assert tab.graph("cy.nodes().length") == 2
    up[0] = True
    expect(tab("#connection")).to_have_text("Live")
    eventually(lambda: api.recall("red") and tab("#feed li").count())

    tab.excused = ["ERR_FAILED"]
    tab.page.route("**/graphql", lambda route: route.abort())
    tab("#question").press("Enter")
    expect(tab("#hits")).to_contain_text("can't be reached")
    tab.page.unroute("**/graphql")
    tab.press("Try again", "#hits")
    expect(tab(".hit")).to_contain_text("The lighthouse is red")


def test_the_keyboard_dark_mode_and_a_narrow_window(tab, demo, clock):
    tab.page.set_viewport_size({"width": 360, "height": 700})
    tab.page.emulate_media(color_scheme="dark")
    tab.open(demo)
    expect(tab("body")).to_have_css("background-color", "rgb(14, 16, 22)")
    tab.press("Light")
    expect(tab("body")).to_have_css("background-color", "rgb(246, 247, 250)")
    tab.page.keyboard.type("/cardamom\n")
    expect(tab("#title")).to_have_text("cardamom")
    tab("#canvas").focus()
    for _ in range(2):
        tab.page.keyboard.press("ArrowRight")
    expect(tab("#pointed")).to_contain_text("cardamom")
    tab.page.keyboard.press("Enter")
    expect(tab("#detail")).to_contain_text("cardamom")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
    tab.page.keyboard.press("Escape")
    expect(tab("#canvas")).to_be_focused()


def test_graphiql_queries_and_subscribes_with_the_explorers_key(tab, api):
    api.remember("The lighthouse is red", scope="coast")
    tab.open(api)
    tab.page.get_by_role("link", name="GraphiQL").click()
    run = tab(".graphiql-execute-button")
    run.click()
    expect(tab(".result-window")).to_contain_text("coast")
    tab(".graphiql-query-editor .CodeMirror").evaluate(
        "(editor) => editor.CodeMirror.setValue('subscription { activation { query } }')"
    )
    # GraphiQL reads an edit after a pause, and saves it then.
    eventually(lambda: "subscription" in tab.page.evaluate("JSON.stringify(sessionStorage)"))
    run.click()
    eventually(lambda: api.recall("beacon") and "beacon" in tab(".result-window").inner_text(), 60)
    assert api.key not in tab.page.evaluate("JSON.stringify(localStorage)")


def test_the_pages_say_why_their_libraries_are_missing(tab):
    def problem(route):
        route.fulfill(body="Couldn't fetch it.")

    tab.excused = ["503"]
    tab.page.route("**/explorer/libraries/*", lambda route: route.fulfill(status=503))
    tab.page.route("**/explorer/libraries", problem)
    for path in ("/", "/graphql"):
        tab.page.goto(tab.url + path)
        expect(tab.page.get_by_role("alert")).to_contain_text("Couldn't fetch it.")
