from hypothesis import given
from hypothesis import strategies as st

from benchmarks.reflection import PLANTED, in_process, simulated
from domain.tasks.attempts import Attempt
from domain.tasks.episodes import Outcome
from domain.tasks.findings import AnomalyKind
from domain.tasks.reflection import reflect
from tests.support.hostile import examples

S, P, F = Outcome


def reflected(*groups):
    """Each group is a count and an attempt's fields."""
    rows = [fields for count, *fields in groups for _ in range(count)]
    attempts = [Attempt(str(number), "", *fields) for number, fields in enumerate(rows)]
    return reflect(attempts, attempts, [], 0.03, 20)


def test_a_planted_factor_comes_first_and_noise_yields_next_to_nothing():
    assert all(in_process(simulated(n, 0.85, 0.35))[0][0] == PLANTED for n in range(10))
    assert sum(in_process(simulated(n, 0.5, 0.5))[2] > 0 for n in range(30)) <= 2


def test_a_hard_task_type_blames_none_of_its_actions():
    hard = [(40, F, "hard", ["dig"]), (10, S, "hard", ["dig"]), (8, F, "hard"), (2, S, "hard")]
    easy = [(2, F, "easy", ["dig"]), (8, S, "easy", ["dig"]), (10, F, "easy"), (40, S, "easy")]
    assert [each.name for each in reflected(*hard, *easy).failure_factors] == ["hard"]


def test_an_action_that_only_keeps_company_is_no_factor():
    groups = [(40, S, None, ["test", "log"]), (10, S, None, ["test"]), (10, P, None, ["log"])]
    (factor,) = reflected(*groups, (40, P)).success_factors
    assert (factor.name, factor.accompanied_by, factor.effect) == ("test", ["log"], 0.5)


def test_an_order_and_an_outlier_are_found():
    found = reflected((30, P, None, ["a", "b"], 10), (1, P, None, ["b", "a"], 900))
    assert [each.actions for each in found.patterns] == [("a", "b")]
    assert [(a.kind, a.evidence) for a in found.anomalies] == [(AnomalyKind.SLOW_EPISODE, ["30"])]


@examples(40)
@given(st.lists(st.tuples(st.sampled_from(Outcome), st.lists(st.sampled_from("abc"))), max_size=6))
def test_a_tiny_sample_shows_nothing(episodes):
    assert not reflected(*((1, outcome, None, names) for outcome, names in episodes)).insights
