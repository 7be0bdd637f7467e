"""What TPump does with records, and what it says of them."""

import os
import time

import pytest

from utilities.record_bytes import date, framed, indicators, integer, varchar
from utilities.sites import LOGON, numbers, objects, wait_until
from utilities.tpump_scripts import INSERT, activity, figure, lines, load

KEYED = "CREATE TABLE kiln (id INTEGER, n INTEGER) UNIQUE PRIMARY INDEX (id);"
UNKEYED = "CREATE SET TABLE kiln (id INTEGER, n INTEGER) PRIMARY INDEX (id);"
UPSERT = """
    .DML LABEL put DO INSERT FOR MISSING UPDATE ROWS;
    UPDATE kiln SET n = n + :n WHERE id = :id;
    INSERT INTO kiln VALUES (:id, :n);
"""
ERRORS = "SELECT SourceSeq, ErrorCode FROM errors"
ROWS = "SELECT * FROM kiln"


def count_requests(site, pattern):
    """Returns a function that tells how many requests have been LIKE the pattern since now."""
    name = f"count_{len(site.rows('SELECT 1 FROM tdsim.faults'))}"
    site.sql(f"ALTER SYSTEM ADD FAULT {name} DELAY 1 MILLISECONDS MATCHING '{pattern}' ON REQUEST 1000000")
    return lambda: numbers(site, f"SELECT requests_matched FROM tdsim.faults WHERE fault_name = '{name}'")[0][0]


def test_a_job_loads_its_records_and_leaves_nothing_else_behind(site):
    site.sql(KEYED)
    site.write("in.txt", lines((n, n * n) for n in range(50)))
    log = site.run("tpump", load()).stdout
    assert numbers(site, ROWS) == [(n, n * n) for n in range(50)]
    assert objects(site) == ["kiln"]
    assert figure(log, "Candidate records considered") == figure(log, "Apply conditions satisfied") == [50]
    assert figure(log, "Errors loggable to error table") == figure(log, "Candidate records rejected") == [0]
    assert "Statistics for Apply Label : put" in log
    assert activity(log) == [("I", "kiln", 50)]
    assert "Highest return code encountered = '0'." in log


@pytest.mark.parametrize("options", ["PACK 7", "ARRAYSUPPORT ON", "ROBUST OFF PACKMAXIMUM"])
def test_a_bad_statement_goes_to_the_error_table_and_the_rest_of_its_pack_is_applied(served, options):
    served.sql("CREATE TABLE kiln (id INTEGER, n SMALLINT NOT NULL CHECK (n > 0)) UNIQUE PRIMARY INDEX (id)")
    served.write("in.txt", "1|1\n2|x\n3|3\n1|1\n5|\n6|40000\n7|-7\n8|8\n")
    log = served.run("tpump", load(options=f"SESSIONS 2 {options}")).stdout
    assert numbers(served, ROWS) == [(1, 1), (3, 3), (8, 8)]
    assert numbers(served, "SELECT SourceSeq, ErrorCode, ErrorField FROM errors") == [
        (2, 2620, 2),
        (4, 2801, 0),
        (5, 3604, 2),
        (6, 2616, 2),
        (7, 5317, 0),
    ]
    assert figure(log, "Errors loggable to error table") == [5]
    first = served.rows(
        "SELECT ImportSeq, DMLSeq, SMTSeq, ApplySeq, DataSeq, HostData, ErrorMsg FROM errors "
        "WHERE SourceSeq = 2 AND LoadStartTime <= RowInsertTime"
    )
    host_data = (varchar("2") + varchar("x")).hex().upper()
    assert first == [["1", "1", "1", "1", "1", host_data, "The format or data contains a bad character."]]


def test_one_bad_statement_in_a_long_pack_costs_few_requests(served):
    served.sql(KEYED)
    served.write("in.txt", lines((n, "x" if n == 300 else n) for n in range(512)))
    calls = count_requests(served, "EXEC%")
    served.run("tpump", load(options="SESSIONS 1 PACK 512"))
    assert numbers(served, "SELECT COUNT(*) FROM kiln") == [(511,)]
    assert calls() <= 20


@pytest.mark.parametrize(
    ("marks", "errors"),
    [
        ("", [(2, 2816), (4, 2818), (5, 2816), (6, 2817), (7, 2818), (8, 2817)]),
        ("IGNORE DUPLICATE ROWS IGNORE EXTRA ROWS", [(4, 2818), (7, 2818)]),
        ("IGNORE DUPLICATE UPDATE ROWS IGNORE MISSING DELETE ROWS", [(2, 2816), (4, 2818), (6, 2817), (8, 2817)]),
        ("IGNORE MISSING ROWS IGNORE EXTRA DELETE ROWS IGNORE DUPLICATE INSERT ROWS", [(5, 2816), (6, 2817)]),
    ],
)
def test_duplicate_missing_and_extra_rows_are_marked_or_ignored(served, marks, errors):
    served.sql(f"{UNKEYED} INSERT kiln (2, 1); INSERT kiln (2, 2)")
    served.write("in.txt", "I|1|1\nI|1|1\nI|1|2\nU|9|0\nU|1|0\nU|1|2\nD|9|\nD|2|\n")
    script = load(
        f"""
        .DML LABEL i {marks}; INSERT INTO kiln VALUES (:id, :n);
        .DML LABEL u {marks}; UPDATE kiln SET n = n * :n WHERE id = :id;
        .DML LABEL d {marks}; DELETE FROM kiln WHERE id = :id;
        """,
        layout=".LAYOUT rec; .FILLER op * VARCHAR(1); .FIELD id * VARCHAR(5); .FIELD n * VARCHAR(5);",
        applies="APPLY i WHERE op = 'I' APPLY u WHERE op = 'U' APPLY d WHERE op = 'D'",
        after="INSERT kiln (-&SYSINSCNT1, &SYSUPDCNT * 100 + &SYSDELCNT * 10 + &SYSETCNT);",
    )
    log = served.run("tpump", script).stdout
    assert numbers(served, ROWS) == [(-2, 220 + len(errors)), (1, 2), (1, 4)]
    assert numbers(served, ERRORS) == errors
    assert activity(log) == [("I", "kiln", 2), ("U", "kiln", 2), ("D", "kiln", 2)]


@pytest.mark.parametrize(
    ("table", "rows", "errors"),
    [
        (KEYED, 1, [(2, 2801)]),
        ("CREATE SET TABLE kiln (id INTEGER, n INTEGER) PRIMARY INDEX (id) UNIQUE INDEX (n)", 1, [(2, 2803)]),
        ("CREATE MULTISET TABLE kiln (id INTEGER, n INTEGER)", 2, []),
    ],
)
def test_ignoring_duplicates_has_no_effect_with_a_unique_index_or_a_multiset_table(served, table, rows, errors):
    served.sql(table)
    served.write("in.txt", "1|1\n1|1\n")
    served.run("tpump", load(INSERT.replace("put", "put IGNORE DUPLICATE ROWS"), options="NODROP SESSIONS 1"))
    assert numbers(served, ROWS) == [(1, 1)] * rows
    assert numbers(served, ERRORS) == errors


@pytest.mark.parametrize("options", ["", "ARRAYSUPPORT ON", "SERIALIZE OFF ROBUST OFF"])
@pytest.mark.parametrize("index", ["PRIMARY INDEX (id)", "NO PRIMARY INDEX"])
def test_an_upsert_updates_or_inserts_even_where_it_cannot_be_one_statement(served, options, index):
    served.sql(f"CREATE TABLE kiln (id INTEGER, n INTEGER) {index}; INSERT kiln (1, 100)")
    served.write("in.txt", "1|1\n2|2\n2|x\n2|3\n3|4\n")
    log = served.run("tpump", load(UPSERT, options=f"SESSIONS 3 {options}")).stdout
    assert numbers(served, ROWS) == [(1, 101), (2, 5), (3, 4)]
    assert numbers(served, "SELECT SourceSeq FROM errors") == [(3,)]
    assert activity(log) == [("U", "kiln", 2), ("I", "kiln", 2)]


def test_an_upsert_may_insert_another_key_than_it_updates_and_marks_nothing(served):
    served.sql(f"{UNKEYED} INSERT kiln (1, 1); INSERT kiln (1, 2)")
    served.write("in.txt", "1|10\n2|7\n2|7\n")
    served.run("tpump", load(UPSERT.replace("VALUES (:id", "VALUES (:id + 5")))
    assert numbers(served, ROWS) == [(1, 11), (1, 12), (7, 7)]
    assert objects(served) == ["kiln"]


def test_indexes_foreign_keys_and_triggers_do_their_work(served):
    served.sql("""
        CREATE TABLE size (n INTEGER NOT NULL PRIMARY KEY); INSERT size (1); INSERT size (2);
        CREATE TABLE kiln (id INTEGER, n INTEGER REFERENCES size (n)) UNIQUE INDEX (n);
        CREATE MULTISET TABLE trail (id INTEGER);
        CREATE TRIGGER noted AFTER INSERT ON kiln REFERENCING NEW AS r FOR EACH ROW (INSERT trail (r.id););
    """)
    served.write("in.txt", "1|1\n2|9\n3|1\n4|2\n")
    served.run("tpump", load())
    assert numbers(served, ERRORS) == [(2, 2700), (3, 2803)]
    assert numbers(served, "SELECT * FROM trail") == [(1,), (4,)]


def test_binary_records_with_indicators_and_values_that_their_types_cannot_hold(served):
    served.sql("CREATE TABLE kiln (id INTEGER, lit DATE, name VARCHAR(4) CHARACTER SET UNICODE)")
    records = [
        indicators(0, 0, 0) + integer(1) + date(2024, 3, 15) + varchar("né"),
        indicators(0, 1, 0) + integer(2) + integer(0) + varchar(""),
        indicators(0, 0, 0) + integer(3) + date(2023, 2, 30) + varchar("a"),
        indicators(0, 0, 0) + integer(4) + date(2024, 3, 15) + varchar(b"\xff"),
    ]
    served.write("in.txt", framed("FASTLOAD", records))
    layout = ".LAYOUT rec INDICATORS; .FIELD id * INTEGER; .FIELD lit * DATE; .FIELD name * VARCHAR(12);"
    served.run("tpump", load(".DML LABEL put; INSERT INTO kiln.*;", layout=layout, source=""), "-c", "UTF8")
    assert served.rows(f"{ROWS} ORDER BY id") == [["1", "2024-03-15", "né"], ["2", None, ""]]
    assert numbers(served, "SELECT SourceSeq, ErrorCode, ErrorField FROM errors") == [(3, 2665, 2), (4, 6706, 3)]
    assert served.rows("SELECT HostData FROM errors WHERE SourceSeq = 3") == [[records[2].hex().upper()]]


def test_execute_runs_a_macro_of_the_user_with_the_fields_that_use_names(served):
    served.sql(f"{KEYED} CREATE MACRO add_kiln (a INTEGER, b INTEGER) AS (INSERT kiln (:a, :b););")
    served.sql("CREATE MACRO cool (a INTEGER) AS (UPDATE kiln SET n = -n WHERE id = :a;);")
    served.write("in.txt", "1|2\n2|1\n")
    dml = ".DML LABEL put; EXECUTE add_kiln INSERT; .DML LABEL cool USE (n); EXEC sandbox.cool UPD;"
    log = served.run("tpump", load(dml, applies="APPLY put APPLY cool")).stdout
    assert numbers(served, ROWS) == [(1, -2), (2, 1)]
    assert numbers(served, "SELECT SourceSeq, ApplySeq, DMLSeq, ErrorCode FROM errors") == [(1, 2, 2, 2818)]
    assert activity(log) == [("I", "add_kiln", 2), ("U", "cool", 1)]
    assert objects(served) == ["add_kiln", "cool", "errors", "kiln"]


def test_an_import_reaches_over_a_hundred_tables_and_takes_no_load_slot(open_server):
    site = open_server("amps=2", "max_load_tasks=0")
    site.sql("".join(f"CREATE TABLE t{n} (id INTEGER, n INTEGER);" for n in range(127)))
    site.write("in.txt", "1|1\n2|2\n")
    dml = ".DML LABEL put;" + "".join(f"INSERT INTO t{n} VALUES (:id, :n + {n});" for n in range(127))
    assert activity(site.run("tpump", load(dml)).stdout) == [("I", f"t{n}", 2) for n in range(127)]
    assert numbers(site, "SELECT * FROM t126") == [(1, 127), (2, 128)]
    assert "128 statements" in site.run("tpump", load(dml + "DELETE t0; DELETE t1;"), status=8).stdout


@pytest.mark.parametrize(
    ("setting", "options", "requests"),
    [
        ("amps=2", "", 3),
        ("amps=2", "PACK 2430", 1),
        ("max_parameters=20", "PACK 30", 6),
        ("max_parameters=20", "PACK 30 ARRAYSUPPORT ON", 2),
        ("max_batch_rows=15", "PACKMAXIMUM ARRAYSUPPORT ON", 4),
    ],
)
def test_a_pack_is_one_request_and_is_lowered_to_fit_the_limits(open_server, setting, options, requests):
    site = open_server(setting)
    site.sql(KEYED)
    site.write("in.txt", lines((n, n) for n in range(60)))
    calls = count_requests(site, "EXEC%")
    site.run("tpump", load(options=f"SESSIONS 2 {options}"))
    assert (calls(), len(site.rows(ROWS))) == (requests, 60)


def test_wide_records_are_packed_to_fit_a_parcel(open_server):
    site = open_server("max_parcel_size=64KiB")
    site.sql("CREATE TABLE kiln (id INTEGER, n VARCHAR(30000))")
    site.write("in.txt", lines((n, "w" * 30000) for n in range(5)))
    log = site.run("tpump", load(layout=".LAYOUT rec; .FIELD id * VARCHAR(2); .FIELD n * VARCHAR(30000);")).stdout
    assert numbers(site, "SELECT SUM(CHARACTERS(n)) FROM kiln") == [(150000,)]
    assert "The PACK factor was lowered to 2," in log


def test_serialize_keeps_a_key_on_one_session_and_a_partition_has_its_own(served):
    served.sql("CREATE MULTISET TABLE kiln (id INTEGER, n INTEGER); CREATE MULTISET TABLE apart AS kiln WITH NO DATA")
    served.write("in.txt", lines((n % 12, n) for n in range(60)))
    dml = """
        .PARTITION aside SESSIONS 2 PACK 10;
        .DML LABEL put; INSERT INTO kiln VALUES (:id, SESSION);
        .DML LABEL more PARTITION aside SERIALIZEON (n); INSERT INTO apart VALUES (:id, SESSION);
    """
    served.run("tpump", load(dml, options="SESSIONS 3 PACK 4 SERIALIZE ON", applies="APPLY put APPLY more"))
    assert len(numbers(served, "SELECT DISTINCT id, n FROM kiln")) == 12
    assert len(numbers(served, "SELECT DISTINCT id, n FROM apart")) > 12
    assert len(numbers(served, "SELECT n FROM kiln UNION SELECT n FROM apart")) == 5


@pytest.mark.parametrize("matching", ["EXEC%", "INSERT INTO %errors%", "%;ET;BT;"])
def test_the_victim_of_a_deadlock_is_sent_again(served, matching):
    served.sql(f"{KEYED} ALTER SYSTEM ADD FAULT stuck FAIL WITH 2631 MATCHING '{matching}' EVERY 2")
    served.write("in.txt", lines((n % 3, "x" if n % 5 == 0 else 1) for n in range(15)))
    served.run("tpump", load(UPSERT, options="SESSIONS 2 PACK 4"))
    assert numbers(served, ROWS) == [(0, 4), (1, 4), (2, 4)]
    assert numbers(served, "SELECT SourceSeq FROM errors") == [(1,), (6,), (11,)]


@pytest.mark.parametrize(("code", "attempts"), [(2631, 3), (2644, 1)])
def test_a_failure_that_is_not_the_fault_of_a_record_ends_the_job(served, code, attempts):
    served.sql(f"{KEYED} ALTER SYSTEM ADD FAULT stuck FAIL WITH {code} MATCHING 'EXEC%' EVERY 1")
    served.write("in.txt", "1|1\n")
    assert (
        f"UTY0805 RDBMS failure, {code}"
        in served.run("tpump", load(options="SESSIONS 1 RETRYTIMES 2"), status=12).stdout
    )
    assert numbers(served, "SELECT requests_struck FROM tdsim.faults") == [(attempts,)]
    assert served.rows(ERRORS) == []


@pytest.mark.parametrize(("limit", "status", "rows"), [("4", 0, 16), ("2", 12, 12), ("10 20", 0, 16), ("10 19", 12, 8)])
def test_errlimit_stops_the_job(served, limit, status, rows):
    served.sql(KEYED)
    served.write("in.txt", lines((n, "x" if n % 5 == 0 else n) for n in range(1, 21)))
    served.run("tpump", load(options=f"SESSIONS 1 PACK 1 ERRLIMIT {limit}"), status=status)
    assert len(served.rows(ROWS)) == rows


def test_an_error_table_that_exists_needs_append(served):
    served.sql(KEYED)
    served.write("in.txt", "1|x\n")
    served.run("tpump", load())
    assert "3803" in served.run("tpump", load(), status=12).stdout
    served.sql("DROP TABLE job_log")
    served.run("tpump", load(options="APPEND SESSIONS 1"))
    assert numbers(served, "SELECT SourceSeq FROM errors") == [(1,), (1,)]


def test_name_gives_the_error_table_its_name_and_the_flag_m_keeps_the_macros(served):
    served.sql(f"{KEYED} CREATE DATABASE yard AS PERM = 1e7; GRANT INSERT ON kiln TO yard WITH GRANT OPTION")
    served.write("in.txt", "1|x\n")
    script = load(options="SESSIONS 1 MACRODB yard NOMONITOR").replace("ERRORTABLE errors", "")
    served.run("tpump", ".NAME daily;" + script, "-m")
    assert (objects(served), objects(served, "yard")) == (["daily_ET", "kiln"], ["daily_001_001"])


def test_latency_makes_rows_visible_while_a_pipe_is_still_open(served):
    served.sql(KEYED)
    os.mkfifo(served.folder / "in.txt")
    job = served.start("tpump", load(options="SESSIONS 2 PACK 100 LATENCY 10 SERIALIZE ON"))
    with (served.folder / "in.txt").open("w") as pipe:
        for n in range(1, 4):
            print(f"{n}|{n}", file=pipe, flush=True)
            wait_until(lambda n=n: len(served.rows(ROWS)) == n)
    job.wait()


def test_rate_spreads_the_statements_over_the_minute(open_server):
    site = open_server("wait_scale=0.01")
    site.sql(KEYED)
    site.write("in.txt", lines((n, n) for n in range(25)))
    calls = count_requests(site, "EXEC%")
    start = time.monotonic()
    site.run("tpump", load(options="SESSIONS 1 RATE 20"))
    assert time.monotonic() - start >= 4 * 15 * 0.01  # five statements in each quarter of a minute
    assert calls() == 5


def test_a_malformed_record_ends_the_job_unless_nostop_rejects_it(served):
    served.sql(KEYED)
    served.write("in.txt", "1|1\n2\n3|3\n")
    served.run("tpump", load(), status=12)
    assert numbers(served, ROWS) == [(1, 1)]
    served.sql("DROP TABLE job_log; DROP TABLE errors; DELETE kiln")
    log = served.run("tpump", load(source="FORMAT VARTEXT '|' NOSTOP")).stdout
    assert (figure(log, "Candidate records considered"), figure(log, "Candidate records rejected")) == ([3], [1])
    assert numbers(served, ROWS) == [(1, 1), (3, 3)]


def test_a_bad_script_names_its_line_and_leaves_no_error_table_or_macro(served):
    served.sql(f"{KEYED} CREATE MACRO peek (a INTEGER) AS (SELECT * FROM kiln;)")
    served.write("in.txt", "1|1\n")
    for begin, dml, line, problem in [
        ("PACK 5", INSERT, 3, "SESSIONS"),
        ("SESSIONS 1 PACK 0", INSERT, 3, "0"),
        ("SESSIONS 1 ERRLIMIT 5 101", INSERT, 3, "percentage"),
        ("SESSIONS 1 HURRY", INSERT, 3, "HURRY"),
        ("SESSIONS 1", ".DML LABEL put PARTITION lost; DELETE kiln;", 5, "lost"),
        ("SESSIONS 1", ".DML LABEL put SERIALIZEON (heat); DELETE kiln;", 5, "heat"),
        ("SESSIONS 1", ".DML LABEL put; DELETE kiln; INSERT INTO absent VALUES (:id);", 5, "3807"),
        ("SESSIONS 1", ".DML LABEL put; INSERT INTO kiln VALUES (:id, :heat);", 5, "3595"),
        ("SESSIONS 1", ".DML LABEL put; EXECUTE peek;", 5, "UPSERT"),
        ("SESSIONS 1", ".DML LABEL put; EXECUTE peek INSERT;", 5, "SELECT"),
    ]:
        script = (
            f".LOGTABLE job_log;\n.LOGON {LOGON};\n.BEGIN LOAD {begin};\n.LAYOUT rec; .FIELD id * VARCHAR(3);\n"
            f"{dml}\n.IMPORT INFILE in.txt FORMAT VARTEXT LAYOUT rec APPLY put;\n.END LOAD;"
        )
        log = served.run("tpump", script, status=8).stdout
        assert problem in log.partition(f"line {line}: ")[2].partition("\n")[0], log
        assert objects(served) == ["job_log", "kiln", "peek"]
