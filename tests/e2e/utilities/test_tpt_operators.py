"""What TPT's operators do to tables and to files."""

import gzip

import pytest

from utilities.record_bytes import date, framed, indicators, integer, varchar
from utilities.sites import LOGON, objects
from utilities.tpt_jobs import KILN, SCHEMA, figures, into_kiln, kilns, lines, query, reader, script, tbuild, writer

TWO_KILNS = KILN + "INSERT kiln (1, 'a|b', DATE '2024-03-15'); INSERT kiln (2, NULL, NULL);"
ALL_KILNS = "SELECT * FROM kiln ORDER BY id"
UPSERT = (
    "('UPDATE kiln SET name = :name WHERE id = :id;', 'INSERT INTO kiln VALUES (:id, :name, :lit);') "
    "INSERT FOR MISSING UPDATE ROWS"
)


def to_file(source, target=None, *definitions):
    return script(*definitions, f"APPLY TO {target or writer()} SELECT * FROM {source};")


def read_as(site, content, attributes, status=0):
    """The console's text. The rows go to out.txt, with ^ between their values."""
    site.write("in.txt", content)
    return tbuild(
        site, to_file(reader(attributes), writer("Format = 'Delimited', TextDelimiter = '^'"), SCHEMA), status=status
    )


def test_load_accounts_for_every_row(site):
    site.sql(KILN)
    site.write("in.txt", "1|a|2024-03-15\n1|a|2024-03-15\n2|b|\n2|c|\nx|d|\n3|e|2024-02-30\n")
    log = tbuild(site, script(SCHEMA, into_kiln()))
    titles = ["Rows Sent To RDBMS", "Rows Applied", "Rows in Error Table 1", "Rows in Error Table 2", "Duplicate Rows"]
    assert [figures(log, f"Total {title}") for title in titles] == [[6], [2], [2], [1], [1]]
    assert objects(site) == ["kiln", "kiln_ET", "kiln_UV"]
    assert site.rows("SELECT TRIM(ErrorFieldName) FROM kiln_ET ORDER BY 1") == [["id"], ["lit"]]


def test_load_needs_an_empty_table_and_leaves_nothing_behind(served):
    served.sql(TWO_KILNS)
    served.write("in.txt", "3|c|\n")
    assert "$LOAD: TPT10508: RDBMS error 2636" in tbuild(served, script(SCHEMA, into_kiln()), status=12)
    assert objects(served) == ["kiln"]


def test_a_missing_file_leaves_the_target_open(served):
    served.sql(KILN)
    assert "in.txt" in tbuild(served, script(SCHEMA, into_kiln()), status=12)
    assert kilns(served) == []


def test_several_instances_feed_one_load(served):
    served.sql(KILN)
    for part in range(3):
        served.write(f"in{part}.txt", "id|name|lit\n" + "".join(f"{n}||\n" for n in range(part, 9000, 3)))
    source = reader("SkipRows = 1, SkipRowsEveryFile = 'Yes'", "in?.txt", "[2]")
    log = tbuild(served, script(SCHEMA, into_kiln("$LOAD[3]", source=source)))
    assert figures(log, "Total files processed") == [3]
    assert served.rows("SELECT COUNT(*), SUM(id) FROM kiln") == [["9000", str(sum(range(9000)))]]
    assert served.rows("SELECT UtilityRowCount FROM DBC.QryLogV WHERE UtilityRowCount > 0") == [["9000"]]


@pytest.mark.parametrize("operator", ["$UPDATE", "$STREAM"])
def test_case_chooses_the_dml_of_each_row(site, operator):
    site.sql(TWO_KILNS)
    site.write("in.txt", "1|new|\n2|-|\n3|c|2024-01-02\n7|-|\n")
    dml = f"CASE WHEN name = '-' THEN ('DELETE FROM kiln WHERE id = :id;') IGNORE MISSING ROWS ELSE {UPSERT} END"
    log = tbuild(site, script(SCHEMA, into_kiln(operator, dml=dml)))
    assert kilns(site) == [["1", "new", "2024-03-15"], ["3", "c", "2024-01-02"]]
    assert [sum(figures(log, f"Rows {kind}")) for kind in ("Inserted", "Updated", "Deleted")] == [1, 1, 1]
    assert objects(site) == ["kiln"]


@pytest.mark.parametrize(
    ("operator", "error_table", "column"), [("$UPDATE", "kiln_UV", "DBCErrorCode"), ("$STREAM", "kiln_ET", "ErrorCode")]
)
def test_a_refused_row_goes_to_the_error_table(served, operator, error_table, column):
    served.sql(TWO_KILNS)
    served.write("in.txt", "1|other|\n3|c|\n")
    tbuild(served, script(SCHEMA, into_kiln(operator)))
    assert [row[0] for row in kilns(served)] == ["1", "2", "3"]
    assert served.rows(f"SELECT COUNT({column}) FROM {error_table}") == [["1"]]


def test_a_delete_task(served):
    served.sql(TWO_KILNS)
    update = "OPERATOR ($UPDATE ATTR (TargetTable = 'kiln', DeleteTask = 'Y'))"
    step = f"APPLY ('DELETE FROM kiln WHERE name IS NULL;') TO {update};"
    assert figures(tbuild(served, script(step)), "Rows Deleted") == [1]
    assert [row[0] for row in kilns(served)] == ["1"]


def test_the_inserter_keeps_all_rows_or_none(served):
    served.sql(KILN)
    served.write("in.txt", "1|a|\n2|b|\n1|c|\n")
    assert "RDBMS error 2801" in tbuild(served, script(SCHEMA, into_kiln("$INSERTER")), status=12)
    assert kilns(served) == []
    served.write("in.txt", "1|a|\n2|b|\n")
    assert figures(tbuild(served, script(SCHEMA, into_kiln("$INSERTER"))), "Total Rows Applied") == [2]


@pytest.mark.parametrize("operator", ["$EXPORT", "$SELECTOR"])
def test_a_query_goes_to_a_delimited_file(site, operator):
    site.sql(TWO_KILNS)
    log = tbuild(site, to_file(query(ALL_KILNS, operator), writer("Format = 'Delimited', EscapeTextDelimiter = '\\'")))
    assert lines(site) == ["1|a\\|b|2024-03-15", "2||"]
    assert figures(log, "Total Rows Exported") == [2]


def test_a_formatted_file_is_one_that_fastload_reads(served):
    served.sql(TWO_KILNS + KILN.replace("kiln", "twin"))
    tbuild(served, to_file(query(ALL_KILNS), writer("Format = 'Formatted', IndicatorMode = 'Y'")))
    records = [
        b"\0" + integer(1) + varchar("a|b") + date(2024, 3, 15),
        indicators(0, 1, 1) + integer(2) + varchar("") + integer(0),
    ]
    assert served.read("out.txt") == framed("FASTLOAD", records)
    load = "DEFINE FILE = out.txt; BEGIN LOADING twin ERRORFILES e1, e2 INDICATORS; INSERT twin.*; END LOADING;"
    served.run("fastload", f"LOGON {LOGON};\n{load}")
    assert served.rows("SELECT * FROM twin ORDER BY id") == kilns(served)


@pytest.mark.parametrize("operator", ["$LOAD", "$UPDATE", "$STREAM", "$INSERTER"])
def test_a_table_is_copied_without_a_file(site, operator):
    site.sql(TWO_KILNS.replace("kiln", "oven") + KILN)
    tbuild(site, script(into_kiln(operator, dml="$INSERT", source=query("SELECT * FROM oven"))))
    assert kilns(site) == [["1", "a|b", "2024-03-15"], ["2", None, None]]


def test_the_schema_must_match_the_answer(served):
    served.sql(TWO_KILNS)
    served.write("out.txt", "old")
    log = tbuild(served, to_file(query(ALL_KILNS, "$EXPORT(s)"), None, SCHEMA), status=12)
    assert "TPT12108" in log
    assert "column 1 (id) is VARCHAR(11) in the schema, and INTEGER in the answer" in log
    assert served.read("out.txt") == b"old"


@pytest.mark.parametrize(
    ("attributes", "content", "expected"),
    [
        ("TextDelimiter = 'TAB'", "1\ta\t\n", ["1^a^"]),
        ("TextDelimiterHex = '01'", "1\x01a\x01c", ["1^a^c"]),
        ("TextDelimiter = '<>'", "1<>a<b<>\n", ["1^a<b^"]),
        ("QuotedData = 'Optional'", '1|"a|""b"|c\n', ['1^a|"b^c']),
        ("QuotedData = 'Yes', OpenQuoteMark = '[', CloseQuoteMark = ']'", "[1]|[a|b]|[c]\n", ["1^a|b^c"]),
        ("EscapeTextDelimiter = '\\'", "1|a\\|b|c\n", ["1^a|b^c"]),
        ("AcceptExcessColumns = 'Y'", "1|a|c|more\n", ["1^a^c"]),
        ("AcceptMissingColumns = 'Y'", "1\n", ["1^^"]),
        ("TruncateColumnData = 'Y'", "1|abcdefghijk|\n", ["1^abcdefghi^"]),
        ("TrimColumns = 'Both'", " 1 | a|c \n", ["1^a^c"]),
        ("SkipRows = 2", "title\nid|name|lit\n1|a|\n", ["1^a^"]),
    ],
)
def test_the_attributes_of_a_delimited_file(local, attributes, content, expected):
    read_as(local, content, attributes)
    assert lines(local) == expected


@pytest.mark.parametrize("bad", ["2|b|c|surplus", "2|b", "2|far too long a name|"])
def test_a_malformed_line_is_fatal_unless_there_is_an_error_file(local, bad):
    content = f"1|a|\n{bad}\n3|c|\n"
    assert "Record 2" in read_as(local, content, "SkipRows = 0", status=12)
    log = read_as(local, content, "RecordErrorFileName = 'bad.txt'", status=4)
    assert "TPT19229 1 error rows sent to error file bad.txt" in log
    assert (lines(local), lines(local, "bad.txt")) == (["1^a^", "3^c^"], [bad])


def test_vardate_rewrites_dates(served):
    served.sql(KILN)
    served.write("in.txt", "1|a|3/5/1988\n2|b|\n")
    schema = SCHEMA.replace("lit VARCHAR(10)", "lit VARDATE(10) FORMATIN 'MM/DD/YYYY' FORMATOUT 'YYYY-MM-DD'")
    tbuild(served, script(schema, into_kiln()))
    assert kilns(served) == [["1", "a", "1988-03-05"], ["2", "b", None]]


def test_gzip_files_are_read_and_written(local):
    local.write("in.txt.gz", gzip.compress(b"1|a|\n"))
    tbuild(local, to_file(reader(file="in.txt.gz"), writer(file="out.txt.gz"), SCHEMA))
    assert gzip.decompress(local.read("out.txt.gz")) == b"1|a|\n"
    local.write("in.txt.gz", gzip.compress(b"1|a|\n")[:-6])
    assert "in.txt.gz" in tbuild(local, to_file(reader(file="in.txt.gz"), None, SCHEMA), status=12)


def test_writers_share_the_rows_among_their_files(local):
    rows = [f"{n}|a|" for n in range(100, 200)]
    local.write("in.txt", "\n".join(rows) + "\n")
    tbuild(local, to_file(reader(), writer(instances="[2]"), SCHEMA), "-C")
    assert (lines(local, "out-1.txt"), lines(local, "out-2.txt")) == (rows[:50], rows[50:])
    tbuild(local, to_file(reader(), writer("Format = 'Delimited', FileSizeMax = '420'"), SCHEMA))
    assert (lines(local, "out-1-1.txt"), lines(local, "out-1-2.txt")) == (rows[:60], rows[60:])


@pytest.mark.parametrize(
    ("prepare", "operator"),
    [("", "$LOAD"), ("INSERT kiln (2, NULL, NULL);", "$UPDATE"), ("CREATE UNIQUE INDEX (name) ON kiln;", "$STREAM")],
)
def test_tdload_takes_the_operator_that_the_table_allows(served, prepare, operator):
    served.sql(KILN + prepare)
    served.write("in.csv", "1,a,2024-03-15\n")
    log = served.run("tdload", "", "-f", "in.csv", "-t", "kiln", "-h", "sim", "-u", "dbc", "-p", "dbc").stdout
    assert f"{operator}: connecting sessions" in log
    assert kilns(served)[0] == ["1", "a", "2024-03-15"]


def test_tdload_exports(served):
    served.sql(TWO_KILNS)
    logon = ("--SourceUserName", "dbc", "--SourceUserPassword=dbc")
    served.run("tdload", "", *logon, "--SelectStmt", ALL_KILNS, "--TargetFileName", "out.txt")
    assert lines(served) == ["1,a|b,2024-03-15", "2,,"]
