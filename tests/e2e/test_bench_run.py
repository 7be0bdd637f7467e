"""tdsim bench run."""

import json
import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

SHIPPED = Path(__file__).parents[2] / "configs/scenarios"
SALES = '[[setup]]\ngenerate = "sale"\nrows = 8000\n'
EXTRACTOR = SALES + '[[job]]\nname = "nightly"\nextract = "amp-scoped"\ntable = "sale"\nsessions = 4\n'


def job(sql, more="", name="j"):
    return f"[[job]]\nname = {json.dumps(name)}\nsql = {json.dumps(sql)}\n{more}\n"


@pytest.fixture
def run(tdsim, tmp_path):
    def run(scenario, *options, status=0):
        (tmp_path / "s.toml").write_text(scenario, encoding="utf-8")
        return tdsim.run("bench", "run", tmp_path / "s.toml", *options, status=status)

    return run


@pytest.fixture
def report(run):
    return lambda *args, status=0: json.loads(run(*args, "--format=json", status=status).stdout)


@pytest.mark.parametrize("scenario", sorted(SHIPPED.glob("*.toml")), ids=lambda path: path.stem)
@pytest.mark.parametrize("threads", [1, 3])
def test_the_shipped_baselines_hold(tdsim, scenario, threads):
    assert "Every run agrees" in tdsim.run("bench", "run", scenario, "--check", f"--set=threads={threads}").stdout


def test_a_change_to_a_mod_split_fails_and_is_explained(run):
    run(EXTRACTOR, "--save")
    run(EXTRACTOR, "--check")
    text = run(EXTRACTOR.replace("amp-scoped", "bucket-mod"), "--check", status=1).stdout
    assert "nightly, 4 sessions: sandbox.sale is scanned 4 times, and was scanned once" in text
    assert "it makes 4 new requests" in text
    assert "rows_scanned is 32,000, and was 8,000 (4.0 times as much)" in text


def test_a_changed_plan_is_named(run, report):
    lookup = job("SELECT amount FROM sale WHERE customer_id = 7")
    run(
        SALES
        + '[[setup]]\nsql = "CREATE INDEX (customer_id) ON sale; COLLECT STATS sale COLUMN customer_id"\n'
        + lookup,
        "--save",
        "--set=block_size=2KB",
    )
    findings = report(SALES + lookup, "--check", "--set=block_size=2KB", status=1)["findings"]
    (plan,) = [each["text"] for each in findings if each["kind"] == "plan"]
    assert "secondary index" in plan.partition("it was")[2]


def test_tolerances_budgets_and_missing_runs(run, report):
    scan = job("SELECT SUM(amount) FROM sale")
    larger = SALES.replace("8000", "8400")
    run(SALES + scan, "--save")
    run(larger + scan + "[tolerance_percent]\ndefault = 100\nrows_scanned = 5", "--check")
    text = run(larger + scan + "[tolerance_percent]\ndefault = 100\nrows_scanned = 4", "--check", status=1).stdout
    assert "rows_scanned is 8,400, and was 8,000 (+5%)" in text
    assert "over its budget of 7,999" in run(SALES + scan + "budget.rows_scanned = 7999", status=1).stdout
    run(SALES + scan + "budget.rows_scanned = 8000")
    findings = report(SALES + scan + "sessions = 2", "--check", status=1)["findings"]
    assert [(each["kind"], each["sessions"]) for each in findings] == [("run", 2), ("run", 1)]


def test_set_up_from_files_with_a_profile_and_a_skew(report, tmp_path):
    (tmp_path / "trees.csv").write_text("id;name\n1;oak\n2;ash\n")
    (tmp_path / "more.sql").write_bytes(b"\xef\xbb\xbfINSERT tree (3, 'e;m');\r\nINSERT tree (4, 'fir')\r\n")
    setup = '[[setup]]\ncsv = "trees.csv"\ntable = "tree"\n[[setup]]\nsql_file = "more.sql"\n'
    scenario = 'profile = "32-amps"\nsettings.amps = 4\n' + setup + SALES + "skew = 1\n"
    done = report(scenario + job("SELECT * FROM tree") + job("SELECT SUM(amount) FROM sale", name="k"))
    assert done["amps"] == 4
    assert done["runs"][0]["figures"]["client_rows"] == 4
    assert done["runs"][1]["figures"]["skew_percent"] > 50


def test_an_outside_command_is_measured(report, tmp_path):
    (tmp_path / "extract.py").write_text(
        """import os, tdsim
from concurrent.futures import ThreadPoolExecutor
host, port = os.environ["TDSIM_SERVER"].split(":")
count = int(os.environ["TDSIM_SESSIONS"])
def read(n):
    with tdsim.connect(host=host, dbs_port=port, user="dbc", password="dbc") as connection:
        print(len(connection.cursor().execute(f"SELECT * FROM sale WHERE sale_id MOD {count} = {n}").fetchall()))
list(ThreadPoolExecutor(count).map(read, range(count)))
"""
    )
    runs = report(SALES + f'[[job]]\nname = "mine"\ncommand = "{sys.executable} extract.py"\nsessions = [1, 3]')["runs"]
    assert [(run["scans"], run["figures"]["logons"], run["figures"]["client_rows"]) for run in runs] == [
        ({"sandbox.sale": n}, n, 8000) for n in (1, 3)
    ]


def test_a_utility_costs_the_same_in_every_run(run, report, tmp_path):
    (tmp_path / "in.txt").write_text("".join(f"{n}\n" for n in range(30_000)))
    (tmp_path / "it's.fl").write_text(
        """SESSIONS 3; LOGON sim/dbc,dbc; SET RECORD VARTEXT; DEFINE k (VARCHAR(9)) FILE = in.txt;
        BEGIN LOADING t ERRORFILES e1, e2; INSERT INTO t VALUES (:k); END LOADING; LOGOFF;""".replace("; ", ";\n")
    )
    scenario = (
        '[[setup]]\nsql = "CREATE TABLE t (k INTEGER)"\n[[job]]\nname = "j"\nutility = "FastLoad"\nscript = "it\'s.fl"'
    )
    run(scenario, "--save")
    assert report(scenario, "--check")["runs"][0]["figures"]["load_phases"] > 0


def test_names_stay_text_in_every_format(run, tmp_path):
    name = '<script>"a" | *b* & \x1b'
    scenario = job("SELECT 1", "budget.requests = 0", name)
    suite = ElementTree.fromstring(run(scenario, "--format=junit", "--html", tmp_path / "r.html", status=1).stdout)
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert suite.find("testcase").get("name") == name.replace("\x1b", "\\x1B") + ", 1 session"
    assert "requests is 1" in suite.find("testcase/failure").text
    assert '| \\<script\\>"a" \\| \\*b\\* \\& ' in run(scenario, "--format=markdown", status=1).stdout
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 3
    assert not any(word in page for word in ("<script", "\x1b", "http"))


@pytest.mark.parametrize(
    ("scenario", "status", "words"),
    [
        ("", 2, "no [[job]]"),
        ("[job]\nname = 'a'", 2, "two brackets"),
        ("[[job]\n", 2, "line 1"),
        (job("SELECT 1", "session = 2"), 2, "line 4: 'session' has no meaning"),
        (job("SELECT 1", "sessions = [1, 0]"), 2, "whole number from 1"),
        (job("SELECT 1", "load = 'array'"), 2, "exactly one of"),
        (job("SELECT 1", "budget.io = 1"), 2, "'io' has no meaning"),
        (job("SELECT 1") * 2, 2, "another job"),
        ("settings.amp = 1\n" + job("SELECT 1"), 2, "line 1: unknown setting"),
        (EXTRACTOR.replace("amp-scoped", "amp"), 2, "must be one of bucket-mod"),
        (EXTRACTOR.replace("= 4", "= 9"), 1, "at most 8"),
        (SALES + job("SELECT * FROM gone"), 1, "line 4: Error 3807"),
        ("[[job]]\nname = 'a'\ncommand = 'exit 3'", 1, "status 3"),
        ("[[job]]\nname = 'a'\ncommand = 'true'", 1, "never logged on"),
        ("settings.query_log_size = 0\n" + job("SELECT 1"), 1, "query_log_size"),
    ],
)
def test_a_bad_scenario_is_explained(run, scenario, status, words):
    assert words in run(scenario, status=status).stderr


@pytest.mark.parametrize(("content", "words"), [(None, "--save"), ("{", "not a baseline"), ('{"format": 2}', "newer")])
def test_a_bad_baseline_is_explained(run, tmp_path, content, words):
    if content:
        (tmp_path / "s.baseline.json").write_text(content)
    assert words in run(EXTRACTOR, "--check", status=2).stderr


def test_ten_mod_sessions_read_ten_times_the_table(tdsim):
    done = tdsim.run("bench", "run", SHIPPED / "extract.toml", "--project=10TB", "--format=json")
    report = json.loads(done.stdout)
    read = {run["job"]: run["figures"]["bytes_scanned"] for run in report["runs"] if run["sessions"] == 10}
    assert read == pytest.approx({"MOD split": 100e12, "AMP lists": 10e12}, rel=0.01)
    assert report["amps"] == 1000


@pytest.mark.parametrize("skew", [0, 0.1])
def test_a_projection_to_ten_times_the_size_is_near_the_real_run(run, report, skew):
    jobs = (
        job("SELECT * FROM sale WHERE HASHBUCKET(HASHROW(sale_id)) MOD {sessions} = {session}", "sessions = 3", "mod")
        + job("SELECT store_id, SUM(amount) FROM sale GROUP BY 1", name="sum")
        + job("SELECT amount FROM sale WHERE sale_id = 7", name="lookup")
        + EXTRACTOR.removeprefix(SALES)
    )
    small, large = (SALES.replace("8000", rows) + f"skew = {skew}\n" + jobs for rows in ("200_000", "2_000_000"))
    size = report(small, "--project=1TB")["projection"]["measured_bytes"]
    projected = report(small, f"--project={10 * size}")["runs"]
    real = report(large, "--config=1000-amps")["runs"]
    for guess, truth in zip(projected, real, strict=True):
        for name in ("io_count", "cpu_seconds", "elapsed_seconds", "rows_scanned", "client_bytes"):
            # A lookup's time is that of one block, and how full that will be is not known.
            margin = 0.2 if (truth["job"], name) == ("lookup", "elapsed_seconds") else 0.05
            assert guess["figures"][name] == pytest.approx(truth["figures"][name], rel=margin), (truth["job"], name)


def test_a_projection_says_what_it_is(run):
    assert run(EXTRACTOR, "--project=10TB").stdout.startswith("PROJECTION of s.toml on 1,000 AMPs to 10.0 TB")
    assert "has none" in run(job("SELECT 1"), "--project=1TB", status=2).stderr
    assert "above that of" in run(EXTRACTOR, "--project=1KB", status=2).stderr


def test_a_projection_notes_what_it_cannot_scale(report):
    load = '[[job]]\nname = "l"\nload = "fastload"\nrows = 10\nbudget.io_count = 1\n'
    done = report(SALES + load + job("SELECT * FROM sale WHERE sale_id = 7000"), "--project=1TB")
    assert done["runs"][1]["figures"]["io_count"] < 10
    for words in ("fewer than 200,000 rows", "Budgets", "l, 1 session: its work does not grow"):
        assert any(words in note for note in done["projection"]["notes"])


def test_a_plan_is_that_of_the_default_database(report):
    setup = '[[setup]]\nsql = "CREATE DATABASE d AS PERM = 1e6; CREATE TABLE d.sale (a INT, sale_id INT)"\n'
    (run,) = report(SALES + setup + job("DATABASE d;\nSELECT * FROM sale WHERE sale_id = 1"))["runs"]
    assert list(run["plans"].values()) == ["RETRIEVE (all-AMPs)"]


def test_a_table_that_is_emptied_has_still_been_scanned(run):
    run(SALES + job("SELECT SUM(amount) FROM sale; DELETE FROM sale", "budget.bytes_scanned = 1"), status=1)


def test_a_report_replaces_only_a_file(run, tmp_path):
    pipe, link, target = (tmp_path / name for name in ("pipe", "link", "target"))
    os.mkfifo(pipe)
    assert "not a file" in run(job("SELECT 1"), "--html", pipe, status=2).stderr
    assert pipe.is_fifo()
    target.touch()
    link.symlink_to(target)
    run(job("SELECT 1"), "--html", link)
    assert link.is_symlink()
    assert "<svg" in target.read_text(encoding="utf-8")


def test_no_output_replaces_an_input(run, tmp_path):
    for options in (["--save", "--baseline", tmp_path / "s.toml"], ["--html", tmp_path / "s.baseline.json"]):
        assert "named twice" in run(EXTRACTOR, *options, status=2).stderr
