from tests.support.harness import said

FACT = "{ subject negated predicate object }"
PROFILE = f"""query ($name: String!, $scope: String, $limit: Int! = 20) {{
    profile(name: $name, scope: $scope, limit: $limit) {{ name truncated markdown events: temporalFacts {{ when {{ start }} }}
        attributes {FACT} preferences {FACT} people {FACT} }} }}"""


def sentences(facts):
    return {f"{f['subject']} {'not ' * f['negated']}{f['predicate']} {f['object']}" for f in facts}


def test_a_profile_is_what_holds_now(api):
    api.remember(
        said("I live in Ghent. I love sailing. I hate jazz.", "2023-01-05", speaker="Ana"),
        said(
            "My sister Wenna is a nurse. I ran a marathon yesterday.", "2024-03-01", speaker="Ana"
        ),
        said("I moved to Porto last week.", "2025-02-12", speaker="Ana"),
        said("I work with Ana. I like chess.", "2025-03-01", speaker="Karl"),
    )
    ana = api(PROFILE, name="ana")
    assert "Ana lives_in Porto" in sentences(ana["attributes"])
    assert sentences(ana["preferences"]) == {"Ana likes sailing", "Ana not likes jazz"}
    assert sentences(ana["people"]) == {"Ana has_sister Wenna", "Karl works_with Ana"}
    assert [event["when"]["start"] for event in ana["events"]] == ["2025-02-03", "2024-02-29"]
    assert ana["markdown"].startswith("# Ana\n\n## Attributes\n\n- Ana ")
    assert not any(word in ana["markdown"] for word in ("Ghent", "chess", "nurse"))

    short = api(PROFILE, name="Ana", limit=1)
    assert (ana["truncated"], short["truncated"]) == (False, True)
    assert (short["events"], len(short["preferences"])) == (ana["events"][:1], 1)

    api.erase(pattern="Porto")
    assert "Ana lives_in Ghent" in sentences(api(PROFILE, name="Ana")["attributes"])


def test_a_profile_follows_the_chain_of_scopes(api, refused):
    api.assert_fact("Ana", "speaks", "Greek", scope="team")
    api.assert_fact("Ana", "speaks", "Polish", scope="team/one")
    assert len(api(PROFILE, name="Ana", scope="team/one")["attributes"]) == 2
    assert sentences(api(PROFILE, name="Ana", scope="team/two")["attributes"]) == {
        "Ana speaks Greek"
    }
    assert api(PROFILE, name="Ana", scope="other") is None
    with refused("INVALID_INPUT", "name is blank"):
        api(PROFILE, name=" ")
