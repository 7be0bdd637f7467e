"""Wherever MultiLoad or the server dies, running the script again ends with exactly the right rows."""

import itertools

import pytest

from utilities.mload_scripts import imports, statistics

USER = "CREATE USER etl AS PERM = 1e8, PASSWORD = etl"

# Nothing in it may happen twice: neither the SQL, nor a record, nor a task.
SCRIPT = """
.LOGTABLE job_log;
.LOGON sim/etl,etl;
DROP TABLE tally; DROP TABLE trail; DROP TABLE ET_tally; DROP TABLE UV_tally;
CREATE TABLE tally (id INTEGER, n INTEGER) UNIQUE PRIMARY INDEX (id);
CREATE MULTISET TABLE trail (id INTEGER, n INTEGER) INDEX (n);
INSERT INTO trail VALUES (-1, 0);
.BEGIN MLOAD TABLES tally, trail CHECKPOINT 60 SESSIONS 2;
.LAYOUT rec; .FIELD id * VARCHAR(5);
.DML LABEL count DO INSERT FOR MISSING UPDATE ROWS;
UPDATE tally SET n = n + 1 WHERE id = :id;
INSERT INTO tally VALUES (:id, 1);
.DML LABEL note; INSERT INTO trail VALUES (:id, 1);
.DML LABEL miss; DELETE FROM tally WHERE id = :id AND n < 0;
.IMPORT INFILE a.txt FORMAT VARTEXT LAYOUT rec APPLY count APPLY note WHERE id <> 'x';
.IMPORT INFILE a.txt FOR 20 FORMAT VARTEXT LAYOUT rec APPLY count APPLY miss WHERE id = '3';
.END MLOAD;
INSERT INTO trail VALUES (-2, &SYSUPDCNT);
.BEGIN DELETE MLOAD TABLES trail; DELETE FROM trail WHERE id BETWEEN 0 AND 4; .END MLOAD;
INSERT INTO trail VALUES (-3, &SYSDELCNT);
.LOGOFF;
"""
RECORDS = "".join(f"{n % 10}\n" for n in range(130)) + "x\n"


@pytest.fixture
def site(open_server):
    site = open_server("amps=2", "load_apply_rows=60")
    site.sql(USER)
    site.write("a.txt", RECORDS)
    return site


def finish_and_check(site):
    log = site.run("mload", SCRIPT).stdout
    if "tally" in statistics(log):
        assert statistics(log)["tally"] == (10, 140, 0, 1, 2)
        assert imports(log) == [(131, 261, 0, 0), (20, 22, 0, 0)]
    queries = """
        SELECT id, n FROM etl.tally;
        SELECT id, n FROM etl.trail;
        SELECT ImportSeq, SourceSeq FROM etl.ET_tally;
        SELECT ImportSeq, SourceSeq FROM etl.UV_tally;
        SELECT COUNT(*) FROM DBC.TablesV WHERE DatabaseName = 'etl';
    """
    found = [sorted(tuple(map(int, row)) for row in result["rows"]) for result in site.sql(queries)]
    assert found == [
        [(n, 15) for n in range(10)],
        [(-3, 65), (-2, 140), (-1, 0)] + [(n, 1) for n in range(5, 10) for _ in range(13)],
        [(1, 131)],
        [(2, 4), (2, 14)],
        [(4,)],
    ], log


def test_the_connection_is_lost_before_each_request(site):
    finish_and_check(site)
    for request in itertools.count(1):
        site.sql(f"ALTER SYSTEM DROP ALL FAULTS; ALTER SYSTEM ADD FAULT cut DISCONNECT USER etl ON REQUEST {request}")
        if site.run("mload", SCRIPT, status=None).returncode == 0:
            break
        site.wait_for_logoffs()
        finish_and_check(site)
    assert request > 60


# The requests of the two tasks before which a process is killed, and which one of their kind each is.
MOMENTS = [
    ("BEGIN MLOAD%", 1),
    ("DEFINE LOADING%", 2),
    ("SEND RECORDS", 1),
    *(("CHECKPOINT LOADING%", nth) for nth in (1, 2, 3, 4)),
    *(("APPLY MLOAD", nth) for nth in (1, 2, 3)),
    ("END MLOAD", 1),
    ("%''step 8''%", 1),  # the job has ended, and the log does not say so yet
    ("APPLY MLOAD DELETE%", 1),
    ("END MLOAD", 2),
    ("%''step 10''%", 1),
]


@pytest.mark.parametrize("victim", ["client", "server"])
def test_a_process_is_killed_at_each_phase_and_checkpoint(site, victim):
    for matching, nth in MOMENTS:
        job = site.start_until("mload", SCRIPT, matching=matching, nth=nth)
        site.kill(victim, job)
        finish_and_check(site)
