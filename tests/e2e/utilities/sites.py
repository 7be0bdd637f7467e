"""A system, and a working folder in which the utilities run against it."""

import signal
import subprocess
import time

from conftest import HANG_SECONDS, ROOT

# Logs on as dbc, whose default database is sandbox. The host does not exist, and is never contacted.
LOGON = "nowhere.invalid/dbc,dbc"

SETTINGS = ("wait_scale=0.0001", "fsync=false")


def wait_until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the condition never came to hold"
        time.sleep(0.01)


def as_bytes(content):
    """Text is UTF-8, in which "\\udcXX" stands for a stray byte."""
    return content if isinstance(content, bytes) else content.encode("utf-8", "surrogateescape")


def numbers(site, query):
    """The rows of a query whose values are integers or NULL, in order."""
    rows = [tuple(None if value is None else int(value) for value in row) for row in site.rows(query)]
    return sorted(rows, key=lambda row: [(value is None, value) for value in row])


def objects(site, database="sandbox"):
    return sorted(row[0] for row in site.rows(f"SELECT TableName FROM DBC.TablesV WHERE DatabaseName = '{database}'"))


class Job:
    """A utility that is running. Once it has ended it has `returncode`, `stdout` and `stderr`."""

    def __init__(self, command, script, folder, env, stem):
        self.files = [stem.with_suffix(suffix) for suffix in (".in", ".out", ".err")]
        self.files[0].write_bytes(as_bytes(script))
        with self.files[0].open("rb") as stdin, self.files[1].open("wb") as out, self.files[2].open("wb") as err:
            self.process = subprocess.Popen(command, stdin=stdin, stdout=out, stderr=err, cwd=folder, env=env)

    @property
    def stdout(self):
        """What it has written so far."""
        return self.files[1].read_bytes().decode("utf-8", "surrogateescape")

    @property
    def stderr(self):
        return self.files[2].read_bytes().decode("utf-8", "surrogateescape")

    @property
    def returncode(self):
        return self.process.poll()

    def wait(self, status=0):
        """Waits for its end and checks the exit code, unless that is None."""
        try:
            self.process.wait(HANG_SECONDS)
        finally:
            self.process.kill()
        assert status in (None, self.returncode), f"exit {self.returncode}\n{self.stdout[-3000:]!a}\n{self.stderr!a}"
        return self

    def kill(self, how=signal.SIGKILL):
        self.process.send_signal(how)
        return self.wait(None)


class Site:
    def __init__(self, tdsim, tmp_path, settings):
        self.tdsim = tdsim
        self.folder = tmp_path / "work"
        self.folder.mkdir()
        self.data = tmp_path / "data"
        self.settings = (*SETTINGS, *settings)
        self.data_options = ["--data", self.data, *(f"--set={setting}" for setting in self.settings)]
        self.jobs = 0

    def start(self, tool, script="", *args, env=None):
        """Starts a utility with `script` on its standard input."""
        self.jobs += 1
        command = [self.tdsim.binary.with_name(tool), *map(str, args)]
        env = self.tdsim.env | self.variables() | (env or {})
        return Job(command, script, self.folder, env, self.folder.parent / f"job-{self.jobs}")

    def run(self, tool, script="", *args, env=None, status=0):
        return self.start(tool, script, *args, env=env).wait(status)

    def sql(self, script, *args, status=0):
        """The JSON object of each statement."""
        return self.tdsim.sql(script, *self.options(), *args, status=status)

    def rows(self, script):
        """Of the last statement: lists of text and None."""
        return self.sql(script)[-1]["rows"]

    def error(self, script):
        """The number of the error with which the script fails."""
        return self.sql(script, status=1)[-1]["error"]["code"]

    def write(self, name, content):
        (self.folder / name).write_bytes(as_bytes(content))

    def read(self, name):
        return (self.folder / name).read_bytes()

    def compile_exit(self, name, source):
        """Builds an INMOD or OUTMOD from C, which may include "tdsim_exit.h"."""
        include = ROOT / "tools/utilities/records"
        command = ["cc", "-shared", "-fPIC", "-Wall", "-Werror", f"-I{include}", "-o", self.folder / name, "-xc", "-"]
        subprocess.run(command, input=source, encoding="utf-8", check=True)


class FolderSite(Site):
    def variables(self):
        return {"TDSIM_DATA": str(self.data), "TDSIM_SET": " ".join(self.settings)}

    def options(self):
        return self.data_options


class ServerSite(Site):
    def __init__(self, tdsim, tmp_path, settings, serve):
        super().__init__(tdsim, tmp_path, settings)
        self.serve = serve
        self.server = serve(*self.data_options)

    def variables(self):
        return {"TDSIM_SERVER": self.server.address}

    def options(self):
        return ["--server", self.server.address]

    def crash(self):
        """Kills the server, and starts another on its folder."""
        self.server.stop(signal.SIGKILL)
        self.server = self.serve(*self.data_options)

    def start_until(self, tool, script, *args, matching, nth=1):
        """Starts a utility, and returns once it is held before its nth request that is LIKE `matching`."""
        self.sql(f"ALTER SYSTEM ADD FAULT hold DELAY 3600000 MILLISECONDS MATCHING '{matching}' ON REQUEST {nth}")
        job = self.start(tool, script, *args)

        def is_held():
            assert job.returncode is None, f"it ended before that request:\n{job.stdout[-3000:]!a}"
            return self.rows("SELECT requests_struck FROM tdsim.faults WHERE fault_name = 'hold'") == [["1"]]

        wait_until(is_held)
        self.sql("ALTER SYSTEM DROP FAULT hold")
        return job

    def kill(self, victim, job):
        """Kills the "client" or the "server", and returns once the job can be run again."""
        if victim == "client":
            job.kill()
            self.wait_for_logoffs()
        else:
            self.crash()
            job.wait(12)

    def wait_for_logoffs(self):
        """Returns once the server has noticed that all other clients are gone."""
        wait_until(lambda: self.rows("SELECT COUNT(*) FROM DBC.SessionInfoV") == [["1"]])
