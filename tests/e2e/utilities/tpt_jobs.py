"""Pieces of TPT job scripts, and the running of them."""

import re

KILN = "CREATE TABLE kiln (id INTEGER NOT NULL, name VARCHAR(9), lit DATE) UNIQUE PRIMARY INDEX (id);"
SCHEMA = "DEFINE SCHEMA s (id VARCHAR(11), name VARCHAR(9), lit VARCHAR(10));"
INSERT = "('INSERT INTO kiln VALUES (:id, :name, :lit);')"

# Templates log on with these.
LOGON_VARIABLES = "TdpId = 'nowhere.invalid', UserName = 'dbc', UserPassword = 'dbc'"


def script(*parts):
    return "DEFINE JOB kilns (\n" + "\n".join(parts) + "\n);\n"


def reader(attributes="", file="in.txt", instances=""):
    extra = f", {attributes}" if attributes else ""
    return f"OPERATOR ($FILE_READER(s){instances} ATTR (FileName = '{file}', Format = 'Delimited'{extra}))"


def writer(attributes="Format = 'Delimited'", file="out.txt", instances=""):
    return f"OPERATOR ($FILE_WRITER{instances} ATTR (FileName = '{file}', {attributes}))"


def query(select, operator="$EXPORT", attributes=""):
    extra = f", {attributes}" if attributes else ""
    return f"OPERATOR ({operator} ATTR (SelectStmt = '{select}'{extra}))"


def into_kiln(operator="$LOAD", attributes="", dml=INSERT, source=None):
    extra = f", {attributes}" if attributes else ""
    return (
        f"APPLY {dml} TO OPERATOR ({operator} ATTR (TargetTable = 'kiln'{extra})) SELECT * FROM {source or reader()};"
    )


def arguments(site, text, *more):
    site.write("job.tpt", text)
    return ("-f", "job.tpt", "-u", LOGON_VARIABLES, "-j", "kilns", *more)


def tbuild(site, text, *more, status=0, env=None):
    """Returns the console's text."""
    return site.run("tbuild", "", *arguments(site, text, *more), status=status, env=env).stdout


def figures(log, title):
    return [int(n) for n in re.findall(rf"^\S+: {title}: +(\d+)\.?$", log, re.M)]


def kilns(site):
    return site.rows("SELECT * FROM kiln ORDER BY id")


def lines(site, name="out.txt"):
    return site.read(name).decode().splitlines()
