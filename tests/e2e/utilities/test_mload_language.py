"""The language that MultiLoad shares with TPump and FastExport, outside tasks."""

import re

import pytest

from utilities.mload_scripts import START, tables
from utilities.sites import LOGON, numbers


def shown(site):
    return site.read("out.txt").decode().splitlines()


def test_variables_are_replaced_as_text(local):
    local.write("values.txt", "xx32 'Tom O''Hara' \n99\n")
    script = """
        .SET db TO 'plant'; .SET n TO (2 + 3) * 4; .set Wide &n + 1;
        .ACCEPT age, name FROM FILE values.txt IGNORE 1 THRU 2;
        .ACCEPT place FROM ENV VAR PLACE;
        .ACCEPT next FROM FILE *;
        77
        .DISPLAY '&DB..kiln&n.0 &wide R&&D & co' TO FILE out.txt;  /* &undefined; */
        .DISPLAY "&age,&name,&place,&next,&SYSOS,&SYSRC,&SYSINSCNT2" TO FILE out.txt; -- it's a comment
        .DISPLAY '&SYSDATE &SYSDATE4 &SYSDAY &SYSTIME' TO FILE out.txt;
    """
    log = local.run("mload", script, env={"PLACE": "north yard"}).stdout
    first, second, clock = shown(local)
    assert first == "plant.kiln200 21 R&D & co"
    assert second == "32,Tom O'Hara,north yard,77,UNIX,0,0"
    assert re.fullmatch(r"(\d\d/\d\d/\d\d) 20\1 (MON|TUE|WED|THU|FRI|SAT|SUN) \d\d:\d\d:\d\d", clock)
    assert "UTY2402 Previous statement modified to:" in log


def test_branches_nest_and_skipped_commands_are_not_read(local):
    script = """
        .SET n TO 3;
        .IF &n > 2 AND 'a' <> 'b' THEN;
          .IF &n - 3 THEN; .DISPLAY 'zero is true' TO FILE out.txt; .ELSE; .DISPLAY 'one' TO FILE out.txt; .ENDIF;
        .ELSE;
          .IF &undefined THEN; .NONSENSE; .ELSE; .DISPLAY 'skipped' TO FILE out.txt; .ENDIF;
        .ENDIF;
        .IF &n = 3 THEN; .LOGOFF &n * 8; .ENDIF;
        .DISPLAY 'after the end' TO FILE out.txt;
    """
    assert "Highest return code encountered = '24'." in local.run("mload", script, status=24).stdout
    assert shown(local) == ["one"]


def test_sql_that_fails_sets_sysrc_and_nothing_else(site):
    script = f"""{START}
        DROP TABLE absent;
        .SET first TO &SYSRC;
        CREATE TABLE t (a INTEGER, b VARCHAR(9)) UNIQUE PRIMARY INDEX (a);
        CREATE MACRO two AS (INSERT INTO t VALUES (1, ';'); INSERT INTO t VALUES (2, '--'););
        EXEC two;
        INSERT INTO t VALUES (1, 'again');
        .DISPLAY '&first &SYSRC' TO FILE out.txt;
        LOGOFF;
    """
    log = site.run("mload", script).stdout
    assert shown(site) == ["3807 2801"]
    assert site.rows("SELECT * FROM t ORDER BY a") == [["1", ";"], ["2", "--"]]
    assert tables(site) == {"t"}
    assert re.findall(r"UTY(\d+)", log)[-3:] == ["6216", "6212", "2410"]
    assert next(line for line in log.upper().splitlines() if "UTILITY" in line).split()[1] == "MULTILOAD"


@pytest.mark.parametrize(
    "logon",
    [
        ".RUN FILE logon.txt;",
        "logon 10.0.0.1/ann,se&cret--1\r",
        "/* first */ .LOGON sim/ann , se&cret--1 ;",
        ".SET word TO 'se&&cret--1';\n.LOGON sim/ann,&word;",
        ".ACCEPT all FROM ENV ALL;\n.LOGMECH TD2;\n.LOGON &all;",
    ],
)
def test_a_password_is_never_shown(local, logon):
    local.sql('CREATE USER ann AS PERM = 1e6, PASSWORD = "se&cret--1"')
    local.write("logon.txt", ".LOGON sim/ann,se&cret--1;")
    job = local.run("mload", f".LOGTABLE log1;\r\n{logon}\n.LOGOFF", env={"ALL": "sim/ann,se&cret--1"})
    assert "UTY6217" in job.stdout
    assert "cret" not in job.stdout + job.stderr


def test_a_wrong_password_ends_the_job(local):
    assert "UTY0805 RDBMS failure, 8017" in local.run("mload", ".LOGON sim/dbc,wrong;", status=12).stdout


def test_run_files_nest_and_return(local):
    local.write("a--1.txt", ".DISPLAY '1' TO FILE out.txt; .RUN FILE 'b c.txt'; .DISPLAY '3' TO FILE out.txt;")
    local.write("b c.txt", ".DISPLAY '2' TO FILE out.txt;")
    local.run("mload", ".DISPLAY '4' TO FILE out.txt;", "-r", ".RUN FILE a--1.txt;")
    assert shown(local) == ["1", "2", "3", "4"]
    local.write("self.txt", "\n.RUN FILE self.txt;")
    assert "line 2 of self.txt" in local.run("mload", ".RUN FILE self.txt;", status=8).stdout


def test_system_runs_a_command_unless_that_is_forbidden(local):
    script = ".SYSTEM 'echo ran > out.txt; exit 3';\n.LOGOFF &SYSRC;"
    assert "line 1" in local.run("mload", script, env={"TDSIM_NO_OS": "1"}, status=8).stdout
    assert not (local.folder / "out.txt").exists()
    local.run("mload", script, status=3)
    assert shown(local) == ["ran"]


def test_messages_can_be_routed(local):
    script = ".ROUTE MESSAGES TO FILE a.log WITH ECHO TO FILE b.log;\n.SET x 1;\n.ROUTE MESSAGES WITH ECHO OFF;"
    log = local.run("mload", script).stdout
    moved, echoed = local.read("a.log").decode(), local.read("b.log").decode()
    assert [".SET x" in text for text in (log, moved, echoed)] == [False, True, True]
    assert ["Highest return code" in text for text in (log, moved, echoed)] == [False, True, False]
    local.run("mload", ".ROUTE MESSAGES TO FILE no/such/folder;", status=16)


TASK = ".BEGIN MLOAD TABLES t;\n.LAYOUT l;\n.FIELD a * VARCHAR(9);\n"
LABEL = TASK + ".DML LABEL d;\nINSERT INTO t VALUES (:a);\n"

# Each script, the line of its mistake, and what the message says.
MISTAKES = [
    (".NONSENSE;", 1, "NONSENSE"),
    (".DISPLAY 'a'\n TO FILE &nowhere;", 2, "&nowhere"),
    (".SET SYSRC TO 1;", 1, "SYSRC"),
    (".SET x TO 1 / 0;", 1, "2618"),
    ("\n.IF 1 THEN;", 2, "ENDIF"),
    (".ELSE;", 1, "IF"),
    (".IF 'a' THEN;", 1, "condition"),
    (".LOGOFF 'x';", 1, "number"),
    ("\n/* open", 2, "comment"),
    (".DISPLAY 'open;\n.LOGOFF;", 1, "quote"),
    ("DELETE FROM t", 1, "semicolon"),
    (".DATEFORM ANSIDATE\n.LOGOFF;", 1, "semicolon"),
    ("SELECT 1;", 1, "SELECT"),
    ("BT;", 1, "transaction"),
    (".ACCEPT x FROM ENV UNSET;", 1, "UNSET"),
    (".RUN FILE absent.txt;", 1, "absent.txt"),
    (".FIELD a * INTEGER;", 1, "LAYOUT"),
    (".END MLOAD;", 1, "BEGIN"),
    (TASK + ".LOGOFF;", 1, "END MLOAD"),
    (".BEGIN MLOAD TABLES a, b, c, d, e, f;", 1, "at most 5"),
    (".BEGIN MLOAD TABLES t\nERRORTABLES et, uv;", 2, "blank"),
    (".BEGIN MLOAD TABLES t\nSESSIONS 2 3;", 2, "minimum"),
    (".BEGIN LOAD SESSIONS 2;", 1, "MLOAD"),
    (TASK + ".FIELD b * NONSENSE;", 4, ""),
    (TASK + ".FIELD b * INTEGER KEY;", 4, "KEY"),
    (TASK + ".DML LABEL d;\nDROP TABLE t;", 5, "INSERT"),
    (TASK + ".DML LABEL d DO INSERT FOR ROWS;\nDELETE FROM t WHERE a = :a;\n.END MLOAD;", 4, "UPDATE"),
    (LABEL + ".END MLOAD;", 1, "IMPORT"),
    (LABEL + ".IMPORT INFILE f LAYOUT other APPLY d;", 6, "other"),
    (LABEL + ".IMPORT INFILE f LAYOUT l APPLY other;", 6, "other"),
    (LABEL + ".IMPORT INFILE f AXSMOD libmqs.so LAYOUT l APPLY d;", 6, "not supported by tdsim"),
    (LABEL + ".IMPORT INFILE f LAYOUT l APPLY d WHERE b = 1;\n.END MLOAD;", 6, "5628"),
    (LABEL + "INSERT INTO t VALUS (:a);\n.IMPORT INFILE f LAYOUT l APPLY d;\n.END MLOAD;", 6, "3707"),
    (LABEL + "INSERT INTO t VALUES (:a);\n" * 100 + ".IMPORT INFILE f LAYOUT l APPLY d;\n.END MLOAD;", 4, "100"),
    (".BEGIN DELETE MLOAD TABLES t;\nINSERT INTO t VALUES (1);\n.END MLOAD;", 1, "DELETE"),
]


def test_a_bad_script_names_its_line_and_returns_8(served):
    served.sql("CREATE TABLE t (a INTEGER); INSERT INTO t VALUES (1)")
    for script, line, problem in MISTAKES:
        log = served.run("mload", START + script, status=8).stdout
        assert re.search(rf"UTY\d+ line {line + 2}: .*{problem}", log), f"{script}\n{log}"
    assert numbers(served, "SELECT a FROM t") == [(1,)]
    assert "LOGTABLE" in served.run("mload", f".LOGON {LOGON};\n{TASK}", status=8).stdout


def test_a_restart_skips_finished_steps_and_restores_their_variables(served):
    served.sql("CREATE DATABASE plant AS PERM = 1e6")
    script = f"""{START}
        DATABASE plant;
        .ACCEPT n FROM ENV N;
        .SYSTEM 'echo once >> out.txt';
        DROP TABLE t;
        .SET dropped TO &SYSRC;
        CREATE MULTISET TABLE t (a INTEGER);
        INSERT INTO t VALUES (&n);
        INSERT INTO t VALUS (2);
    """
    served.run("mload", script + ".MISTAKE;", env={"N": "1"}, status=8)
    changed = served.run("mload", script.replace("(&n)", "(5)"), status=8)
    assert "line 10: an earlier run finished another command here" in changed.stdout
    served.run("mload", script.replace("VALUS", "VALUES") + "INSERT INTO t VALUES (&dropped + &n);", env={"N": "7"})
    assert numbers(served, "SELECT a FROM plant.t") == [(1,), (2,), (3808,)]
    assert shown(served) == ["once"]
    assert not tables(served)


def test_another_table_is_not_taken_for_the_log(local):
    local.sql("CREATE TABLE job_log (a INTEGER)")
    assert "is not a restart log" in local.run("mload", START, status=12).stdout
    assert tables(local) == {"job_log"}
