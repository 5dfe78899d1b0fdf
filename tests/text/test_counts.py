from scipy import sparse

from isthmus._text.counts import count, count_known, document_frequency


def test_counting():
    vocabulary, counts = count([["b", "a", "b"], [], ["a"]])
    assert vocabulary == ["b", "a"]
    assert counts.toarray().tolist() == [[2, 1], [0, 0], [0, 1]]


def test_unknown_terms_are_left_out():
    counts = count_known([["x"], ["a", "x", "a"], []], {"b": 0, "a": 1})
    assert counts.toarray().tolist() == [[0, 0], [0, 2], [0, 0]]


def test_a_fractional_count_is_that_fraction_of_a_document():
    assert document_frequency(sparse.csr_array([[3, 0.25], [1, 0.5]])).tolist() == [2, 0.75]
