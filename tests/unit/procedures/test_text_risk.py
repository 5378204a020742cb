import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad_vec
from scipy.special import expit, logit
from scipy.stats import norm

from carebench.demo.procedure_codes import simulate_procedures
from carebench.stats.procedures.procedure_risk import mean_logits
from carebench.stats.procedures.text_risk import code_texts, text_risks, useful_texts


@pytest.fixture(scope="module")
def registry():
    """Codes, descriptions, true logits, case counts and event counts."""
    random = np.random.default_rng(3)
    procedures = simulate_procedures(1500, random)
    logits = procedures.effects - 3
    cases = random.multinomial(60_000, procedures.shares)
    events = random.binomial(cases, expit(logits))
    columns = procedures.table.to_pydict()
    return (
        columns["procedure_code"],
        columns["procedure_description"],
        logits,
        cases * 1.0,
        events * 1.0,
    )


def test_rare_and_new_codes_come_nearer_the_truth_and_common_ones_keep_their_rate(registry):
    codes, descriptions, truth, cases, events = registry
    texts = code_texts(codes, descriptions)
    assert useful_texts(texts, cases, events) == ["pieces", "words"]
    plain, informed = (text_risks(text, cases, events).logits for text in ([], [texts["pieces"]]))
    for is_in in (cases == 0, (cases > 0) & (cases < 25)):
        assert is_in.sum() > 100
        assert np.mean((informed - truth)[is_in] ** 2) < 0.5 * np.mean((plain - truth)[is_in] ** 2)
        # Neither timid nor overconfident: the truth rises one for one with the estimate.
        assert np.polyfit(informed[is_in], truth[is_in], 1)[0] == pytest.approx(1, abs=0.2)
    is_common = events > 100
    assert_allclose(informed[is_common], logit(events[is_common] / cases[is_common]), atol=0.1)


@pytest.mark.parametrize("names", [[], ["words"]])
def test_new_codes_together_get_the_events_that_they_have(names):
    random = np.random.default_rng(0)
    kinds = np.arange(6000) % 2
    risks = expit(-3.5 + 2 * kinds + random.normal(0, 1.2, 6000))
    cases = np.where(np.arange(6000) < 2000, 200, 0)
    texts = code_texts([*map(str, range(6000))], np.where(kinds, "open", "closed"))
    events = random.binomial(cases, risks)
    logits = text_risks([texts[name] for name in names], cases * 1.0, events * 1.0).logits
    # Chance moves this ratio by about 0.03. The median code's risk would give 0.55 and 0.75.
    assert expit(logits[2000:]).mean() / risks[2000:].mean() == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("sd", [0, 1, 4])
def test_mean_logits_match_adaptive_integration(sd):
    logits = np.array([-9.0, -4, -1, 0, 3])
    expected = logit(quad_vec(lambda z: expit(logits + sd * z) * norm.pdf(z), -10, 10)[0])
    assert_allclose(mean_logits(logits, sd), expected, atol=0.01)


def test_descriptions_that_say_nothing_seldom_win(registry):
    codes, descriptions, _, cases, events = registry
    shuffles = (np.random.default_rng(seed).permutation(descriptions) for seed in range(10))
    choices = [useful_texts(code_texts(codes, own), cases, events) for own in shuffles]
    # By chance, each of two candidates gains 1 with a positive slope about one time in twelve.
    assert choices.count([]) >= 7


def test_codes_with_no_case_move_no_other_and_without_a_known_word_are_average(registry):
    codes, descriptions, _, cases, events = registry
    before = text_risks([code_texts(codes, descriptions)["words"]], cases, events)
    text = code_texts([*codes, "x", "y", "z"], [*descriptions, "", "zzz", "Open, zzz"])["words"]
    after = text_risks([text], np.pad(cases, (0, 3)), np.pad(events, (0, 3)))
    # Sums in another order move where the ridge's solver stops, by far less than its 0.001.
    assert_allclose(after.logits[:-3], before.logits, atol=1e-4)
    assert after.uses_words[-3:].tolist() == [False, False, True]
    assert after.logits[-3] == after.logits[-2] == after.average < after.logits[-1]


def test_pieces_stand_in_for_a_new_code_whose_words_are_all_unknown(registry):
    codes, descriptions, _, cases, events = registry
    texts = code_texts([*codes, "x", "y", "z"], [*descriptions, "Pancreatect", "Mammopex", "zzz"])
    counts = np.pad(cases, (0, 3)), np.pad(events, (0, 3))
    alone = text_risks([texts["words"]], *counts)
    both = text_risks([texts["words"], texts["pieces"]], *counts)
    assert not alone.uses_words[-3:].any()
    assert both.uses_words[-3:].tolist() == [True, True, False]
    assert both.logits[-2] < both.logits[-1] == alone.average < both.logits[-3]
    assert (both.logits == alone.logits)[alone.uses_words | (counts[0] > 0)].all()


def test_no_description_and_one_code_are_no_error():
    assert code_texts(["a", "b"], ["", "-"]) == {}
    assert not useful_texts(code_texts(["a"], ["hip"]), np.array([100.0]), np.array([30.0]))
