"""A person at a terminal."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time

from homes import PATIENCE

ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(\a|\x1b\\)|\x1b[()][A-Z0-9]|\x1b.")


class Terminal:
    def __init__(self, home, *command):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 60, 200, 0, 0))
        streams = {"stdin": slave, "stdout": slave, "stderr": slave}
        environment = {**home.env, "TERM": "xterm"}
        self.process = subprocess.Popen(command, env=environment, cwd=home.work, start_new_session=True, **streams)
        os.close(slave)
        self.unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.master)

    def shows(self, pattern):
        """Waits for the pattern, in which spaces mean nothing: a program may move the cursor instead."""
        deadline = time.monotonic() + PATIENCE
        while True:
            text = "".join(ESCAPES.sub("", self.unread.decode(errors="replace")).split())
            if found := re.search(pattern.replace(" ", ""), text):
                self.unread = b""
                return found
            assert time.monotonic() < deadline, f"no {pattern!r} in {text[-3000:]}"
            if select.select([self.master], [], [], 1)[0]:
                self.unread += os.read(self.master, 65536)

    def types(self, line):
        os.write(self.master, line.encode())
        # Enter in the same breath would be part of a paste.
        self.shows(re.escape(line.split()[-1]))
        self.presses("\r")

    def presses(self, key):
        time.sleep(1)
        os.write(self.master, key.encode())
