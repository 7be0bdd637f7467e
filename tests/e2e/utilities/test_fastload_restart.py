"""FastLoad's paused state, restarts and load slots."""

import os
import signal

import pytest

from utilities.sites import LOGON, wait_until
from utilities.test_fastload import KILN, ROWS, script, totals

UNLOCK = f"LOGON {LOGON}; BEGIN LOADING kiln ERRORFILES kiln_e1, kiln_e2; END LOADING;"


def lines(ids):
    return "".join(f"{n},k\n" for n in ids)


def rows(ids):
    return [[str(n), "k"] for n in ids]


def test_several_files_load_in_several_runs(site):
    site.sql(KILN)
    site.write("kilns.txt", "heading\n" + lines([1, 2, "x"]))
    job = site.run("fastload", script(before="RECORD 2;").replace("END LOADING;", ""), status=4)
    assert "Highest return code encountered = '4'." in job.stdout
    assert job.stdout.endswith(" FastLoad Paused\n")
    assert site.error(ROWS) == 2652
    assert site.rows("LOCKING kiln_e1 FOR ACCESS SELECT ErrorCode FROM kiln_e1") == [["2679"]]

    site.write("kilns.txt", lines([2, 3]))
    job = site.run("fastload", script())
    assert "FastLoad RESTARTED" in job.stdout
    assert totals(job) == [6, 1, 0, 3, 1]
    assert site.rows(ROWS) == rows([1, 2, 3])


def test_a_paused_table_is_freed_by_an_empty_load(served):
    served.sql(KILN)
    served.write("kilns.txt", lines([1, 2]))
    served.run("fastload", script().replace("END LOADING;", ""), status=4)
    served.run("fastload", UNLOCK + "DELETE kiln WHERE id = 2;")
    assert served.rows(ROWS) == rows([1])


def test_no_restart_once_the_error_tables_were_dropped(served):
    served.sql(KILN)
    served.write("kilns.txt", lines([1]))
    served.run("fastload", script().replace("END LOADING;", ""), status=4)
    assert "RDBMS error 2635" in served.run("fastload", script(before="DROP TABLE kiln_e1;"), status=12).stdout
    served.run("fastload", script(before=f"DROP TABLE kiln_e2; DROP TABLE kiln; {KILN};"))
    assert served.rows(ROWS) == rows([1])


def test_a_restart_checks_the_signature_of_its_input(served):
    served.sql(KILN)
    served.write("kilns.txt", lines(range(5)) + "short\n")
    served.run("fastload", script(begin="CHECKPOINT 2"), status=12)
    for other in ([0, 2, 1, 3, 4], [0, 1]):
        served.write("kilns.txt", lines(other))
        assert "signature does not match" in served.run("fastload", script(), status=12).stdout
    served.write("kilns.txt", lines([0, 1, 2, 3, 9]))
    job = served.run("fastload", script())
    assert "The last checkpoint was taken at row: 4\n" in job.stdout
    assert totals(job) == [5, 0, 0, 5, 0]


@pytest.mark.parametrize("remedy", ["a higher limit", "a corrected file"])
def test_the_error_limit_pauses_the_job(served, remedy):
    served.sql(KILN)
    served.write("kilns.txt", lines([1, "x", "y", "z", 2]))
    for _ in range(2):
        assert "error limit of 2" in served.run("fastload", script(before="ERRLIMIT 2;"), status=12).stdout
    assert served.rows("LOCKING kiln_e1 FOR ACCESS SELECT COUNT(*) FROM kiln_e1") == [["3"]]
    if remedy == "a higher limit":
        assert totals(served.run("fastload", script(before="ERRLIMIT 4;"))) == [5, 3, 0, 2, 0]
    else:
        served.write("kilns.txt", lines([1, 2]))
        assert totals(served.run("fastload", script(before="ERRLIMIT 2;"))) == [7, 3, 0, 2, 2]
    assert served.rows(ROWS) == rows([1, 2])


# With CHECKPOINT 4, the ten records make three checkpoints, and one session sends three times.
STOPS = [
    ("BEGIN LOADING%", 1),
    ("DEFINE LOADING%", 1),
    *[(request, nth) for nth in (1, 2, 3) for request in ("SEND RECORDS", "CHECKPOINT LOADING%")],
    ("END LOADING", 1),
]


@pytest.mark.parametrize("victim", ["client", "server"])
@pytest.mark.parametrize(
    ("index", "counts"), [("UNIQUE PRIMARY INDEX (id)", [10, 2, 0, 6, 2]), ("NO PRIMARY INDEX", [10, 2, 0, 8, 0])]
)
def test_a_kill_at_any_point_loses_and_repeats_nothing(open_server, victim, index, counts):
    site = open_server("amps=2")
    ids = [1, "x", 2, 2, 3, 4, "y", 5, 6, 1]
    good = [n for n in ids if isinstance(n, int)]
    site.write("kilns.txt", lines(ids))
    load = script(before="SESSIONS 1;", begin="CHECKPOINT 4")
    site.sql(f"CREATE MULTISET TABLE kiln (id INTEGER NOT NULL, name VARCHAR(10)) {index}")
    for matching, nth in STOPS:
        job = site.start_until("fastload", load, matching=matching, nth=nth)
        site.kill(victim, job)
        assert totals(site.run("fastload", load)) == counts, (matching, nth)
        loaded, errors, *_ = site.sql(f"{ROWS}; SELECT COUNT(*) FROM kiln_e1; DELETE kiln; DROP TABLE kiln_e1")
        assert loaded["rows"] == rows(sorted(good if counts[-1] == 0 else set(good)))
        assert errors["rows"] == [["2"]]


def test_a_checkpoint_that_the_client_never_heard_of_counts(served):
    served.sql("CREATE MULTISET TABLE kiln (id INTEGER, name VARCHAR(10)) NO PRIMARY INDEX")
    served.sql("ALTER SYSTEM ADD FAULT cut DISCONNECT AFTER COMMIT MATCHING 'CHECKPOINT LOADING%'")
    served.write("kilns.txt", lines(range(5)))
    served.run("fastload", script(begin="CHECKPOINT 2"), status=12)
    served.wait_for_logoffs()
    assert "taken at row: 2\n" in served.run("fastload", script()).stdout
    assert served.rows(ROWS) == rows(range(5))


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 12), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_job_that_is_stopped_while_it_waits_for_a_pipe_resumes(local, how, status):
    local.sql(KILN)
    os.mkfifo(local.folder / "kilns.txt")
    job = local.start("fastload", script(begin="CHECKPOINT 2"))
    with (local.folder / "kilns.txt").open("w") as pipe:
        print(lines(range(3)), end="", file=pipe, flush=True)
        wait_until(lambda: "Checkpoint taken at row 2" in job.stdout)
        assert job.kill(how).returncode == status
    job = local.start("fastload", script())
    local.write("kilns.txt", lines(range(5)))
    assert totals(job.wait()) == [5, 0, 0, 5, 0]


def test_a_down_amp_pauses_the_job(served):
    served.sql(KILN)
    os.mkfifo(served.folder / "kilns.txt")
    job = served.start("fastload", script(begin="CHECKPOINT 2"))
    with (served.folder / "kilns.txt").open("w") as pipe:
        print(lines(range(3)), end="", file=pipe, flush=True)
        wait_until(lambda: "Checkpoint taken at row 2" in job.stdout)
        served.sql("ALTER SYSTEM AMP 1 DOWN")
    assert job.wait(12).stdout.endswith(" FastLoad Paused\n")
    served.run("fastload", script(), status=12)
    served.sql("ALTER SYSTEM AMP 1 UP")
    job = served.start("fastload", script())
    served.write("kilns.txt", lines(range(3)))
    assert totals(job.wait()) == [3, 0, 0, 3, 0]


def test_a_job_without_a_slot_waits_only_if_it_has_tenacity(open_server):
    site = open_server("max_load_tasks=1")
    site.sql(f"{KILN}; CREATE TABLE oven AS kiln WITH NO DATA")
    os.mkfifo(site.folder / "ovens.txt")
    holder = site.start("fastload", script().replace("kiln", "oven"))
    wait_until(lambda: "BEGIN LOADING COMPLETE" in holder.stdout)
    site.write("kilns.txt", lines([1]))
    assert "RDBMS error 2633" in site.run("fastload", script(), status=12).stdout
    assert site.run("fastload", script(), "-t", 1, "-s", 30, status=12).stdout.count("RDBMS error 2633") == 3

    waiter = site.start("fastload", script(before="TENACITY 1000; SLEEP 2;"))
    wait_until(lambda: "RDBMS error 2633" in waiter.stdout)
    site.write("ovens.txt", "")
    assert totals(holder.wait()) == [0, 0, 0, 0, 0]
    assert totals(waiter.wait()) == [1, 0, 0, 1, 0]
