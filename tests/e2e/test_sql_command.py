"""tdsim sql with scripts, and the options that choose a system."""

import csv
import io
import json
import os
import subprocess

import pytest

SALES = """
CREATE TABLE sale (id INTEGER, amount DECIMAL(9,2), note VARCHAR(20));
INSERT INTO sale VALUES (1, 0.5, 'a;b, "c"');
INSERT INTO sale VALUES (20, NULL, '=1+1');
SELECT * FROM sale ORDER BY id;
"""


def test_table_output(tdsim):
    assert tdsim.run("sql", stdin=SALES).stdout.splitlines() == [
        "OK",
        "OK, 1 row",
        "OK, 1 row",
        "id  amount  note",
        "--  ------  --------",
        ' 1    0.50  a;b, "c"',
        "20    NULL  =1+1",
        "(2 rows)",
    ]


@pytest.mark.parametrize(("options", "formula"), [([], "'=1+1"), (["--verbatim"], "=1+1")])
def test_csv_output(tdsim, options, formula):
    output = tdsim.run("sql", "--format", "csv", *options, stdin=SALES).stdout
    expected = [["id", "amount", "note"], ["1", "0.50", 'a;b, "c"'], ["20", "", formula]]
    assert list(csv.reader(io.StringIO(output))) == expected


def test_json_output(tdsim):
    _, insert, _, select = tdsim.sql(SALES)
    assert (insert["ok"], insert["columns"], insert["rows"], insert["activity_count"]) == (True, [], [], 1)
    assert select["columns"][1] == {"name": "amount", "type": "DECIMAL(9,2)"}
    assert select["rows"] == [["1", "0.50", 'a;b, "c"'], ["20", None, "=1+1"]]
    assert select["cost"]["rows_scanned"] == 2
    assert select["cost"]["io_count"] == select["cost"]["blocks_read"] + select["cost"]["blocks_written"]


def test_cost_on_request(tdsim):
    assert "8 AMPs · 2 rows scanned" in tdsim.run("sql", "--cost", stdin=SALES).stdout


def test_commands_run_before_the_file_in_one_session(tdsim, tmp_path):
    script = tmp_path / "windows.sql"
    script.write_bytes(b"\xef\xbb\xbf-- it's a comment\r\nSELECT COUNT(*) AS n\r\nFROM t\r\n")
    commands = ("-c", "CREATE TABLE t (k INTEGER)", "-c", "INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)")
    assert tdsim.run("sql", "--format", "csv", *commands, script).stdout == "n\n2\n"


def test_a_failure_stops_the_script_unless_told_to_continue(tdsim):
    script = "SELECT * FROM nope; SELECT 1;"
    error = {"code": 3807, "message": "Object 'nope' does not exist.", "sqlstate": "42S02"}
    assert tdsim.sql(script, status=1) == [{"ok": False, "error": error}]
    assert [result["ok"] for result in tdsim.sql(script, "--continue", status=1)] == [False, True]


def test_a_syntax_error_is_pointed_at(tdsim):
    message, line, caret = tdsim.run("sql", stdin="SELECT 1;\nSELECT 1,\n  2 + * 3;", status=1).stderr.splitlines()
    assert message.startswith("standard input, line 3: Error 370")
    assert line[caret.index("^")] == "*"


def test_each_answer_comes_before_the_next_statement_is_read(tdsim):
    with tdsim.start("sql", "--format", "json") as process:
        for number in "12":
            print(f"SELECT {number};", file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["rows"] == [[number]]


def test_leaving_rolls_back(tdsim, tmp_path):
    data = ("--data", tmp_path / "db")
    tdsim.sql("CREATE TABLE t (k INTEGER); BT; INSERT INTO t VALUES (1);", *data)
    tdsim.sql("INSERT INTO t VALUES (2);", "--mode", "ansi", *data)
    assert tdsim.rows("SELECT COUNT(*) FROM t;", *data) == [["0"]]


def test_flags_beat_the_environment(tdsim, tmp_path):
    environment = {"TDSIM_DATA": str(tmp_path / "usual")}
    tdsim.run("sql", "-c", "CREATE TABLE t (k INTEGER)", env=environment)
    tdsim.run("sql", "-c", "SELECT * FROM t", env=environment)
    tdsim.run("sql", "-c", "SELECT * FROM t", "--data", tmp_path / "other", env=environment, status=1)


def test_amps_beats_set_beats_the_profile(tdsim):
    query = "SELECT HASHAMP() + 1;"
    assert tdsim.rows(query, "--config", "32-amps") == [["32"]]
    assert tdsim.rows(query, "--set", "amps=5", "--config", "32-amps") == [["5"]]
    assert tdsim.rows(query, "--amps", 3, "--set", "amps=5") == [["3"]]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "Subcommands"),
        (["sql", "--amps", "4097"], "from 1 to 4096"),
        (["sql", "--set", "nope=1"], "unknown setting 'nope'"),
        (["sql", "--config", "nope"], "shipped profiles"),
        (["sql", "--format", "xml"], "table,csv,json"),
        (["sql", "nope.sql"], "cannot read nope.sql"),
        (["sql", "--server", "no address", "--data", "db"], "not both"),
    ],
)
def test_wrong_usage(tdsim, arguments, complaint):
    assert complaint in tdsim.run(*arguments, status=2).stderr


def test_a_comment_ends_at_a_lone_carriage_return(tdsim):
    answers = tdsim.sql("SELECT 1;\r-- next\rSELECT 2 -- and\r + 3;\r")
    assert [answer["rows"] for answer in answers] == [[["1"]], [["5"]]]


def test_a_definition_is_shown_as_its_lines(tdsim):
    shown = tdsim.run("sql", "-c", "CREATE TABLE t (a INTEGER, b DATE); SHOW TABLE t").stdout
    assert "\\r" not in shown
    assert "a INTEGER," in [line.strip() for line in shown.splitlines()]


def test_a_script_that_cannot_be_read_is_a_failure(tdsim, tmp_path):
    folder = os.open(tmp_path, os.O_RDONLY)
    with tdsim.start("sql", stdin=folder, stderr=subprocess.PIPE) as process:
        os.close(folder)
        assert "cannot read standard input" in process.stderr.read()
    assert process.returncode == 1
