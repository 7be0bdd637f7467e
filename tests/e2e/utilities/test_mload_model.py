"""Random changes by MultiLoad, against a model that applies one record at a time."""

import os
import random
from collections import Counter

import pytest

from utilities.mload_scripts import START, imports, statistics, tables
from utilities.sites import numbers

SEEDS = range(int(os.environ.get("TDSIM_TEST_SEEDS", "2")))

PARTITIONS = "PARTITION BY RANGE_N(g BETWEEN 0 AND 2 EACH 1)"
TARGETS = {
    "upi": "SET TABLE t {} UNIQUE PRIMARY INDEX (k, g)",
    "upi multiset nusi fallback": "MULTISET TABLE t, FALLBACK {} UNIQUE PRIMARY INDEX (k, g) INDEX (v)",
    "upi partitioned": f"SET TABLE t {{}} UNIQUE PRIMARY INDEX (k, g) {PARTITIONS}",
    "nupi set": "SET TABLE t {} PRIMARY INDEX (k)",
    "nupi set partitioned nusi": f"SET TABLE t {{}} PRIMARY INDEX (k) {PARTITIONS} INDEX (v)",
    "nupi multiset": "MULTISET TABLE t {} PRIMARY INDEX (k)",
    "nupi multiset partitioned fallback": f"MULTISET TABLE t, FALLBACK {{}} PRIMARY INDEX (k) {PARTITIONS}",
}

DUPLICATE_INSERT, KEY_VIOLATION, DUPLICATE_UPDATE, MISSING_UPDATE, MISSING_DELETE = range(2793, 2798)


class Model:
    def __init__(self, target, marks):
        self.is_unique = target.startswith("upi")
        # On such a table an UPDATE names one row, so that the order among rows cannot matter.
        self.checks_duplicates = target.startswith("nupi set")
        self.marks = marks
        self.rows = []
        self.counts = Counter()
        self.acquisition_errors = []
        self.application_errors = []

    def apply(self, source, op, k, g, v, old):
        self.source = source
        if k == "bad":
            self.acquisition_errors.append(source)
            return
        found = [at for at, row in enumerate(self.rows) if row[:2] == (k, g)]
        if self.checks_duplicates and op != "D":
            found = [at for at in found if self.rows[at][2] == old]
        if op == "I" or (op == "P" and not found):
            self.insert((k, g, v))
        elif not found:
            self.mark(MISSING_DELETE if op == "D" else MISSING_UPDATE)
        elif op == "D":
            self.rows = [row for at, row in enumerate(self.rows) if at not in found]
            self.counts["deletes"] += len(found)
        else:
            for at in found:
                self.update(at, (k, g, (self.rows[at][2] + v) % 4))

    def insert(self, row):
        if self.is_unique and any(other[:2] == row[:2] for other in self.rows):
            self.application_errors.append((*self.source, KEY_VIOLATION))
        elif self.checks_duplicates and row in self.rows:
            self.mark(DUPLICATE_INSERT)
        else:
            self.rows.append(row)
            self.counts["inserts"] += 1

    def update(self, at, row):
        if self.checks_duplicates and row != self.rows[at] and row in self.rows:
            self.mark(DUPLICATE_UPDATE)
        else:
            self.rows[at] = row
            self.counts["updates"] += 1

    def mark(self, code):
        if self.marks[code]:
            self.application_errors.append((*self.source, code))


def script(model):
    def rule(code, rows):
        return f"{'MARK' if model.marks[code] else 'IGNORE'} {rows} ROWS"

    key = "k = :k AND g = :g"
    update = f"UPDATE t SET v = (v + :v) MOD 4 WHERE {key}{' AND v = :was' if model.checks_duplicates else ''};"
    duplicates = f"{rule(DUPLICATE_INSERT, 'DUPLICATE INSERT')} {rule(DUPLICATE_UPDATE, 'DUPLICATE UPDATE')}"
    applies = " ".join(f"APPLY {op} WHERE op = '{op}'" for op in "IUDP")
    return f"""{START}
        .BEGIN MLOAD TABLES t CHECKPOINT 70;
        .LAYOUT rec; .FILLER op * VARCHAR(1);
        .FIELD k * VARCHAR(3); .FIELD g * VARCHAR(1); .FIELD v * VARCHAR(1); .FIELD was * VARCHAR(1);
        .DML LABEL I {duplicates}; INSERT INTO t.*;
        .DML LABEL U {duplicates} {rule(MISSING_UPDATE, "MISSING UPDATE")}; {update}
        .DML LABEL D {rule(MISSING_DELETE, "MISSING DELETE")}; DELETE FROM t WHERE {key};
        .DML LABEL P {duplicates} DO INSERT FOR ROWS; {update} INSERT INTO t.*;
        .IMPORT INFILE 1.txt FORMAT VARTEXT LAYOUT rec {applies};
        .IMPORT INFILE 2.txt FORMAT VARTEXT LAYOUT rec {applies};
        .END MLOAD;
    """


def check_one_job(site, model, rng, keys):
    model.marks = {code: rng.random() < 0.6 for code in range(2793, 2798)}
    model.counts, model.acquisition_errors, model.application_errors = Counter(), [], []
    sizes = [rng.randrange(1, 250), rng.randrange(100)]
    for number, size in enumerate(sizes, 1):
        lines = []
        for position in range(1, size + 1):
            key = "bad" if rng.random() < 0.02 else rng.randrange(keys)
            record = (rng.choice("IIIUUDPP"), key, rng.randrange(3), rng.randrange(4), rng.randrange(4))
            model.apply((number, position), *record)
            lines.append("|".join(map(str, record)) + "\n")
        site.write(f"{number}.txt", "".join(lines))

    log = site.run("mload", script(model)).stdout
    assert numbers(site, "SELECT * FROM t") == sorted(model.rows)
    assert numbers(site, "SELECT * FROM t WHERE v = 1") == sorted(row for row in model.rows if row[2] == 1)
    errors = (model.acquisition_errors, model.application_errors)
    changes = (model.counts[kind] for kind in ("inserts", "updates", "deletes"))
    assert statistics(log) == {"t": (*changes, *map(len, errors))}
    assert imports(log) == [(size, size, 0, 0) for size in sizes]
    for table, code, expected in zip(("ET_t", "UV_t"), ("", ", DBCErrorCode"), errors, strict=True):
        if expected:
            assert numbers(site, f"SELECT ImportSeq, SourceSeq{code} FROM {table}") == expected
            site.sql(f"DROP TABLE {table}")
    assert tables(site) == {"t"}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("target", TARGETS)
def test_random_changes(open_server, target, seed):
    rng = random.Random(f"{target} {seed}")
    site = open_server(f"amps={rng.choice([2, 3, 8])}", f"load_apply_rows={rng.choice([7, 40, 10000])}")
    site.sql("CREATE " + TARGETS[target].format("(k INTEGER, g INTEGER, v INTEGER)"))
    model = Model(target, {})
    keys = rng.choice([2, 10, 60])
    for _ in range(2):  # the second job finds rows
        check_one_job(site, model, rng, keys)
    if "fallback" in target:
        assert numbers(site, "ALTER SYSTEM AMP 1 DOWN; SELECT * FROM t") == sorted(model.rows)
