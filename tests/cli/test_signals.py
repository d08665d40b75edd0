import os
import signal
import subprocess
import sys
import time

import pytest


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_being_stopped_leaves_no_copy_of_standard_input(tmp_path, stop):
    with subprocess.Popen(
        [sys.executable, "-m", "mlpaudit", "audit", "-", "--no-html"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),  # the suite may run under nohup
    ) as process:
        while not list(tmp_path.glob("*/*")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read()) == (-stop, b"")
    assert not list(tmp_path.iterdir())
