"""Seeded jobs, cut off at random requests, against a model that applies one statement at a time."""

import random
from collections import Counter

import pytest

from utilities.sites import numbers
from utilities.tpump_scripts import activity, lines, load

LAYOUT = ".LAYOUT rec; .FILLER op * VARCHAR(1); .FIELD id * VARCHAR(3) KEY; .FIELD n * VARCHAR(3);"
TABLES = {"unique": ("SET", "UNIQUE"), "set": ("SET", ""), "multiset": ("MULTISET", "")}


class Model:
    """kiln (id, n), where n must be less than 20."""

    def __init__(self, kind, marks):
        self.kind, self.marks = kind, marks
        self.rows, self.errors, self.changed = [], [], Counter()

    def apply(self, number, op, key, n):
        hit = [row for row in self.rows if row[0] == key]
        kept = [row for row in self.rows if row[0] != key]
        verb = op if op != "P" else "U" if hit else "I"
        new = {"I": [*hit, (key, n)], "U": [(key, old // 2 + n) for _, old in hit], "D": []}[verb]
        mark = error = None
        if any(value >= 20 for _, value in new):
            error = 5317
        elif self.kind == "unique" and len(new) > 1:
            error = 2801
        elif self.kind == "set" and len(set(new)) < len(new):
            mark = ("DUPLICATE", 2816)
        else:
            self.rows = kept + new
            self.changed[op, verb] += 1 if verb == "I" else len(hit)
            if verb != "I" and len(hit) != 1:
                mark = ("EXTRA", 2817) if hit else ("MISSING", 2818)
        if mark and op != "P" and self.marks[mark[0]]:
            error = mark[1]
        if error:
            self.errors.append((number, error))


def script_of(chance, marks):
    marking = " ".join(f"{'MARK' if marked else 'IGNORE'} {rows} ROWS" for rows, marked in marks.items())
    insert, update = "INSERT INTO kiln VALUES (:id, :n);", "UPDATE kiln SET n = n / 2 + :n WHERE id = :id;"
    switches = " ".join(f"{option} {chance.choice(['ON', 'OFF'])}" for option in ("SERIALIZE", "ARRAYSUPPORT"))
    return load(
        f"""
        .DML LABEL I {marking}; {insert}
        .DML LABEL U {marking}; {update}
        .DML LABEL D {marking}; DELETE FROM kiln WHERE id = :id;
        .DML LABEL P DO INSERT FOR MISSING UPDATE ROWS; {update} {insert}
        """,
        options=f"NODROP SESSIONS {chance.randint(1, 4)} PACK {chance.choice([1, 3, 20, 99])} CHECKPOINT 61 {switches}",
        layout=LAYOUT,
        applies=" ".join(f"APPLY {op} WHERE op = '{op}'" for op in "IUDP"),
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_job_does_what_its_statements_do_one_by_one(served, seed):
    chance = random.Random(seed)
    kind = list(TABLES)[seed % 3]
    marks = {rows: chance.random() < 0.6 for rows in ("DUPLICATE", "MISSING", "EXTRA")}
    records = []
    while len(records) < 130:
        op = chance.choice("IIUDP")
        records += [(op, chance.randrange(12), chance.choice([1, 2, 3, 14, 25])) for _ in range(chance.randint(1, 6))]
    model = Model(kind, marks)
    for number, record in enumerate(records, 1):
        model.apply(number, *record)

    served.sql(
        "CREATE {} TABLE kiln (id INTEGER, n INTEGER CHECK (n < 20)) {} PRIMARY INDEX (id)".format(*TABLES[kind])
    )
    served.write("in.txt", lines(records))
    script = script_of(chance, marks)
    for effect in chance.sample(["DISCONNECT", "DISCONNECT AFTER COMMIT"], chance.randint(0, 2)):
        served.sql(f"ALTER SYSTEM ADD FAULT cut {effect} MATCHING '%;ET;BT;' ON REQUEST {chance.randint(1, 12)}")
        served.run("tpump", script, status=12)
        served.sql("ALTER SYSTEM DROP FAULT cut")
    log = served.run("tpump", script).stdout

    assert numbers(served, "SELECT * FROM kiln") == sorted(model.rows)
    assert numbers(served, "SELECT SourceSeq, ErrorCode FROM errors") == model.errors
    assert activity(log) == [(verb, "kiln", model.changed[op, verb]) for op, verb in ("II", "UU", "DD", "PU", "PI")]
