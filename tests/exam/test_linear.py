from stonefield.models.linear import Linear

A, B = Linear.of("a"), Linear.of("b")


def test_like_terms_are_collected_and_those_that_cancel_go():
    assert (A + B + Linear(2)) * 3 - A == Linear(6, {"a": 2, "b": 3})
    assert A + B - A == B and (A + Linear(5)) * 0 == Linear()


def test_the_order_of_terms_is_kept_but_does_not_tell_forms_apart():
    assert list((B + A).terms) == ["b", "a"]
    assert len({A + B, B + A, A - B}) == 2
