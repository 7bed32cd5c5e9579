"""The formulas alone."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.learning.feedback import FeedbackSettings, Reputation, Trait, Verdict, trait_lifts
from domain.learning.hebbian import (
    ActivationCause,
    EdgeActivation,
    EdgeSettings,
    EdgeTier,
    Potentiation,
    beyond_chance,
    state_of,
    thinned,
    weight_at,
)
from domain.memories.vitals import InitialScores, MemorySettings, RetentionState
from tests.support.harness import START

SETTINGS = EdgeSettings()


def day(number):
    return START + timedelta(days=number)


def used(*days):
    return state_of(
        [EdgeActivation(day(number), ActivationCause.REPEATED) for number in days], SETTINGS
    )


histories = st.lists(
    st.builds(EdgeActivation, st.floats(0, 200).map(day), st.sampled_from(ActivationCause))
)


@given(histories, st.floats(0, 3000), st.floats(0, 3000))
def test_a_weight_is_a_fraction_and_only_falls_when_left_alone(pulses, idle, longer):
    assert 0 <= weight_at(pulses, day(idle), SETTINGS) <= 1
    later = weight_at(pulses, day(200 + idle + longer), SETTINGS)
    assert later <= weight_at(pulses, day(200 + idle), SETTINGS)
    assert weight_at(pulses, day(1000), SETTINGS) == 0


@given(histories)
def test_an_edge_fades_just_when_it_reaches_the_floor_and_its_past_lives_count_for_nothing(pulses):
    if trace := state_of(pulses, SETTINGS):
        expected = min(SETTINGS.floor, trace.curve.weight)
        assert trace.curve.at(trace.fades_at) == pytest.approx(expected)
        assert state_of(trace.pulses, SETTINGS) == trace


def test_an_unused_edge_halves_each_week_and_is_gone_after_two():
    trace = used(0)
    assert [trace.weight(day(n)) for n in (0, 7, 14.01)] == pytest.approx([0.4, 0.2, 0])


@pytest.mark.parametrize(
    ("days", "tier", "potentiation"),
    [
        ([0], EdgeTier.L1, Potentiation.NONE),
        ([0, 0], EdgeTier.L2, Potentiation.NONE),
        ([0] * 40, EdgeTier.L2, Potentiation.BURST),
        ([0, 1, 2, 3, 4, 5], EdgeTier.L3, Potentiation.NONE),
        ([0, 6.9, 14.1], EdgeTier.L1, Potentiation.WEEKLY),
        (range(0, 70, 7), EdgeTier.L3, Potentiation.FULL),
    ],
)
def test_tiers_and_potentiation_are_earned(days, tier, potentiation):
    trace = used(*days)
    assert (trace.tier, trace.potentiation(day(days[-1]))) == (tier, potentiation)


def test_potentiation_slows_decay_only_while_it_lasts():
    curve = used(*[0] * 5).curve
    assert curve.at(day(2)) / curve.weight == pytest.approx(0.5 ** (1 / 30))
    assert curve.at(day(32)) / curve.at(day(2)) == pytest.approx(0.5)


@pytest.mark.parametrize(
    "days", [[*range(0, 700, 7), *[700] * 100], [n / 10 for n in range(900)], range(400)]
)
def test_a_bounded_history_keeps_an_edges_standing(days):
    pulses = []
    for number in days:
        pulses = thinned([*pulses, EdgeActivation(day(number), ActivationCause.REPEATED)], SETTINGS)
    trace = state_of(pulses, SETTINGS)
    assert len(trace.pulses) == SETTINGS.history
    assert trace.potentiation(day(days[-1])) is Potentiation.FULL
    assert trace.curve.weight > 0.98


@pytest.mark.parametrize(
    ("together", "one", "other", "memories", "associated"),
    [
        (1, 1, 1, 1, True),
        (500, 500, 500, 500, True),
        (1, 1, 500, 1000, False),
        (250, 500, 500, 1000, False),
        (8, 8, 500, 1000, True),
    ],
)
def test_only_more_than_chance_counts(together, one, other, memories, associated):
    assert beyond_chance(together, one, other, memories, SETTINGS) is associated


@given(st.lists(st.sampled_from(Verdict)), st.floats(0, 1))
def test_no_run_of_verdicts_leaves_its_bounds(verdicts, importance):
    settings, worth, reputation = FeedbackSettings(), MemorySettings(), Reputation()
    vitals = RetentionState(
        endowment=InitialScores(importance, 0.5, 0.01), stored_at=START, fades_from=START
    )
    for verdict in verdicts:
        reputation = reputation.judged(verdict, START, settings)
        vitals = vitals.helped(START, worth) if verdict is Verdict.HELPFUL else vitals.misled(worth)
    assert -1 <= reputation.momentum <= 1
    assert 0 <= reputation.velocity_boost(settings) <= settings.velocity_cap
    settled = vitals.recomputed(worth)
    assert 0 <= settled.importance <= 1
    assert settled.strength(settled.weaker_than(0.1)) == pytest.approx(0.1)


def test_a_trait_is_lifted_only_for_doing_better_than_the_rest():
    settings = FeedbackSettings()
    praise = trait_lifts({Trait.ANY: (200, 0), Trait.RECENT: (150, 0)}, settings)
    assert praise[Trait.RECENT] == pytest.approx(0, abs=0.02)
    mixed = trait_lifts({Trait.ANY: (50, 50), Trait.RECENT: (40, 0)}, settings)
    assert mixed[Trait.RECENT] > 0.5
