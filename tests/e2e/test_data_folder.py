"""A data folder keeps its system, and one that cannot be used is refused and left as it was."""

import json
import os
import resource
import subprocess

import pytest

WRONG_USAGE = 2


@pytest.fixture
def folder(tdsim, tmp_path):
    """A system of 3 AMPs, with one row in table t."""
    path = tmp_path / "data"
    tdsim.sql("CREATE TABLE t (a INTEGER); INSERT INTO t VALUES (42);", "--data", path, "--amps", 3)
    return path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def refusal(tdsim, folder, *args):
    """The message with which the folder is refused."""
    before = contents(folder)
    done = tdsim.run("sql", "--data", folder, *args, "-c", "DROP TABLE t", status=WRONG_USAGE)
    assert contents(folder) == before
    assert str(folder) in done.stderr
    return done.stderr.replace(str(folder), "")


def test_a_folder_remembers_its_rows_and_its_amps(tdsim, folder):
    query = "SELECT a, HASHAMP() + 1 FROM t WHERE a = 42;"
    assert tdsim.rows(query, "--data", folder) == [["42", "3"]]
    assert tdsim.rows(query, "--data", folder, "--amps", 3) == [["42", "3"]]


def test_a_folder_remembers_every_part_of_a_definition(tdsim, folder):
    definition = """
        CREATE DATABASE shop AS PERM = 1000000;
        CREATE TABLE shop."Odd name" (
          price DECIMAL(7,2) FORMAT '$$9.99' DEFAULT 1.5, code CHAR(2) CHARACTER SET UNICODE CASESPECIFIC NOT NULL
        ) UNIQUE PRIMARY INDEX (code);
    """
    tdsim.sql(definition, "--data", folder)
    script = """
        DATABASE shop;
        INSERT INTO "odd NAME" (code) VALUES ('я');
        INSERT INTO "odd NAME" (code) VALUES ('Я');
        INSERT INTO "odd NAME" VALUES (2, 'Я');
        INSERT INTO "odd NAME" (price) VALUES (2);
        SELECT TRIM(price), code FROM "odd NAME" ORDER BY code;
    """
    answers = tdsim.sql(script, "--data", folder, "--continue", status=1)
    assert [answer["error"]["code"] for answer in answers if not answer["ok"]] == [2801, 3811]
    assert answers[-1]["rows"] == [["$1.50", "Я "], ["$1.50", "я "]]


def test_an_empty_folder_is_adopted(tdsim, tmp_path):
    tdsim.sql("CREATE TABLE t (a INTEGER);", "--data", tmp_path)
    assert tdsim.rows("SELECT COUNT(*) FROM t;", "--data", tmp_path) == [["0"]]


def test_another_number_of_amps_is_refused(tdsim, folder):
    assert "3 AMPs" in refusal(tdsim, folder, "--amps", 8)


def test_a_newer_format_is_refused(tdsim, folder):
    description = folder / "tdsim.toml"
    assert "format = 1" in description.read_text()
    description.write_text(description.read_text().replace("format = 1", "format = 999"))
    assert "999" in refusal(tdsim, folder)


def test_a_damaged_description_is_refused(tdsim, folder):
    (folder / "tdsim.toml").write_text("format = [")
    refusal(tdsim, folder)


@pytest.mark.parametrize("amps", [2, 4])
def test_a_changed_number_of_amps_is_refused(tdsim, folder, amps):
    description = folder / "tdsim.toml"
    text = description.read_text()
    description.write_text(text.replace("amps = 3", f"amps = {amps}"))
    assert "must say amps = 3" in tdsim.run("sql", "--data", folder, "-c", "DROP TABLE t", status=WRONG_USAGE).stderr
    description.write_text(text)
    assert tdsim.rows("SELECT a FROM t WHERE a = 42", "--data", folder) == [["42"]]


def test_a_folder_of_other_files_is_refused(tdsim, tmp_path):
    (tmp_path / "thesis.txt").write_text("the only copy")
    refusal(tdsim, tmp_path)


def test_a_second_process_is_refused_and_the_first_goes_on(tdsim, folder):
    with tdsim.start("sql", "--data", folder, "--format", "json", "-") as first:

        def ask(statement):
            print(statement, file=first.stdin, flush=True)
            return json.loads(first.stdout.readline())

        assert ask("SELECT a FROM t;")["rows"] == [["42"]]
        # The first process may rewrite its files at any time, so only their names are compared.
        names = set(contents(folder))
        second = tdsim.run("sql", "--data", folder, "-c", "DROP TABLE t", status=WRONG_USAGE)
        assert "in use" in second.stderr
        assert set(contents(folder)) <= names
        assert ask("UPDATE t SET a = 43;")["activity_count"] == 1

    assert tdsim.rows("SELECT a FROM t;", "--data", folder) == [["43"]]


def test_a_folder_without_its_database_is_refused_every_time(tdsim, folder):
    current = folder / "rocksdb/CURRENT"
    saved = current.read_bytes()
    current.unlink()
    for _ in range(2):
        tdsim.run("sql", "--data", folder, "-c", "SELECT 1", status=WRONG_USAGE)
    current.write_bytes(saved)
    assert tdsim.rows("SELECT a FROM t;", "--data", folder) == [["42"]]


def test_damage_in_the_log_is_refused_instead_of_dropping_later_commits(tdsim, folder):
    tdsim.sql("".join(f"INSERT INTO t VALUES ({100 + n});" for n in range(50)), "--data", folder)
    log = max(folder.glob("rocksdb/*.log"), key=lambda path: path.stat().st_size)
    saved = log.read_bytes()
    middle = len(saved) // 2
    log.write_bytes(
        saved[:middle] + bytes(byte ^ 0xFF for byte in saved[middle : middle + 200]) + saved[middle + 200 :]
    )
    assert "Corruption" in tdsim.run("sql", "--data", folder, "-c", "SELECT 1", status=WRONG_USAGE).stderr
    log.write_bytes(saved)
    assert tdsim.rows("SELECT COUNT(*) FROM t;", "--data", folder) == [["51"]]


def test_a_mistyped_name_makes_no_folder(tdsim, tmp_path):
    tdsim.run("import", tmp_path / "no.csv", "--table", "t", "--data", tmp_path / "new", status=WRONG_USAGE)
    tdsim.run("bench", "extract", "--table", "t", "--data", tmp_path / "new", status=WRONG_USAGE)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("pattern", ["MANIFEST*", "*.log", "*.sst", "*.blob"])
@pytest.mark.parametrize("has_gone", [False, True])
def test_a_file_that_is_cut_short_or_gone_is_named_and_nothing_else_is_lost(tdsim, folder, pattern, has_gone):
    tdsim.sql("INSERT INTO t SELECT day_of_calendar + 100 FROM Sys_Calendar.CALENDAR;", "--data", folder)
    tdsim.sql("INSERT INTO t VALUES (1);", "--data", folder)
    file = max(folder.glob(f"rocksdb/{pattern}"))
    saved = file.read_bytes()
    file.unlink() if has_gone else file.write_bytes(saved[: len(saved) // 2])
    assert file.name in refusal(tdsim, folder)
    file.write_bytes(saved)
    assert tdsim.rows("SELECT COUNT(a) FROM t;", "--data", folder) == [["73416"]]


def test_check_names_a_table_whose_bytes_have_changed(tdsim, folder, tmp_path):
    tdsim.sql("INSERT INTO t SELECT day_of_calendar + 100 FROM Sys_Calendar.CALENDAR;", "--data", folder)
    assert "all is well" in tdsim.run("check", "--data", folder).stdout
    [file] = folder.glob("rocksdb/*.blob")
    saved = file.read_bytes()
    file.write_bytes(saved[:5000] + b"rust" + saved[5004:])
    assert "sandbox.t, AMP" in tdsim.run("check", "--data", folder, status=1).stdout
    assert tdsim.sql("SELECT MAX(a) FROM t;", "--data", folder, status=1)[0]["error"]["code"] == 99003
    assert "no data folder" in tdsim.run("check", "--data", tmp_path / "typo", status=WRONG_USAGE).stderr
    assert not (tmp_path / "typo").exists()


def test_a_folder_that_cannot_be_written_is_refused(tdsim, folder):
    before = contents(folder)
    for path in (folder, folder / "rocksdb"):
        path.chmod(0o555)
    # Root may write anywhere, unless it gives that up.
    as_mortal = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*as_mortal, *tdsim.command("sql", "--data", folder, "-c", "DROP TABLE t")]
    done = subprocess.run(command, env=tdsim.env, capture_output=True, text=True, check=False)
    for path in (folder, folder / "rocksdb"):
        path.chmod(0o755)
    assert (done.returncode, "Permission denied" in done.stderr) == (WRONG_USAGE, True), done.stderr
    assert contents(folder) == before


@pytest.mark.parametrize("room", [0, 300_000])
def test_a_write_that_finds_no_room_fails_and_loses_nothing(tdsim, serve, folder, room):
    server = serve("--data", folder)
    server.sql("INSERT INTO t VALUES (43);")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    script = "INSERT INTO t SELECT day_of_calendar + 100 FROM Sys_Calendar.CALENDAR; INSERT INTO t VALUES (44);"
    assert [answer["error"]["code"] for answer in server.sql(script, "--continue", status=1)] == [99003, 99003]
    assert server.rows("SELECT a FROM t ORDER BY 1") == [["42"], ["43"]]
    assert server.stop() == 0
    tdsim.run("check", "--data", folder)
    assert tdsim.rows("INSERT INTO t VALUES (45); SELECT SUM(a) FROM t;", "--data", folder) == [["130"]]
