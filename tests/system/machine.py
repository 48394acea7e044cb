"""A root directory of its own, with the real hosts, root and two users. No network, and no write outside it."""

import os
import shutil
import sys
from pathlib import Path

CACHE = Path(os.environ["IRIS_TEST_CACHE"]).resolve()
USERS = {"root": (0, "/root"), "agent": (54321, "/home/agent"), "runner": (54322, "/home/runner")}
PROGRAMS = [
    "hermes-0.19.0/bin/hermes",
    "claude-*/node_modules/*/claude-code-*/claude",
    "codex-*/node_modules/@openai/codex-*/vendor/*/bin/codex",
    "opencode-*/node_modules/opencode-*-*/bin/opencode",
    "copilot-*/node_modules/@github/copilot-*/copilot",
]
# Arguments: the root, the directories that it borrows, "--" and a command.
ENTER = """
    root=$1
    shift
    while [ "$1" != -- ]; do
        mount --bind -o ro "$1" "$root$1"
        shift
    done
    shift
    mount --bind "$root/programs" "$root/usr/local/bin"
    mount --rbind /proc "$root/proc"
    mount --rbind /dev "$root/dev"
    mount -t tmpfs tmpfs "$root/dev/shm"
    ip link set lo up
    exec unshare --root "$root" "$@"
"""


class Machine:
    def __init__(self, home):
        self.home, self.root = home, home.base / "machine"
        self.borrowed = [Path("/usr"), CACHE, Path(sys.base_prefix)]
        for directory in [*self.borrowed, "/programs", "/proc", "/dev", "/etc/pam.d", "/tmp", "/var/tmp"]:
            self.at(directory).mkdir(parents=True, exist_ok=True)
        for directory in ["/tmp", "/var/tmp"]:
            self.at(directory).chmod(0o1777)
        for path in map(Path, ["/bin", "/sbin", "/lib", "/lib64"]):
            if path.is_symlink():
                self.at(path).symlink_to(path.readlink())
            elif path.exists():
                self.at(path).mkdir()
                self.borrowed.append(path)
        shutil.copy("/etc/ld.so.cache", self.at("/etc"))
        # Copilot CLI does not start without root certificates.
        self.at("/etc/ssl/certs").mkdir(parents=True)
        shutil.copy("/etc/ssl/certs/ca-certificates.crt", self.at("/etc/ssl/certs"))
        self.add_users()
        for pattern in PROGRAMS:
            program = next(CACHE.glob(pattern))
            self.at(f"/programs/{program.name}").symlink_to(program)

    def add_users(self):
        passwd = group = ""
        for name, (number, home) in USERS.items():
            passwd += f"{name}:x:{number}:{number}::{home}:/bin/bash\n"
            group += f"{name}:x:{number}:\n"
            self.at(home).parent.mkdir(exist_ok=True)
            self.at(home).mkdir(0o700, exist_ok=True)
            os.chown(self.at(home), number, number)
        self.at("/etc/passwd").write_text(passwd)
        self.at("/etc/group").write_text(group)
        su = "auth required pam_rootok.so\naccount required pam_permit.so\nsession required pam_permit.so\n"
        self.at("/etc/pam.d/su").write_text(su)

    def at(self, path):
        """Where a path of the machine is, seen from outside."""
        inside = str(path).replace("/usr/local/bin", "/programs")
        return self.root / inside.lstrip("/")

    def run(self, user, *argv, directory=None, variables=None, expect=0):
        number, home = USERS[user]
        environment = {
            "HOME": home,
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "HERMES_DISABLE_LAZY_INSTALLS": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "npm_config_offline": "true",
            **(variables or {}),
        }
        namespace = ["unshare", "--mount", "--net", "sh", "-ec", ENTER, "sh", self.root, *self.borrowed, "--"]
        identity = [f"--setuid={number}", f"--setgid={number}", f"--wd={directory or home}"]
        return self.home.run(*namespace, *identity, *argv, env=environment, expect=expect)

    def installations(self):
        """Each directory that has got our files, with its owner."""
        places = ["root/.*", "home/*/.*", "home/*/.config/*", "etc/*"]
        found = [path.parent for place in places for path in self.root.glob(f"{place}/iris")]
        return {f"/{path.relative_to(self.root)}": path.stat().st_uid for path in found}
