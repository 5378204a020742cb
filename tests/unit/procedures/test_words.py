import pytest

from carebench.stats.procedures.words import count_tokens, words, words_and_pieces
from support.reference import shared


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Inject/infus IL-2, w_o  graft", ["inject", "infus", "il", "2", "w", "o", "graft"]),
        ("GEFÄSSNAHT Gefäßnaht Gefa\u0308ßnaht", ["gefässnaht"] * 3),
        ("Удаление ПОЧКИ", ["удаление", "почки"]),
        ("BİYOPSİ biyopsi", ["biyopsi"] * 2),
        ("पित्ताशय निकालना", ["पित्ताशय", "निकालना"]),
        ("\uff2c\uff21\uff30 胆嚢摘出術", ["lap", "胆嚢摘出術"]),
        (" -- ", []),
    ],
)
def test_words_are_folded_runs_of_letters_and_digits(description, expected):
    assert words(description) == expected


@pytest.mark.parametrize(
    ("first", "second", "piece"),
    [
        ("Lap", "laparoscopic", "lap-"),
        ("laparotomy", "laparoscopic", "laparo-"),
        ("colectomy", "NEPHRECTOMY", "-ectomy"),
        ("胃切除術", "肝部分切除", "-切除-"),
        ("위절제술", "간절제술", "-절제-"),
    ],
)
def test_pieces_join_descriptions_that_share_no_word(first, second, piece):
    assert not {*words(first)} & {*words(second)}
    assert piece in {*words_and_pieces(first)} & {*words_and_pieces(second)}


def test_a_repeated_word_counts_twice():
    counts = count_tokens(["hip and hip", "", "Knee and"], words)
    assert counts.tokens == ["and", "hip", "knee"]
    assert counts.matrix.toarray().tolist() == [[1, 2, 0], [0, 0, 0], [1, 0, 1]]


def test_pieces_link_the_abbreviated_icd9_titles():
    lines = shared("data/icd9-procedures/CMS32_DESC_SHORT_SG.txt").read_text("latin-1").splitlines()
    titles, isolated = [line.partition(" ")[2] for line in lines], {}
    for split in (words, words_and_pieces):
        has_token = (count_tokens(titles, split).matrix > 0).astype(int)
        isolated[split] = (has_token @ (has_token.sum(axis=0) > 1) == 0).sum()
    print(len(titles), "titles; sharing no word, and no piece:", *map(int, isolated.values()))
    assert isolated[words_and_pieces] < isolated[words] / 10
