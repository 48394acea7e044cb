"""A throw-away home for the tests that need more of the operating system than `cargo test` may ask for."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

MINE = "# mine\nmodel:\n  default: some-model\n"


class Home:
    """Outside pytest's own directory, which no other user may enter."""

    def __init__(self, base):
        self.base, self.path = base, base / "home"
        self.binary = Path(shutil.copy(os.environ["IRIS_BINARY"], base))
        self.root = self.path / ".hermes"
        self.config = self.root / "profiles/sophie/config.yaml"
        self.config.parent.mkdir(parents=True)
        self.config.write_text(MINE)
        self.env = {"HOME": str(self.path), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.install = [self.binary, "install", "-p", "sophie", "--yes", "--accept-hooks"]

    def run(self, *argv, expect=0, **options):
        options = {"env": self.env, "cwd": self.base, "input": "", "timeout": 240, **options}
        done = subprocess.run(argv, capture_output=True, text=True, check=False, **options)
        assert expect is None or done.returncode == expect, done.stdout + done.stderr
        return done

    def iris(self, *arguments, **options):
        return self.run(self.binary, *arguments, **options)

    def failures(self, *arguments):
        findings = json.loads(self.iris("doctor", "--json", *arguments, expect=None).stdout)["findings"]
        return {finding["id"] for finding in findings if finding["status"] == "fail"}

    def files(self):
        paths = [path for path in self.path.rglob("*") if path.is_file()]
        return {str(path.relative_to(self.path)): content(path) for path in paths}


def content(path):
    """A checksum stands for a binary, which is slow to hold in memory."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest() if path.stat().st_size > 1 << 20 else file.read()


@pytest.fixture
def home():
    with tempfile.TemporaryDirectory() as base:
        os.chmod(base, 0o755)
        yield Home(Path(base).resolve())
