"""Wherever TPump or the server dies, running the script again ends with exactly the right rows."""

import itertools
import signal

import pytest

from utilities.sites import numbers, objects
from utilities.tpump_scripts import activity, figure, lines, load

# Nothing in it may happen twice: neither the SQL, nor a record, nor a task.
SCRIPT = """
.LOGTABLE job_log;
.LOGON sim/etl,etl;
DROP TABLE tally; DROP TABLE trail; DROP TABLE errors;
CREATE TABLE tally (id INTEGER, n INTEGER) UNIQUE PRIMARY INDEX (id);
CREATE MULTISET TABLE trail (id INTEGER, n INTEGER);
.BEGIN LOAD SESSIONS 2 PACK 30 CHECKPOINT 61 ERRORTABLE errors;
.LAYOUT rec; .FIELD id * VARCHAR(5) KEY;
.DML LABEL count DO INSERT FOR MISSING UPDATE ROWS;
UPDATE tally SET n = n + 1 WHERE id = :id;
INSERT INTO tally VALUES (:id, 1);
.DML LABEL note; INSERT INTO trail VALUES (:id, 1); DELETE FROM tally WHERE id = :id AND n < 0;
.IMPORT INFILE a.txt FORMAT VARTEXT LAYOUT rec APPLY count;
.IMPORT INFILE a.txt FOR 5 FORMAT VARTEXT LAYOUT rec APPLY count APPLY note WHERE id = '3';
.END LOAD;
INSERT INTO trail VALUES (-1, &SYSUPDCNT);
.LOGOFF;
"""


@pytest.fixture
def site(open_server):
    site = open_server("amps=2")
    site.sql("CREATE USER etl AS PERM = 1e8, PASSWORD = etl")
    site.write("a.txt", "".join(f"{n % 5}\n" for n in range(65)) + "x\n")
    return site


def finish_and_check(site):
    log = site.run("tpump", SCRIPT).stdout
    if activity(log):
        assert [count for _, _, count in activity(log)] == [60, 5, 5, 0, 1, 0]
        assert figure(log, "Candidate records considered") == [66, 5]
        assert figure(log, "Errors loggable to error table") == [1, 1]
    queries = """
        SELECT id, n FROM etl.tally;
        SELECT id, n FROM etl.trail;
        SELECT ImportSeq, SourceSeq, SMTSeq FROM etl.errors;
        SELECT COUNT(*) FROM DBC.TablesV WHERE DatabaseName = 'etl';
    """
    found = [sorted(tuple(map(int, row)) for row in result["rows"]) for result in site.sql(queries)]
    assert found == [[(n, 14) for n in range(5)], [(-1, 65), (3, 1)], [(1, 66, 1), (2, 4, 2)], [(3,)]], log


def test_the_connection_is_lost_before_each_request(site):
    finish_and_check(site)
    for request in itertools.count(1):
        site.sql(f"ALTER SYSTEM DROP ALL FAULTS; ALTER SYSTEM ADD FAULT cut DISCONNECT USER etl ON REQUEST {request}")
        if site.run("tpump", SCRIPT, status=None).returncode == 0:
            break
        finish_and_check(site)
    assert request > 50


# The requests before which a process is killed, and which one of their kind each is.
MOMENTS = [
    ("%CREATE MULTISET TABLE %errors%", 1),
    ("REPLACE MACRO%", 2),
    ("EXEC%", 1),
    ("EXEC%", 3),
    ("%;ET;BT;", 2),  # a pack has run, and is not committed
    ("INSERT INTO %errors%", 2),
    *(("%checkpoint''%", nth) for nth in range(1, 6)),
    ("%phase''%", 2),
    ("DROP MACRO%", 2),
    ("%ABORT FROM%", 1),
    ("INSERT INTO trail VALUES (-1%", 1),
]


@pytest.mark.parametrize("victim", ["client", "server"])
def test_a_process_is_killed_at_each_phase_and_checkpoint(site, victim):
    for matching, nth in MOMENTS:
        job = site.start_until("tpump", SCRIPT, matching=matching, nth=nth)
        site.kill(victim, job)
        finish_and_check(site)


def test_an_interrupt_ends_a_request_that_waits(site):
    assert site.start_until("tpump", SCRIPT, matching="EXEC%", nth=2).kill(signal.SIGINT).returncode == 12
    finish_and_check(site)


def test_without_robust_a_restart_repeats_what_followed_the_checkpoint(served):
    served.sql("CREATE MULTISET TABLE kiln (id INTEGER, n INTEGER)")
    served.write("in.txt", lines((n, 0) for n in range(1, 201)))
    script = load(options="SESSIONS 2 PACK 10 CHECKPOINT 100 ROBUST OFF")
    served.sql("ALTER SYSTEM ADD FAULT cut DISCONNECT MATCHING 'EXEC%' ON REQUEST 13")
    served.run("tpump", script, status=12)
    assert activity(served.run("tpump", script).stdout) == [("I", "kiln", 200)]
    assert numbers(served, "SELECT id FROM kiln") == sorted((n,) for n in [*range(1, 201), *range(101, 121)])
    assert objects(served) == ["kiln"]


def test_a_restart_refuses_another_script_and_a_shorter_file(served):
    served.sql("CREATE MULTISET TABLE kiln (id INTEGER, n INTEGER)")
    served.write("in.txt", lines((n, 0) for n in range(150)))
    script = load(options="SESSIONS 2 SERIALIZE ON CHECKPOINT 100 PACK 100")
    served.sql("ALTER SYSTEM ADD FAULT cut DISCONNECT MATCHING 'EXEC%' ON REQUEST 3")
    served.run("tpump", script, status=12)
    served.run("tpump", script.replace("SESSIONS 2", "SESSIONS 3"), status=8)
    served.run("tpump", script.replace("(11) KEY", "(11)").replace("n * VARCHAR(11)", "n * VARCHAR(11) KEY"), status=8)
    served.write("in.txt", "0|0\n")
    assert "its first 100 records are not" in served.run("tpump", script, status=12).stdout
    assert len(served.rows("SELECT id FROM kiln")) == 100


@pytest.mark.parametrize("checkpoint", [0, 61])
@pytest.mark.parametrize("changed", [[*range(70), *range(71, 150)], range(80), range(1, 151)])
def test_a_restart_refuses_other_records_before_its_last_pack(served, checkpoint, changed):
    served.sql("CREATE MULTISET TABLE kiln (id INTEGER, n INTEGER)")
    served.write("in.txt", lines((n, 0) for n in range(150)))
    script = load(options=f"SESSIONS 1 CHECKPOINT {checkpoint} PACK 50")
    served.sql("ALTER SYSTEM ADD FAULT cut DISCONNECT MATCHING 'EXEC%' ON REQUEST " + ("4" if checkpoint else "3"))
    served.run("tpump", script, status=12)
    served.write("in.txt", lines((n, 0) for n in changed))
    assert "The source has changed" in served.run("tpump", script, status=12).stdout
    served.write("in.txt", lines((n, 0) for n in range(150)))
    served.run("tpump", script)
    assert numbers(served, "SELECT id FROM kiln") == [(n,) for n in range(150)]
