"""The guest that scripts/test-qemu builds. It has a shell on its console, and one on its serial port."""

import base64
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.programs import until
from tests.vnc.servers import PASSWORD, free_port

GUEST = os.environ.get("TERCET_QEMU")
COLUMNS = 80


class Guest:
    def __init__(self, process, port):
        self._process, self.port, self.address = process, port, f"vnc://127.0.0.1:{port}"

    def run(self, command):
        """What the command prints in the guest."""
        self._process.stdin.write(f"{command}\n".encode())
        self._process.stdin.flush()
        return base64.b64decode(self._process.stdout.readline())

    def first_line(self):
        return self.run(f"head -c {COLUMNS} /dev/vcs1").decode("cp437").rstrip()


@contextmanager
def qemu(tablet=True):
    port, folder = free_port(), Path(GUEST)
    command = ["qemu-system-x86_64", "-m", "256", "-nic", "none", "-monitor", "none", "-serial", "stdio"]
    command += ["-kernel", folder / "kernel", "-initrd", folder / "initrd", "-append", "quiet loglevel=0"]
    command += [
        "-object",
        f"secret,id=password,data={PASSWORD[:8]}",
        *["-usb", "-device", "usb-tablet"] * tablet,
    ]
    command += ["-vnc", f"127.0.0.1:{port - 5900},password-secret=password,lossy=on"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            guest = Guest(process, port)
            if tablet:  # the guest waits for one
                assert b"ready" in process.stdout.readline()
                until(lambda: guest.first_line() == ">")
            yield guest
        finally:
            process.kill()
