"""Input past each limit is refused, by a process whose memory is capped. `make bench` times the same inputs."""

import pytest

from benchmarks import limits

EXCESSES = limits.excesses()


@pytest.mark.needs_release
@pytest.mark.parametrize("name", EXCESSES)
def test_input_past_a_limit_is_refused(tdsim, tmp_path, name):
    limits.attempt(tdsim.binary, EXCESSES[name], tmp_path)


@pytest.mark.needs_release
def test_a_request_of_too_many_steps_for_its_amps_is_refused(tdsim):
    request = "SELECT * FROM t" + "\n;SELECT * FROM t" * 5000
    done = tdsim.run("sql", "--amps=1024", "-", stdin=f"CREATE TABLE t (a INTEGER);\n{request};", status=1)
    assert "99002: The number of a request's steps" in done.stderr
