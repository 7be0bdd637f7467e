"""TPT's job scripts: definitions, variables, steps, and the mistakes in them."""

import re

import pytest

from utilities.sites import objects
from utilities.tpt_jobs import KILN, SCHEMA, figures, into_kiln, kilns, lines, query, reader, script, tbuild, writer

WRITTEN_OUT = """
USING CHARACTER SET UTF8
define job kilns description 'daily' (
  DEFINE SCHEMA s DESCRIPTION 'a line' (id VARCHAR(33), name VARCHAR(27), lit VARCHAR(30));
  /* a comment with @nothing in it */
  DEFINE OPERATOR rd TYPE DATACONNECTOR PRODUCER SCHEMA s
    ATTRIBUTES (VARCHAR FileName = @Src, VARCHAR Format = 'Delimited',
                VARCHAR TextDelimiter = ',', INTEGER SkipRows = 1);
  DEFINE OPERATOR ld TYPE LOAD SCHEMA *
    ATTRIBUTES (VARCHAR TdpId = 'sim', VARCHAR UserName = 'dbc', VARCHAR UserPassword = 'dbc', VARCHAR AccountId,
                VARCHAR TargetTable = @T, INTEGER ErorLimit = 1);
  STEP prep (APPLY ('DROP TABLE ' || @T || '_ET;'), ('DELETE FROM ' || @T || ';')
             TO OPERATOR ($DDL ATTR (ErrorList = ['3807', '3803'])););
  STEP fill (APPLY ('INSERT INTO ' || @T || ' VALUES (:id, :name, :lit);') TO OPERATOR (LD()[@n])
             SELECT * FROM OPERATOR (rd()););
);
"""


def copy(select, where=""):
    return script(SCHEMA, f"APPLY TO {writer()} SELECT {select} FROM {reader()} {where};")


def test_a_job_with_its_own_operators(site):
    site.sql(KILN + "INSERT kiln (9, 'old', NULL);")
    site.write("in.csv", "id,name,lit\n1,Öfchen,2024-03-15\n2,,\n")
    site.write("job.vars", "Src = 'in.csv'\r\nT = 'kiln'\r\n, n = 2")
    log = tbuild(site, WRITTEN_OUT.replace("\n", "\r\n"), "-v", "job.vars")
    assert kilns(site) == [["1", "Öfchen", "2024-03-15"], ["2", None, None]]
    assert objects(site) == ["kiln"]
    for line in (
        "$DDL: TPT10508: RDBMS error 3807: Object 'kiln_ET' does not exist.",
        "$DDL: TPT18046: Error is ignored as requested in ErrorList",
        "$DDL: Rows Deleted:  1",
        "ld: entering Acquisition Phase",
        "ld: entering Application Phase",
        "ld: Statistics for Target Table:  'kiln'",
        "ld: Total Rows Applied:            2",
        "rd[1]: Total files processed: 1.",
        "Job step fill completed successfully",
        "Job kilns completed successfully",
    ):
        assert line in log.splitlines()
    assert re.search(r"^Job id is kilns-1, running on \S+$", log, re.M)
    assert re.search(r"Warning: .*line 11.* no attribute ErorLimit", log)


@pytest.mark.parametrize(
    ("given", "winner"),
    [("uvgs", "inline"), ("vgs", "file"), ("gs", "global"), ("s", "script")],
)
def test_the_priority_of_variables(local, given, winner):
    local.write("in.txt", "1|a|\n")
    local.write("job.vars", "Who = 'file'")
    local.write("global.vars", "Who = 'global'")
    if "g" in given:
        local.write("twbcfg.ini", "GlobalAttributeFile = 'global.vars'")
    flags = [*(["-u", "who='inline'"] if "u" in given else []), *(["-v", "job.vars"] if "v" in given else [])]
    text = copy("@Who AS who").replace(SCHEMA, "SET Who = 'script';" + SCHEMA)
    tbuild(local, text, *flags, env={"TWB_ROOT": str(local.folder)})
    assert lines(local) == [winner]


def test_a_variable_in_a_string_is_text(local):
    local.write("in.txt", "1|a|\n")
    tbuild(local, copy("'@Who' AS who"), "-u", "Who = 'x'")
    assert lines(local) == ["@Who"]


def test_templates_read_variables_named_after_them(served):
    served.sql(KILN)
    served.write("in.txt", "1;a;2024-03-15\n")
    served.write("schema.inc", SCHEMA)
    served.write(
        "job.vars",
        """LoadTargetTable = 'kiln', TargetTable = 'other', FileReaderFileName = 'in.txt',
           SourceFormat = 'Delimited', FileReaderTextDelimiter = ';', DDLErrorList = ['3807']""",
    )
    text = script(
        "INCLUDE 'schema.inc'",
        "STEP one (APPLY ('DROP TABLE gone') TO OPERATOR ($DDL););",
        "STEP two (APPLY $INSERT TO OPERATOR ($LOAD) SELECT * FROM OPERATOR ($FILE_READER(s)););",
    )
    tbuild(served, text, "-v", "job.vars")
    assert kilns(served) == [["1", "a", "2024-03-15"]]


@pytest.mark.parametrize("definition", ["DEFINE SCHEMA s FROM TABLE DELIMITED 'kiln';", None])
def test_a_schema_comes_from_the_dictionary(served, definition):
    served.sql(KILN)
    served.write("in.txt", "1|a|2024-03-15\n")
    step = into_kiln(dml="$INSERT")
    tbuild(served, script(definition, step) if definition else script(step.replace("(s)", "")))
    assert kilns(served) == [["1", "a", "2024-03-15"]]


def test_select_lists_conditions_and_unions(local):
    local.write("in.txt", "1|a|\n2|b|\n3|c|\n")
    tbuild(local, copy("name, CASE WHEN id = '1' THEN 'first' ELSE 'later' END AS place", "WHERE name <> 'b'"))
    assert lines(local) == ["a|first", "c|later"]
    local.write("more.txt", "4|d|\n")
    tbuild(local, copy("id", f"WHERE id = '3' UNION ALL SELECT id FROM {reader(file='more.txt')}"))
    assert lines(local) == ["3", "4"]


def test_one_source_feeds_several_consumers(served):
    served.sql(KILN)
    served.write("in.txt", "1|a|\n2|b|\n")
    step = into_kiln().replace(" SELECT *", f", APPLY TO {writer()} SELECT *")
    assert figures(tbuild(served, script(SCHEMA, step)), "Total Rows Applied") == [2]
    assert lines(served) == ["1|a|", "2|b|"]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (into_kiln().replace("TO OPERATOR", "TO OPERATER"), "OPERATOR"),
        (into_kiln("nobody"), "the operator nobody is not defined"),
        (into_kiln(source=reader().replace("(s)", "(t)")), "the schema t is not defined"),
        (into_kiln(attributes="ErrorLimit = @Unset"), "Unset"),
        (into_kiln(attributes="ErrorLimit = 'many'"), "ErrorLimit"),
        (into_kiln(source=reader("QuotedData = 'Perhaps'")), "QuotedData"),
        (into_kiln(source=reader(instances="[257]")), "instances"),
        (into_kiln(dml="('INSERT INTO kiln (:id, :name, :lit); DELETE kiln;')"), "one INSERT"),
        (into_kiln(source="OPERATOR ($LOAD)"), "is not a producer"),
        (into_kiln(attributes="NotifyExit = 'x.so'"), "not supported by tdsim"),
        (into_kiln(source=reader("VigilElapsedTime = 5")), "not supported by tdsim"),
        (into_kiln("$ODBC"), "not supported by tdsim"),
    ],
)
def test_a_mistake_names_its_line_and_nothing_runs(served, step, message):
    first = "STEP one (APPLY ('CREATE TABLE made (n INTEGER)') TO OPERATOR ($DDL););"
    log = tbuild(served, script(SCHEMA, first, f"STEP two ({step});"), status=8)
    (error,) = [line for line in log.splitlines() if "Error" in line]
    assert "line 4" in error
    assert message in error
    assert "Job script compilation failed." in log
    assert objects(served) == []


def test_scripts_that_would_never_end_are_refused(local):
    local.write("loop.inc", "INCLUDE 'loop.inc'")
    assert "nested more than" in tbuild(local, script("INCLUDE 'loop.inc'"), status=8)
    assert "defined by itself" in tbuild(local, copy("@a AS a"), "-u", "a = @b, b = @a", status=8)
    doubling = ", ".join(f"v{n} = " + " || ".join([f"@v{n + 1}"] * 30) for n in range(7))
    assert "takes more than" in tbuild(local, copy("@v0 AS a"), "-u", doubling, status=8)


def test_no_log_holds_the_password(served):
    log = tbuild(
        served, script(f"APPLY TO {writer()} SELECT * FROM {query('SEL 1')};"), "-u", "UserPassword='hush'", status=12
    )
    assert "8017" in log
    assert "hush" not in log
    assert all(b"hush" not in path.read_bytes() for path in (served.folder / ".tbuild").rglob("*") if path.is_file())


def test_a_group_of_the_ddl_operator_is_a_transaction(served):
    served.sql(KILN)
    groups = "('INSERT kiln (1, NULL, NULL)'), ('INSERT kiln (2, NULL, NULL)', 'INSERT kiln (1, ''b'', NULL)')"
    assert "RDBMS error 2801" in tbuild(served, script(f"APPLY {groups} TO OPERATOR ($DDL);"), status=12)
    assert kilns(served) == [["1", None, None]]


def test_the_os_command_operator_obeys_no_os(local):
    text = script("APPLY ('echo made > made.txt') TO OPERATOR ($OS_COMMAND);")
    assert "TDSIM_NO_OS" in tbuild(local, text, status=8, env={"TDSIM_NO_OS": "1"})
    assert not (local.folder / "made.txt").exists()
    tbuild(local, text)
    assert lines(local, "made.txt") == ["made"]


def test_an_ignored_error_says_that_its_group_is_undone(served):
    groups = "('DROP TABLE gone', 'CREATE TABLE kiln (id INTEGER)')"
    log = tbuild(served, script(f"APPLY {groups} TO OPERATOR ($DDL ATTR (ErrorList = '3807'));"))
    assert "no request of that group has taken effect" in log


@pytest.mark.parametrize("program", ["bteq", "tbuild"])
def test_help(local, program):
    assert local.run(program, "", "--help").stdout.startswith(f"Usage: {program} ")
