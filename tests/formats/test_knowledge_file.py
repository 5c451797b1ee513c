import pytest

from dagsmith import InputError, Knowledge, read_knowledge


def test_reads_a_file_saved_on_windows(tmp_path):
    path = tmp_path / "known.toml"
    text = 'require = [["Größe", "B"]]\r\nforbid = []\r\ntiers = []\r\nmax_parents = 2\r\n'
    path.write_bytes(text.encode("utf-8-sig"))
    assert read_knowledge(path) == Knowledge(require=[("Größe", "B")], max_parents=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('tiers = ["A", "B"]', "each tier must be a list"),
        ('tiers = [["A"], ["B", "A"]]', "'A' is in more than one tier"),
        ('independent = [{ x = "A", y = "B", givn = "C" }]', "did you mean 'given'"),
        ('independent = [{ x = "A" }]', "has x, y and perhaps given"),
        ('polytree = "yes"', "true or false"),
        ("parent_limits = { A = -1 }", "parent limit of 'A'"),
        ('required = [["A", "B"]]', "did you mean 'require'"),
        ('require = ["A", "B"]', "list of pairs"),
        ("require = 3", "list of pairs"),
        ("\nrequire = [[A, B]]", "line 2"),
    ],
)
def test_nothing_is_ignored(tmp_path, text, message):
    path = tmp_path / "known.toml"
    path.write_text(text)
    with pytest.raises(InputError, match=rf"known\.toml: .*{message}"):
        read_knowledge(path)
