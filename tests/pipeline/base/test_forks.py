import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="nothing forks elsewhere"
)

PRELUDE = """
import os, threading
from openarm_pipeline.base.forks import allowing_forks, beside
from openarm_pipeline.base.reuse import reusable, reusing

def result(work):
    with beside(work) as done:
        return done()

def in_a_child():
    return result(os.getpid) != os.getpid()
"""


def run(script, tmp_path):
    """In a process of its own, since the tests' process has threads."""
    environment = {**os.environ, "OPENARM_MODELS_CACHE": str(tmp_path)}
    return subprocess.run([sys.executable, "-c", PRELUDE + script], capture_output=True, text=True, env=environment)


def test_only_a_command_with_one_thread_forks(tmp_path):
    script = """
print(in_a_child())
with allowing_forks():
    print(in_a_child())
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    print(in_a_child())
"""
    assert run(script, tmp_path).stdout.split() == ["False", "True", "False"]


def test_a_childs_error_is_raised_once_in_the_parent(tmp_path):
    done = run("with allowing_forks(): result(lambda: 1 / 0)", tmp_path)
    assert done.returncode == 1
    assert done.stderr.count("ZeroDivisionError") == 1


def test_what_a_child_computed_is_kept_for_the_next_run(tmp_path):
    script = """
@reusable
def computed_by():
    return os.getpid()

for _ in range(2):
    with allowing_forks(), reusing("subject", "code"):
        print(result(computed_by))
"""
    first, second = run(script, tmp_path).stdout.split()
    assert first == second
