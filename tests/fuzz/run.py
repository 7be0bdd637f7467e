"""Fuzzes each reader with libFuzzer. `make fuzz` builds the fuzzer and runs this.

A fuzzed script may name any file, so the fuzzer runs under bubblewrap, and can write only in its own folder.
"""

import argparse
import re
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[2]
INPUTS = ROOT / "tests/fuzz/inputs"
sys.path.append(str(ROOT / "tests/e2e"))

import wire_client as wire  # noqa: E402

SCRIPTS = ["tools/utilities/common", "tools/utilities/script"]

# The sources whose words in capitals make up each target's dictionary.
TARGETS = {
    "sql": ["pe/parser", "engine/expr"],
    "bteq": ["tools/utilities/common", "tools/utilities/bteq"],
    "fastload": ["tools/utilities/common", "tools/utilities/fastload"],
    "mload": [*SCRIPTS, "tools/utilities/mload"],
    "tpump": [*SCRIPTS, "tools/utilities/tpump"],
    "fexp": [*SCRIPTS, "tools/utilities/fexp"],
    "tbuild": ["tools/utilities/tpt"],
    "records": [],
    "csv": [],
    "protocol": [],
    "postgres": ["tools/postgres"],
}


def sql_requests():
    """Those of the SQL tests."""
    for path in sorted((ROOT / "tests/sql").rglob("*.test")):
        text = re.sub(r"^#.*\n", "", path.read_text(), flags=re.MULTILINE)
        for record in re.sub(r"\n +", " ", text).split("\n\n"):
            heading, *lines = record.split("\n----")[0].strip().split("\n")
            pattern = heading.removeprefix("each ") if heading.startswith("each ") else "{}"
            yield from (pattern.replace("{}", line.split(" => ")[0]) for line in lines)


def record_seeds():
    row = struct.pack("<iH3si", 7, 3, b"oak", 1200131) + bytes(26)
    for shape in range(60):
        for body in (b'a|"b|"|c\n', row, struct.pack("<H", len(row)) + row + b"\n", b"\3\0\0\0\1"):
            yield bytes([shape, shape * 37 % 256]) + body * 2


def protocol_seeds():
    yield b"\0" + wire.PREAMBLE + wire.frame({wire.LOGON: {1: 1, 2: "u", 3: "n,,n=,r=abc"}})
    yield (
        b"\0"
        + wire.PREAMBLE
        + wire.frame({wire.LOGON: {1: 1, 2: "u", 3: "n,,n=,r=abc"}})
        + wire.frame({wire.PROOF: {1: "c=biws,r=abc,p=AAAA"}})
    )
    block = struct.pack("<I", 1) + b"\0\1\7"
    conversations = [
        [{wire.EXECUTE: {1: "SEL * FROM stock", 4: 1}}, {wire.FETCH: {1: 1}}, {wire.CLOSE: {1: 1}}],
        [{wire.DESCRIBE: {1: "SEL ? + 1"}}, {wire.DESCRIBE_TABLE: {1: "tree"}}, {wire.PING: {}}, {wire.CANCEL: {}}],
        [{wire.LOAD: {1: "tree", 2: 0}}, {wire.RECORDS: {1: block + b"\0\1\1", 2: 1}}],
        *(
            [{wire.EXECUTE: {1: "SEL ?", 2: {1: kind, 2: 9, 3: 2, 4: 30, 8: 14}, 3: block + b"1234.56"}}]
            for kind in range(1, 21)
        ),
        *([{wire.EXECUTE: {1: "SEL ?", 2: {1: kind}, 3: block}}] for kind in range(1, 21)),
    ]
    for messages in conversations:
        yield b"\1" + b"".join(map(wire.frame, [*messages, {wire.LOGOFF: {}}]))


def postgres_seeds():
    def message(kind, body=b""):
        return kind + struct.pack(">I", len(body) + 4) + body

    first = b"n,,n=,r=abc"
    yield (
        b"\0"
        + message(b"", struct.pack(">I", 80877103))
        + message(b"", b"\0\3\0\0user\0u\0options\0-c a=b\0\0")
        + message(b"p", b"SCRAM-SHA-256\0" + struct.pack(">I", len(first)) + first)
        + message(b"p", b"c=biws,r=abc,p=AAAA")
    )
    for query in (b"BEGIN; SEL * FROM stock; COMMIT", b"SET TIME ZONE 'UTC'; SHOW datestyle; DEALLOCATE ALL"):
        yield b"\1" + message(b"Q", query + b"\0") + message(b"X")
    values = [(0, b"2020-01-31 10:00:00+01"), (0, b"1 day 02:00:00"), (1, bytes(4)), (1, bytes(8)), (1, bytes(16))]
    for oid in (16, 17, 20, 23, 25, 701, 1082, 1083, 1114, 1184, 1186, 1266, 1700):
        for form, value in values:
            parse = message(b"P", b"s\0SEL $1, t.* FROM stock t\0" + struct.pack(">HI", 1, oid))
            bind = message(b"B", b"\0s\0" + struct.pack(">HHHI", 1, form, 1, len(value)) + value + b"\0\1\0\1")
            rest = [message(b"D", b"P\0"), message(b"E", b"\0\0\0\0\1"), message(b"C", b"Ss\0"), message(b"S")]
            yield b"\1" + parse + bind + b"".join(rest)


MADE_SEEDS = {
    "sql": lambda: (request.encode() for request in sql_requests()),
    "records": record_seeds,
    "protocol": protocol_seeds,
    "postgres": postgres_seeds,
}


def prepare(target, folder):
    for part in ("corpus", "work"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    seeds = [*MADE_SEEDS.get(target, list)(), *(path.read_bytes() for path in INPUTS.glob(f"{target}/*"))]
    if not seeds:
        sys.exit(f"{target} has no inputs to start from")
    for number, seed in enumerate(seeds):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    setup = (INPUTS / "setup.sql").read_text()
    if target == "sql":
        creations = re.compile(r"CREATE (\w+ )?(TABLE|VIEW)|INSERT INTO \w+ VALUES")
        setup += "".join(f"{sql}\n;\n" for sql in sql_requests() if creations.match(sql) and ";" not in sql)
    (folder / "setup.sql").write_text(setup)
    sources = [path.read_text() for part in TARGETS[target] for path in (ROOT / part).rglob("*.cpp")]
    texts = " ".join(re.findall(r'"([^"\n]*)"', "".join(sources)))
    words = {"2147483648", "9223372036854775807", "-1", *re.findall(r"\b[A-Z]\w{1,30}", texts)}
    (folder / "words").write_text("".join(f'"{word}"\n' for word in sorted(words)))


def fuzz(target, options):
    """Returns whether it found nothing."""
    folder = (options.build / "fuzz" / target).absolute()
    prepare(target, folder)
    confine = ["bwrap", "--ro-bind", "/", "/", "--bind", folder, folder, "--proc", "/proc", "--unshare-net"]
    place = ["--die-with-parent", "--chdir", folder / "work", "--setenv", "TDSIM_FUZZ_TARGET", target]
    limits = [f"-max_total_time={options.seconds}", "-timeout=25", "-rss_limit_mb=4096", "-max_len=4096"]
    fuzzer = [options.build.absolute() / "bin/tdsim_fuzz", *limits, "-dict=../words", "-artifact_prefix=../"]
    with (folder / "log").open("w") as log:
        done = subprocess.run([*confine, *place, *fuzzer, "../corpus"], stdout=log, stderr=log, check=False)
    last_line = (folder / "log").read_text(errors="replace").splitlines()[-1]
    print(f"{target}: {last_line if done.returncode == 0 else f'FAILED, see {folder}/log'}", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="The folder that has bin/tdsim_fuzz")
    parser.add_argument("--seconds", type=int, default=600, help="For each target")
    parser.add_argument("--jobs", type=int, default=2, help="Targets at a time")
    parser.add_argument("--only", choices=TARGETS, nargs="+", default=list(TARGETS))
    chosen = parser.parse_args()
    with ThreadPoolExecutor(chosen.jobs) as pool:
        sys.exit(not all(list(pool.map(lambda target: fuzz(target, chosen), chosen.only))))
