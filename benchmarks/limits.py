"""Input that is just past each limit of docs/limits.md, and how long its refusal takes under a cap on memory."""

import resource
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.database import environment, seconds_of
from benchmarks.report import Target, print_table
from benchmarks.tdsim import BINARY

MEMORY_CAP_BYTES = 1 << 30
MEBIBYTE = 1 << 20


@dataclass(frozen=True)
class Excess:
    text: str  # the standard input, and also the file `input`
    refusal: str  # a part of the output
    command: str = "sql -"
    other_file: str = ""  # the file `other`


def numbered(count: int, pattern: str, separator: str = "") -> str:
    return separator.join(pattern.format(number) for number in range(count))


def _sql(text: str, error: int) -> Excess:
    return Excess(
        f"CREATE TABLE t (a INTEGER, s VARCHAR(64000)); INSERT INTO t VALUES (1, 'a');\n{text};", f" {error}:"
    )


def _limits_of_sql() -> dict[str, Excess]:
    tables = numbered(128, "t AS t{0}", ", ")
    integers = numbered(65, "c{0} INTEGER", ", ")
    views = "".join(f"CREATE VIEW v{n + 1} AS SELECT a FROM v{n};" for n in range(65))
    recursion = "WITH RECURSIVE r (n) AS (SELECT a FROM t UNION ALL SELECT n FROM r{}) SELECT COUNT(*) FROM r"
    twice = ", (SELECT a FROM t UNION ALL SELECT a FROM t) AS twice"
    doubling = "".join(f"CREATE MACRO m{n + 1} AS (EXEC m{n}; EXEC m{n};);" for n in range(17))
    return {
        "request text": _sql("SELECT 1" + " " * 7 * MEBIBYTE, 99002),
        "tokens": _sql("SELECT 1 WHERE 1 IN (" + "1," * 1_000_000 + "1)", 3710),
        "nesting": _sql("SELECT " + "(" * 1_000_000, 3710),
        "expression depth": _sql("SELECT CONCAT(s" + ", s" * 1001 + ") FROM t", 3710),
        "expression parts": _sql("SELECT " + "NULLIF(" * 30 + "a" + ", 1)" * 30 + " FROM t", 3710),
        "name": _sql("SELECT 1 AS " + "n" * 129, 6724),
        "literal": _sql("SELECT '" + "x" * 32_001 + "'", 99002),
        "table columns": _sql(f"CREATE TABLE u ({numbered(2049, 'c{0} INTEGER', ', ')})", 3919),
        "answer columns": _sql("SELECT " + numbered(2049, "{0}", ", "), 99002),
        "index columns": _sql(f"CREATE TABLE u ({integers}) PRIMARY INDEX ({numbered(65, 'c{0}', ', ')})", 3518),
        "secondary indexes": _sql(
            f"CREATE TABLE u (k INTEGER, {integers}) PRIMARY INDEX (k) {numbered(33, 'INDEX (c{0})', ' ')}", 99002
        ),
        "column bytes": _sql("CREATE TABLE u (a VARCHAR(64001))", 3798),
        "table row": _sql(f"CREATE TABLE u ({numbered(17, 'c{0} CHAR(64000)', ', ')})", 3933),
        "answer row": _sql("SELECT a" + ", a (CHAR(64000))" * 17 + " FROM t", 9804),
        "computed LOB": _sql(
            "SELECT CAST(RPAD(s, 30000, 'x') AS CLOB(30000)) AS c0"
            + "".join(f", c{n} || c{n} AS c{n + 1}" for n in range(10))
            + " FROM t",
            3798,
        ),
        "tables in FROM": _sql(f"SELECT 1 FROM t, {tables}", 99002),
        "tables in a statement": _sql(" UNION ALL ".join([f"SELECT 1 FROM {tables}"] * 33), 99002),
        "set operators": _sql(" EXCEPT ".join(["SELECT a FROM t"] * 514), 99002),
        "subqueries": _sql("SELECT 1 FROM t WHERE " + numbered(513, "a IN (SELECT a + {0} FROM t)", " AND "), 99002),
        "nested views": _sql(f"CREATE VIEW v0 AS SELECT a FROM t; {views} SELECT * FROM v65", 3540),
        "statements": _sql(f"CREATE MACRO m0 AS (SELECT 1;); {doubling} EXEC m17", 99002),
        "grouping sets": _sql(f"SELECT 1 FROM t GROUP BY CUBE({numbered(9, 'a + {0}', ', ')})", 99002),
        "recursive rounds": _sql(recursion.format(""), 99002),
        "recursive rows": _sql(recursion.format(twice), 99002),
        "rows of one round": _sql(
            f"INSERT INTO t (a) SELECT day_of_calendar + 1 FROM Sys_Calendar.CALENDAR; {recursion.format(', t')}", 99002
        ),
        "sample": _sql("SELECT a FROM t SAMPLE WITH REPLACEMENT 10000001", 99002),
        "window frame": _sql("SELECT SUM(a) OVER (ORDER BY a ROWS 4097 PRECEDING) FROM t", 5486),
        "regular expression": _sql("SELECT REGEXP_INSTR(RPAD('a', 30000, 'a') || '!b', '(a|a){1,14}b')", 99002),
        "edit distance": _sql("SELECT EDITDISTANCE(RPAD('a', 10001, 'a'), RPAD('b', 10001, 'b'))", 99002),
        "query band": _sql(f"SET QUERY_BAND = '{numbered(400, 'n{0}=v;')}' FOR SESSION", 3706),
        "volatile tables": _sql(numbered(1001, "CREATE VOLATILE TABLE v{0} (a INTEGER)", ";"), 99002),
    }


def _limits_of_files() -> dict[str, Excess]:
    logon = "LOGON x/dbc,dbc;\n"
    load = "CREATE TABLE t (a VARCHAR(9)); SET RECORD VARTEXT; DEFINE a (VARCHAR(9)) FILE = other;"
    load += "BEGIN LOADING t ERRORFILES e1, e2; INSERT INTO t VALUES (:a); END LOADING;"
    variables = "".join(f"SET v{n + 1} = @v{n} || @v{n};" for n in range(30))
    return {
        "CSV record": Excess('a\n"' + "x" * 17 * MEBIBYTE, "longer than", "import input --table t"),
        "CSV columns": Excess(numbered(2049, "c{0}", ",") + "\n" + "1," * 2048 + "1", "2048", "import input --table t"),
        "script line": Excess(".LOGON " + "x" * 9 * MEBIBYTE, "longer than", "bteq"),
        "nested scripts": Excess(".RUN FILE input;\n", "16", "mload"),
        "record": Excess(logon + load, "1048576 bytes", "fastload", "x" * 2 * MEBIBYTE),
        "fields": Excess(logon + f"DEFINE {numbered(2551, 'c{0} (INTEGER)', ',')} FILE = other;", "2550", "fastload"),
        "TPT tokens": Excess("DEFINE JOB j (" + "a " * 1_000_001, "tokens", "tbuild -f input"),
        "TPT includes": Excess("INCLUDE 'input';", "16", "tbuild -f input"),
        "TPT variables": Excess(
            f"DEFINE JOB j (SET v0 = 'xxxxxxxx'; {variables} @v30);", "more than", "tbuild -f input"
        ),
    }


def excesses() -> dict[str, Excess]:
    return _limits_of_sql() | _limits_of_files()


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))


def attempt(binary: Path, excess: Excess, folder: Path) -> None:
    """Raises AssertionError unless it is refused as it should be."""
    (folder / "input").write_text(excess.text, encoding="utf-8")
    (folder / "other").write_text(excess.other_file, encoding="utf-8")
    program, *arguments = excess.command.split()
    is_utility = program not in ("sql", "import")
    done = subprocess.run(
        [binary.with_name(program), *arguments] if is_utility else [binary, program, *arguments],
        input=excess.text,
        env=environment() | {"HOME": str(folder)} | ({"TDSIM_DATA": "data"} if is_utility else {}),
        cwd=folder,
        preexec_fn=cap_memory,
        capture_output=True,
        text=True,
        check=False,
    )
    output = (done.stdout + done.stderr)[-2000:]
    if done.returncode <= 0 or excess.refusal not in output:
        raise AssertionError(f"status {done.returncode}, where '{excess.refusal}' was expected:\n{output}")


def time_refusals(_scale: float, folder: Path) -> list[Target]:
    times = {}
    for name, excess in excesses().items():
        (own := folder / name).mkdir()
        times[name] = seconds_of(partial(attempt, BINARY, excess, own))
    slowest = sorted(times, key=times.__getitem__, reverse=True)
    print(f"\n{len(times)} inputs past a limit were refused, each by a process with at most 1 GiB.")
    print_table([["The slowest refusals", "Seconds"], *([name, f"{times[name]:.2f}"] for name in slowest[:4])])
    return [Target("The slowest refusal", times[slowest[0]], 1, " s")]
