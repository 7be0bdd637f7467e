"""Writes TPump scripts, and reads their logs."""

import re

from utilities.sites import LOGON

PAIR = ".LAYOUT rec; .FIELD id * VARCHAR(11) KEY; .FIELD n * VARCHAR(11);"
INSERT = ".DML LABEL put; INSERT INTO kiln VALUES (:id, :n);"


def load(dml=INSERT, *, options="SESSIONS 2", layout=PAIR, applies="APPLY put", source="FORMAT VARTEXT", after=""):
    """A job of one task, which reads in.txt and has the error table `errors`."""
    return f"""
        .LOGTABLE job_log;
        .LOGON {LOGON};
        .BEGIN LOAD ERRORTABLE errors {options};
        {layout}
        {dml}
        .IMPORT INFILE in.txt {source} LAYOUT rec {applies};
        .END LOAD;
        {after}
        .LOGOFF;
    """


def lines(records):
    return "".join("|".join(map(str, record)) + "\n" for record in records)


def figure(log, title):
    """A line of the import statistics, for each import."""
    return [int(number) for number in re.findall(rf"{title}:\.* *(\d+)\.+ *\d+\n", log)]


def activity(log):
    """The type, table and count of each line of the statistics for the apply labels."""
    return [(kind, table, int(n)) for kind, table, n in re.findall(r"^  ([IUD]) +\S+ +(\S+) +(\d+)$", log, re.M)]
