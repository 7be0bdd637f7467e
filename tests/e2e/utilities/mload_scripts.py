"""What the tests of MultiLoad share."""

import re

from utilities.sites import LOGON

START = f".LOGTABLE job_log;\n.LOGON {LOGON};\n"


def tables(site):
    query = "SELECT TRIM(TableName) FROM DBC.TablesV WHERE DatabaseName = 'sandbox' AND TableKind IN ('T', 'O')"
    return {name for (name,) in site.rows(query)}


def statistics(log):
    """Inserts, updates, deletes and the rows of the two error tables for each target, read as wrappers read them."""
    block = (
        r"UTY0818 Statistics for table (.*):\n {8}Inserts: +(\d+)\n {8}Updates: +(\d+)\n {8}Deletes: +(\d+)\n"
        r" {5}Number of Rows  Error Table Name\n.*\n +(\d+)  .*\n +(\d+)  "
    )
    return {table: tuple(map(int, counts)) for table, *counts in re.findall(block, log)}


def imports(log):
    """Records considered, conditions satisfied, records not applied and records rejected for each import."""
    counts = [int(count) for count in re.findall(r"^ {5}(?:Candidate|Apply) [a-z ]+:\.+ *(\d+)", log, re.MULTILINE)]
    return [tuple(counts[at : at + 4]) for at in range(0, len(counts), 4)]
