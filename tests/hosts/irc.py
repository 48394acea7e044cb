"""Just enough of an IRC server for Hermes's gateway, and the people who write to it."""

import os
import re
import signal
import socket
import subprocess
import time

from homes import PATIENCE


class Chat:
    def __init__(self, hermes, *people):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(PATIENCE)
            settings = {"SERVER": "127.0.0.1", "PORT": server.getsockname()[1], "USE_TLS": "false", "NICKNAME": "bot"}
            settings |= {"CHANNEL": "#team", "ALLOWED_USERS": ",".join(people)}
            environment = {**hermes.env, **{f"IRC_{name}": str(value) for name, value in settings.items()}}
            command = ["hermes", "-p", "sophie", "gateway", "run"]
            self.gateway = subprocess.Popen(
                command, env=environment, cwd=hermes.work, stdin=subprocess.DEVNULL, start_new_session=True
            )
            self.link, _ = server.accept()
        self.link.settimeout(PATIENCE)
        self.heard, self.unclaimed = [], []
        self.lines = self.link.makefile(encoding="utf-8")
        self.link.sendall(b":server 001 bot :Welcome\r\n")
        self.hears("JOIN")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.killpg(self.gateway.pid, signal.SIGKILL)
        self.gateway.wait()
        self.link.close()

    def writes(self, person, text, to="bot"):
        # A turn lasts some tenths of a second past its last line, and a message that comes just then can be lost.
        time.sleep(1.5)
        self.unclaimed.clear()
        self.link.sendall(f":{person}!u@h PRIVMSG {to} :{'' if to == 'bot' else 'bot: '}{text}\r\n".encode())

    def hears(self, pattern):
        """A notice and an answer come by two ways, so a line that an earlier call has passed over counts too."""
        for line in self.unclaimed:
            if found := re.search(pattern, line):
                self.unclaimed.remove(line)
                return found
        for line in self.lines:
            print(line, end="")
            self.heard.append(line)
            if found := re.search(pattern, line):
                return found
            self.unclaimed.append(line)
        raise AssertionError(f"the gateway left without saying {pattern!r}")
