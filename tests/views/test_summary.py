from dagsmith import describe, learn, summarise

DATA = {"rain": list("nnyy") * 20, "[red]\x1b[2J": list("nnyy") * 19 + list("nyyy")}


def test_names_the_score_and_the_open_directions():
    text = summarise(learn(DATA, score="bic", algorithm="anneal"))
    assert all(word in text for word in ("bic", "anneal", "not determined by the data"))


def test_claims_no_tie_under_a_score_that_is_not_equivalent():
    assert "may score differently" in summarise(learn(DATA, score="k2"))


def test_a_required_direction_is_not_open():
    text = summarise(learn(DATA, require=[tuple(DATA)]))
    assert "shared by all" in text
    assert "not determined" not in text


def test_names_cannot_steer_the_terminal():
    for text in (summarise(learn(DATA)), str(describe(DATA))):
        assert r"[red]\x1b[2J" in text
        assert "\x1b" not in text
