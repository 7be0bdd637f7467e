"""TPT's checkpoint files, and the restart of its loads."""

import pytest

from utilities.sites import objects
from utilities.tpt_jobs import KILN, SCHEMA, arguments, into_kiln, kilns, lines, query, reader, script, tbuild, writer

ROWS = 5000


def inserting(name, table="kiln"):
    return f"STEP {name} (APPLY ('INSERT {table} ({ord(name)}, ''{name}'', NULL)') TO OPERATOR ($DDL););"


def names(site):
    return [name for _, name, _ in kilns(site)]


def test_a_failed_job_restarts_at_its_step(served):
    served.sql(KILN)
    log = tbuild(served, script(inserting("a"), inserting("b", "later"), inserting("c")), status=12)
    assert "Job step b terminated (status 12)" in log
    assert names(served) == ["a"]
    log = tbuild(served, script(inserting("a"), inserting("b"), inserting("c")))
    assert "This is a restart job; it restarts at step b." in log
    assert names(served) == ["a", "b", "c"]
    assert list((served.folder / ".tbuild/checkpoint").iterdir()) == []


def test_the_checkpoint_belongs_to_the_name_and_not_to_the_script(served):
    served.sql(KILN)
    tbuild(served, script(inserting("a"), inserting("b", "later")), status=12)
    tbuild(served, script(inserting("x"), inserting("y")))
    assert names(served) == ["a", "y"]


def test_twbrmcp_forgets_a_failure_and_tlogview_shows_it(served):
    served.sql(KILN)
    tbuild(served, script(inserting("a"), inserting("b", "later")), status=12)
    assert "RDBMS error 3807" in served.run("tlogview", "", "-j", "kilns-1").stdout
    served.run("twbrmcp", "", "kilns")
    assert "Job id is kilns-2," in tbuild(served, script(inserting("x"), inserting("y")))
    assert names(served) == ["a", "x", "y"]


def test_flags_choose_the_steps(served):
    served.sql(KILN)
    tbuild(served, script(inserting("a"), inserting("b", "later"), inserting("c")), "-s", "b", "-n", status=12)
    assert names(served) == ["c"]


def test_the_error_limit_pauses_a_load(served):
    served.sql(KILN)
    served.write("in.txt", "1|a|\nx|b|\ny|c|\n")
    tbuild(served, script(SCHEMA, into_kiln(attributes="ErrorLimit = 1")), status=12)
    assert served.error("SELECT * FROM kiln") == 2652
    assert "restarting the job" in tbuild(served, script(SCHEMA, into_kiln()))
    assert names(served) == ["a"]
    assert served.rows("SELECT COUNT(*) FROM kiln_ET") == [["2"]]


def test_a_load_in_stages(served):
    served.sql(KILN)
    for content in ("1|a|\n", "2|b|\n"):
        served.write("in.txt", content)
        tbuild(served, script(SCHEMA, into_kiln(attributes="PauseAcq = 'Y'")))
    tbuild(served, script("APPLY TO OPERATOR ($LOAD ATTR (TargetTable = 'kiln'));"))
    assert names(served) == ["a", "b"]
    assert objects(served) == ["kiln"]


@pytest.mark.parametrize("victim", ["client", "server"])
@pytest.mark.parametrize(
    ("operator", "request_", "nth"),
    [
        ("$LOAD", "END LOADING%", 1),
        ("$LOAD", "DROP TABLE%kiln_RL%", 1),
        ("$UPDATE", "END MLOAD%", 1),
        ("$UPDATE", "DROP TABLE%kiln_RL%", 1),
        ("$STREAM", "%EXEC%", 30),
        ("$STREAM", "DROP TABLE%kiln_RL%", 1),
        ("$INSERTER", "ET%", 1),
    ],
)
def test_a_killed_job_ends_with_each_row_once(served, victim, operator, request_, nth):
    served.sql("CREATE MULTISET TABLE kiln (id INTEGER, name VARCHAR(9), lit DATE) PRIMARY INDEX (id)")
    served.write("in.txt", "".join(f"{n}||\n" for n in range(ROWS)))
    text = script(SCHEMA, into_kiln(operator))
    job = served.start_until("tbuild", "", *arguments(served, text), matching=request_, nth=nth)
    served.kill(victim, job)
    tbuild(served, text)
    assert served.rows("SELECT COUNT(*), COUNT(DISTINCT id) FROM kiln") == [[str(ROWS)] * 2]
    assert objects(served) == ["kiln"]


def test_a_restart_does_not_append_twice(served):
    served.sql("CREATE TABLE many AS (SELECT day_of_calendar AS n FROM Sys_Calendar.CALENDAR WHERE n <= 3) WITH DATA")
    served.write("out.txt", "old\n")
    target = writer("Format = 'Delimited', OpenMode = 'WriteAppend'")
    source = query("SEL n FROM many ORDER BY 1")
    step = f"APPLY TO {target}, APPLY ('INSERT later (:n)') TO OPERATOR ($INSERTER) SELECT * FROM {source};"
    tbuild(served, script(step), status=12)
    served.sql("CREATE TABLE later (n INTEGER)")
    tbuild(served, script(step))
    assert lines(served) == ["old", "1", "2", "3"]
    assert served.rows("SELECT COUNT(*) FROM later") == [["3"]]


def test_a_stream_refuses_a_file_that_has_arrived_before_its_checkpoint(served):
    served.sql(KILN)
    served.write("b.txt", "2|b|\n3|c|\n")
    served.write("c.txt", "malformed\n")
    text = script(SCHEMA, into_kiln("$STREAM", source=reader(file="?.txt")))
    tbuild(served, text, status=12)
    served.write("a.txt", "1|a|\n")
    served.write("c.txt", "4|d|\n")
    assert "The source has changed" in tbuild(served, text, status=12)
    (served.folder / "a.txt").rename(served.folder / "d.txt")
    tbuild(served, text)
    assert names(served) == ["a", "b", "c", "d"]


def test_advice_counts_a_load_that_was_restarted(served):
    served.sql(KILN)
    served.write("in.txt", "1|a|\nx|b|\ny|c|\n")
    tbuild(served, script(SCHEMA, into_kiln(attributes="ErrorLimit = 1")), status=12)
    tbuild(served, script(SCHEMA, into_kiln()))
    assert "sandbox.kiln" in served.tdsim.run("advise", *served.options()).stdout
