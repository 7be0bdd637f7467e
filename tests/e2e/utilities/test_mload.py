"""MultiLoad's tasks."""

import os
import re

import pytest

from utilities.mload_scripts import START, imports, statistics, tables
from utilities.record_bytes import date, framed, indicators, integer, varchar
from utilities.sites import numbers, wait_until

KILN = "CREATE TABLE kiln (id INTEGER NOT NULL, heat SMALLINT) UNIQUE PRIMARY INDEX (id);"
LAYOUT = ".LAYOUT rec; .FIELD id * VARCHAR(11); .FIELD heat * VARCHAR(6);"
INSERT = "INSERT INTO kiln VALUES (:id, :heat);"


def load(options="", dml=INSERT, source="INFILE day.txt FORMAT VARTEXT", layout=LAYOUT):
    return f"""{START}.BEGIN IMPORT MLOAD TABLES kiln {options}; {layout} .DML LABEL put; {dml}
        .IMPORT {source} LAYOUT rec APPLY put; .END MLOAD;"""


def lines(ids, bad=()):
    return "".join(f"{n}|{'x' if n in bad else n % 100}\n" for n in ids)


def test_an_upsert_and_its_log(site):
    site.sql(KILN + "INSERT INTO kiln VALUES (1, 10); INSERT INTO kiln VALUES (2, 20)")
    site.write("day.txt", "op|id|heat\nU|1|11\nU|3|-\nX|2|0\nU|oops|5\nU|3|33\nI|2|22\n")
    script = f"""{START}
        .SET DB TO 'sandbox';
        .BEGIN IMPORT MLOAD TABLES &DB..kiln ERRLIMIT 50 CHECKPOINT 15;
        .LAYOUT rec;  .FILLER op * VARCHAR(1);  .field id*varchar(11);  .FIELD heat * VARCHAR(06) NULLIF heat = '-';
        .DML LABEL up DO INSERT FOR MISSING UPDATE ROWS;
        UPDATE &DB..kiln SET heat = :heat WHERE id = :id;
        INSERT INTO &DB..kiln (id, heat) VALUES (:id, :heat);
        .DML LABEL add IGNORE DUPLICATE ROWS;
        INSERT INTO kiln (id = :id, heat = CAST(:heat AS INTEGER));
        .IMPORT INFILE day.txt FROM 2 FORMAT VARTEXT'|' LAYOUT rec APPLY up WHERE op = 'U' APPLY add WHERE op = 'I';
        .END MLOAD;
        .DISPLAY '&SYSINSCNT &SYSUPDCNT1 &SYSDELCNT &SYSETCNT &SYSRCDCNT &SYSAPLYCNT1 &SYSNOAPLYCNT' TO FILE out.txt;
        .IF &SYSUVCNT > 0 THEN;  .LOGOFF 24;  .ENDIF;
        .LOGOFF;
    """
    log = re.sub(r"\d\d:\d\d:\d\d", "10:00:05", site.run("mload", script, status=24).stdout)
    assert numbers(site, "SELECT * FROM kiln") == [(1, 11), (2, 20), (3, 33)]
    assert site.read("out.txt") == b"1 2 0 1 6 5 1\n"
    assert tables(site) == {"kiln", "ET_kiln", "UV_kiln"}
    where = "ImportSeq, DMLSeq, ApplySeq, SourceSeq"
    assert numbers(site, f"SELECT {where}, ErrorCode FROM ET_kiln") == [(1, 1, 1, 5, 2679)]
    assert numbers(site, f"SELECT {where}, DBCErrorCode, id, heat FROM UV_kiln") == [(1, 2, 2, 7, 2794, 2, 22)]
    phases = ["Preliminary Phase", "DML Transaction Phase", "Acquisition Phase", "Application Phase", "Task Cleanup"]
    assert re.findall(r"= +MultiLoad (.*Phase|.*Cleanup)", log) == phases
    assert (
        "**** 10:00:05 UTY1803 Import processing statistics\n"
        "     .                                       IMPORT  1     Total thus far\n"
        "     .                                       =========     ==============\n"
        "     Candidate records considered:........          6.......          6\n"
        "     Apply conditions satisfied:..........          5.......          5\n"
        "     Candidate records not applied:.......          1.......          1\n"
        "     Candidate records rejected:..........          0.......          0\n"
    ) in log
    assert (
        "**** 10:00:05 UTY0818 Statistics for table kiln:\n"
        "        Inserts:          1\n"
        "        Updates:          2\n"
        "        Deletes:          0\n"
        "     Number of Rows  Error Table Name\n"
        "     ==============  ================\n"
        "                  1  ET_kiln\n"
        "                  1  UV_kiln\n"
    ) in log
    # The error tables that stay block the next run.
    site.run("mload", script, status=12)


def test_five_tables_several_imports_and_several_tasks(served):
    served.sql("".join(f"CREATE MULTISET TABLE t{n} (id INTEGER, heat INTEGER);" for n in range(1, 6)))
    served.write("a.txt", lines(range(1, 11)))
    served.write("b.txt", "7,100\n")
    served.write("limit.txt", "3\n")
    script = f"""{START}{LAYOUT}
        .LAYOUT swapped; .FIELD heat * VARCHAR(6); .FIELD id * VARCHAR(11);
        BEGIN MLOAD SESSIONS 3 2 TABLES t1, t2, t3, t4, t5 ERRORTABLES e1 u1, e2 WORKTABLES w1 AMPCHECK NONE
          TENACITY 1 SLEEP 1 TABLEWAIT 2 NOTIFY OFF;
        .DML LABEL three; INSERT INTO t1.*; INSERT t2 (:id, :heat); INS t3 VALUES (:heat, -1);
        .DML LABEL two; INSERT INTO t4.*; INSERT INTO t5.*;
        .IMPORT INFILE a.txt FROM 2 FOR 4 FORMAT VARTEXT LAYOUT rec APPLY three APPLY two WHERE id > 4;
        .IMPORT INFILE a.txt THRU 2 FORMAT VARTEXT LAYOUT rec APPLY three;
        .IMPORT INFILE b.txt FORMAT VARTEXT ',' LAYOUT swapped APPLY two;
        .END MLOAD;
        .DISPLAY '&SYSINSCNT3 &SYSINSCNT5 &SYSRCDCNT &SYSRCDCNT2' TO FILE out.txt;
        .BEGIN DELETE MLOAD TABLES t2; DELETE FROM t2 WHERE heat < 5; .END MLOAD;
        .DISPLAY '&SYSDELCNT &SYSINSCNT3' TO FILE out.txt;
        .BEGIN DELETE MLOAD TABLES t3;
        .LAYOUT cut; .FIELD low * CHAR(1);
        DELETE FROM t3 WHERE id < :low;
        .IMPORT INFILE limit.txt FORMAT TEXT LAYOUT cut;
        .END MLOAD;
    """
    log = served.run("mload", script).stdout
    assert imports(log) == [(4, 5, 0, 0), (2, 2, 0, 0), (1, 1, 0, 0)]
    assert "UTY0815 MLOAD session(s) connected: 3." in log
    assert served.read("out.txt") == b"6 2 7 2\n5 0\n"
    assert numbers(served, "SELECT id FROM t1") == [(1,), (2,), (2,), (3,), (4,), (5,)]
    assert numbers(served, "SELECT * FROM t2") == [(5, 5)]
    assert numbers(served, "SELECT id FROM t3") == [(3,), (4,), (5,)]
    assert numbers(served, "SELECT * FROM t5") == [(5, 5), (100, 7)]
    assert tables(served) == {"t1", "t2", "t3", "t4", "t5"}


@pytest.mark.parametrize("record_format", ["FASTLOAD", "BINARY", "UNFORMAT"])
def test_binary_records_with_the_layout_of_a_table(local, record_format):
    local.sql("CREATE TABLE kiln (id INTEGER, name VARCHAR(9), lit DATE)")
    records = [
        indicators(0, 0, 0) + integer(7) + varchar("ab") + date(2024, 3, 15),
        indicators(0, 1, 1) + integer(8) + varchar("") + integer(0),
        indicators(0, 0, 0) + integer(9) + varchar("no day") + date(2023, 2, 30),
    ]
    local.write("day.dat", framed(record_format, records))
    source = "INFILE day.dat" + ("" if record_format == "FASTLOAD" else f" FORMAT {record_format}")
    local.run("mload", load("", "INSERT INTO kiln.*;", source, ".LAYOUT rec INDICATORS; .TABLE kiln;"))
    assert local.rows("SELECT * FROM kiln ORDER BY id") == [["7", "ab", "2024-03-15"], ["8", None, None]]
    assert local.rows("SELECT SourceSeq, HostData FROM ET_kiln") == [["3", records[2].hex().upper()]]


def test_positions_continuations_and_derived_fields(local):
    local.sql("CREATE TABLE kiln (id INTEGER, name VARCHAR(20), lit DATE)")
    local.write("day.txt", " 01 ab  2024-03-15\n+02 c\n d  2024-03-16\n 03\n")
    layout = """.DATEFORM ANSIDATE; .LAYOUT rec CONTINUEIF 1 = '+';
        .FIELD lit 8 DATE; .FIELD id 1 CHAR(2); .FILLER * CHAR(1); .FIELD name * CHAR(4) DROP TRAILING BLANKS;
        .FIELD tag '<' || id || '>';"""
    dml = "INSERT INTO kiln VALUES (:id, :name || :tag, :lit);"
    log = local.run("mload", load("", dml, "INFILE day.txt FORMAT TEXT", layout)).stdout
    assert local.rows("SELECT * FROM kiln ORDER BY id") == [
        ["1", "ab<01>", "2024-03-15"],
        ["2", "cd<02>", "2024-03-16"],
    ]
    assert imports(log) == [(3, 2, 0, 1)]


def test_drop_trims_a_derived_field_and_not_its_source(served):
    served.sql("CREATE TABLE kiln (id INTEGER, name VARCHAR(20))")
    served.write("day.txt", "1| a  \n")
    layout = """.LAYOUT rec; .FIELD id * VARCHAR(5); .FIELD name * VARCHAR(5);
        .FIELD bare name DROP LEADING BLANKS AND TRAILING BLANKS;"""
    dml = "INSERT INTO kiln VALUES (:id, '<' || :bare || '><' || :name || '>');"
    served.run("mload", load("", dml, "INFILE day.txt FORMAT VARTEXT", layout))
    assert served.rows("SELECT name FROM kiln") == [["<a>< a  >"]]


def test_a_malformed_line_ends_the_job_unless_nostop_is_given(served):
    served.sql(KILN)
    served.write("day.txt", '1|1\n2\n3|1234567\n 4 |"4"|surplus\nfive|5\n')
    assert "Record 2 of import 1" in served.run("mload", load(), status=12).stdout
    assert served.error("SELECT * FROM kiln") == 2574
    source = "INFILE day.txt FORMAT VARTEXT '|' TRIM BOTH QUOTE OPTIONAL DISPLAY ERRORS NOSTOP"
    job = served.run("mload", load(source=source).replace("APPLY put", "APPLY put WHERE id > 0"))
    assert job.stderr == "2\n3|1234567\n"
    assert imports(job.stdout) == [(5, 2, 0, 3)]
    assert numbers(served, "SELECT * FROM kiln") == [(1, 1), (4, 4)]
    assert tables(served) == {"kiln"}


@pytest.mark.parametrize(("strict", "lenient"), [("4", "5"), ("100 2", "100 5"), ("60 4", "201 1")])
def test_errlimit_pauses_the_job_until_it_is_raised(served, strict, lenient):
    served.sql(KILN)
    served.write("day.txt", lines(range(1, 201), bad=range(96, 101)))
    for _ in range(2):
        assert "is exceeded" in served.run("mload", load(f"ERRLIMIT {strict} CHECKPOINT 100"), status=12).stdout
        assert numbers(served, "LOCKING ET_kiln FOR ACCESS SELECT COUNT(*) FROM ET_kiln") == [(5,)]
    log = served.run("mload", load(f"ERRLIMIT {lenient} CHECKPOINT 100")).stdout
    assert statistics(log) == {"kiln": (195, 0, 0, 5, 0)}


def test_a_restart_refuses_another_file_and_another_log(served):
    served.sql(KILN)
    served.write("day.txt", lines(range(1, 71)) + "malformed\n")
    served.run("mload", load("CHECKPOINT 60"), status=12)
    for changed in (range(1, 60), range(2, 100), [*range(1, 5), 99, *range(6, 72)]):
        served.write("day.txt", lines(changed))
        assert "has changed" in served.run("mload", load("CHECKPOINT 60"), status=12).stdout
    served.write("day.txt", lines(range(1, 72)))
    for _ in range(2):
        assert "2574" in served.run("mload", load().replace("job_log", "other_log"), status=12).stdout
    assert "after the checkpoint at 60 input records" in served.run("mload", load("CHECKPOINT 60")).stdout
    assert numbers(served, "SELECT id FROM kiln") == [(n,) for n in range(1, 72)]


def test_a_paused_job_can_be_resumed_or_released(served):
    served.sql(KILN + "INSERT INTO kiln VALUES (0, 0)")
    served.write("day.txt", lines([1, 2]))
    pausing = load().replace(".END", ".PAUSE ACQUISITION; .END")
    served.run("mload", pausing, status=4)
    assert served.error("INSERT INTO kiln VALUES (9, 9)") == 2574
    assert numbers(served, "LOCKING kiln FOR ACCESS SELECT id FROM kiln") == [(0,)]
    release = "RELEASE MLOAD kiln; DROP TABLE WT_kiln; DROP TABLE ET_kiln; DROP TABLE UV_kiln; DROP TABLE job_log;"
    served.run("mload", START.replace("job_log", "other_log") + release)
    assert tables(served) == {"kiln"}
    assert numbers(served, "SELECT id FROM kiln") == [(0,)]

    served.run("mload", pausing, status=4)
    (served.folder / "day.txt").unlink()
    assert imports(served.run("mload", load()).stdout) == [(2, 2, 0, 0)]
    assert numbers(served, "SELECT id FROM kiln") == [(0,), (1,), (2,)]


def test_a_job_in_its_application_phase_is_released_only_by_force(open_server):
    site = open_server("amps=2", "load_apply_rows=5")
    site.sql(KILN + "ALTER SYSTEM ADD FAULT cut DISCONNECT MATCHING 'APPLY MLOAD%' ON REQUEST 3")
    site.write("day.txt", lines(range(100)))
    site.run("mload", load(), status=12)
    site.wait_for_logoffs()
    assert site.error("RELEASE MLOAD kiln") == 2572
    assert 0 < len(site.rows("RELEASE MLOAD kiln IN APPLY; SELECT * FROM kiln")) < 100


def test_a_checkpoint_by_minutes_covers_what_a_pipe_has_given(served):
    served.sql(KILN)
    os.mkfifo(served.folder / "pipe")
    job = served.start("mload", load("CHECKPOINT 1", source="INFILE pipe AXSMOD NP_AXSMOD.DLL '' FORMAT VARTEXT"))
    with (served.folder / "pipe").open("w") as pipe:
        print(lines([1, 2, 3]), end="", file=pipe, flush=True)
        wait_until(lambda: "because 3 input records" in job.stdout)
        pipe.write(lines([4]))
    assert statistics(job.wait().stdout) == {"kiln": (4, 0, 0, 0, 0)}


def test_a_job_waits_for_a_slot(open_server):
    site = open_server("max_load_tasks=1")
    site.sql(KILN + KILN.replace("kiln", "oven"))
    site.write("day.txt", lines([1]))
    holder = site.start_until("mload", load(), matching="APPLY MLOAD%")
    other = load("TENACITY 1000 SLEEP 10").replace("kiln", "oven").replace("job_log", "other_log")
    assert "2633" in site.run("mload", other.replace("1000", "0"), status=12).stdout
    waiter = site.start("mload", other)
    wait_until(lambda: "2633" in waiter.stdout)
    holder.kill()
    assert statistics(waiter.wait().stdout) == {"oven": (1, 0, 0, 0, 0)}


@pytest.mark.parametrize(
    ("table", "dml", "code", "status"),
    [
        (KILN + "CREATE UNIQUE INDEX (heat) ON kiln", INSERT, 3542, 12),
        ("CREATE MULTISET TABLE kiln (id INTEGER, heat INTEGER) NO PRIMARY INDEX", INSERT, 99016, 12),
        (KILN, "DELETE FROM kiln WHERE heat = :heat;", 3537, 8),
        (KILN, "UPDATE kiln SET id = :heat WHERE id = :id;", 3538, 8),
        ("CREATE TABLE oven (id INTEGER)", INSERT, 3807, 8),
    ],
)
def test_what_multiload_cannot_do_is_refused(local, table, dml, code, status):
    local.sql(table)
    local.write("day.txt", lines([1]))
    assert f"RDBMS failure, {code}" in local.run("mload", load(dml=dml), status=status).stdout
