"""A killed process keeps every commit that it acknowledged, and nothing half-done."""

import json
import signal
from contextlib import contextmanager
from datetime import date

import pytest

SETUP = """
CREATE TABLE wallet (id INTEGER, balance INTEGER) UNIQUE PRIMARY INDEX (id);
CREATE TABLE transfer (id INTEGER) UNIQUE PRIMARY INDEX (id);
CREATE MULTISET TABLE history (transfer_id INTEGER, id INTEGER) PRIMARY INDEX (id);
""" + "".join(f"INSERT INTO wallet VALUES ({account}, 0);\n" for account in range(20))

STATE = """
SELECT COUNT(*), ZEROIFNULL(MAX(id)) FROM transfer;
SELECT COUNT(*), MIN(balance), MAX(balance) FROM wallet;
SELECT COUNT(*) FROM history;
"""


def transaction(number):
    """Writes a single row, rewrites a table and appends in bulk, across all AMPs."""
    return [
        "BT;",
        f"INSERT INTO transfer VALUES ({number});",
        "UPDATE wallet SET balance = balance + 1;",
        f"INSERT INTO history SELECT {number}, id FROM wallet;",
        "ET;",
    ]


def whole_transactions(tdsim, options):
    """How many transactions the folder holds. Fails if it holds a part of one."""
    transfers, accounts, history = (
        [int(value) for value in answer["rows"][0]] for answer in tdsim.sql(STATE, *options)
    )
    count = transfers[0]
    assert transfers == [count, count]
    assert accounts == [20, count, count]
    assert history == [20 * count]
    return count


@contextmanager
def killed_afterwards(tdsim, *args):
    with tdsim.start("sql", "--format", "json", *args) as process:
        try:
            yield process
        finally:
            process.kill()
        assert process.wait() == -signal.SIGKILL, "the process ended before it was killed"


def await_success(process, statements):
    for _ in range(statements):
        assert json.loads(process.stdout.readline())["ok"]


@pytest.mark.parametrize("settings", [[], ["fsync=false"], ["fsync=false", "delta_rows=2", "block_size=200"]], ids=str)
def test_a_kill_at_any_point_loses_no_acknowledged_commit(tdsim, tmp_path, settings):
    options = ["--data", tmp_path / "data", *(word for setting in settings for word in ("--set", setting))]
    script = tmp_path / "transfers.sql"
    tdsim.sql(SETUP, *options)

    committed = 0
    for statements in (1, 4, 5, 23, 62, 104, 151):
        script.write_text("\n".join(line for n in range(1, 2000) for line in transaction(committed + n)))
        with killed_afterwards(tdsim, *options, script) as process:
            await_success(process, statements)
            process.kill()
            statements_seen = statements + process.stdout.read().count("\n")
        acknowledged = committed + statements_seen // len(transaction(0))

        # One more may have committed just before its answer was due.
        committed = whole_transactions(tdsim, options)
        assert committed in (acknowledged, acknowledged + 1)


@pytest.mark.parametrize(
    "unfinished",
    [
        "INSERT INTO transfer VALUES (2)",
        "INSERT INTO history SELECT a.id, b.id FROM wallet a, wallet b, wallet c, wallet d",
        "UPDATE wallet SET id = id + 100, balance = 7",
        "DELETE FROM history ALL",
        "DROP TABLE wallet",
        "CREATE TABLE fresh AS wallet WITH DATA",
    ],
)
def test_a_kill_undoes_an_open_transaction(tdsim, tmp_path, unfinished):
    options = ["--data", tmp_path / "data"]
    tdsim.sql(SETUP + "\n".join(transaction(1)), *options)

    with killed_afterwards(tdsim, *options, "-") as process:
        process.stdin.write(f"BT;\n{unfinished};\n")
        process.stdin.flush()
        await_success(process, 2)

    assert whole_transactions(tdsim, options) == 1
    assert tdsim.rows("CREATE TABLE fresh (id INTEGER); SELECT * FROM fresh;", *options) == []


@pytest.mark.parametrize("fsync", ["true", "false"])
def test_a_kill_keeps_a_commit_whose_blocks_bypassed_the_log(tdsim, tmp_path, fsync):
    options = ["--data", tmp_path / "data", "--set", f"fsync={fsync}"]
    tdsim.sql("CREATE MULTISET TABLE page (id INTEGER, body VARCHAR(200))", *options)
    fill = (
        "INSERT INTO page SELECT day_of_calendar, RPAD(TRIM(day_of_calendar), 200, 'x') FROM Sys_Calendar.CALENDAR;\n"
    )

    with killed_afterwards(tdsim, *options, "-") as process:
        process.stdin.write(f"{fill}BT;\n{fill * 3}")
        process.stdin.flush()
        await_success(process, 5)

    days = (date(2101, 1, 1) - date(1900, 1, 1)).days
    assert tdsim.rows("SELECT COUNT(DISTINCT body), COUNT(*) FROM page", *options) == [[str(days), str(days)]]
    tdsim.run("check", *options[:2])
