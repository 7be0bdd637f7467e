"""tdsim lesson. Each lesson asserts its own point, in its claims."""

from pathlib import Path

import pytest

LESSONS = sorted((Path(__file__).parents[2] / "lessons").glob("*.md"))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_makes_its_point(tdsim, lesson):
    text = lesson.read_text()
    assert "<!-- claim:" in text
    shown = tdsim.run("lesson", int(lesson.stem[:2])).stdout
    assert text.startswith("# " + shown.splitlines()[0])
    assert "claim:" not in shown


def test_the_list_has_them_all(tdsim):
    lines = tdsim.run("lesson").stdout.splitlines()[: len(LESSONS)]
    assert [line.split()[1] for line in lines] == [path.stem[3:] for path in LESSONS]
    assert tdsim.run("lesson", "Skew").stdout.startswith("Skew")
    assert "lists the lessons" in tdsim.run("lesson", "11", status=2).stderr


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("\ufeff# T\r\n```SQL as a\r\nSEL 1\r\n```\r\n<!-- claim: a.requests > 0 -->\r\n", 0, ""),
        ("# T\n```sql as a\nSEL 1\n```\n<!-- claim: a.io_count\n > 5 -->", 1, "line 5: this claim does not hold"),
        ("# T\n```sql\nSEL * FROM gone\n```", 1, "line 2: Error 3807"),
        ("# T\r```sql\rSEL * FROM gone\r```", 1, "line 2: Error 3807"),
        ("# T\n```sql fails 3807\nSEL 1\n```", 1, "error 3807 was expected"),
        ("# T\n```sql as\nSEL 1\n```", 2, "line 2: after"),
        ("# T\n```load\nmany\n```", 2, "not a number of rows"),
        ("# T\n\n```sql\nSEL 1", 2, "line 3: this is not closed"),
        ("", 2, "title"),
        ("# T\n  <!--Claim: 1 = 0 -->", 1, "does not hold"),
        ("# T\nSo <!-- claim: 1 = 0 -->", 2, "must begin its line"),
        ("# T\n<!-- note --> So\n<!-- claim: 1 = 0 -->", 2, "line 2: nothing may follow"),
        ("# T\n1. Try:\n   ~~~sql\n   SEL * FROM gone\n   ~~~", 1, "Error 3807"),
        ("# T\n```sql fails 2646\n-- nothing\n```", 2, "no statement"),
        ("# T\n```sql as FullScan\nSEL 1\n```\n<!-- claim: FullScan.io_count = 0 -->", 0, ""),
        ("# T\n```load\n1,000\n```", 2, "Commas separate"),
        ("# T\n```sql\nBT; CT t (a INT);\n```\n```sql\nET;\n```", 0, ""),
    ],
)
def test_a_lesson_of_ones_own(tdsim, tmp_path, text, status, words):
    (tmp_path / "mine.md").write_text(text, encoding="utf-8", newline="")
    assert words in tdsim.run("lesson", tmp_path / "mine.md", status=status).stderr
