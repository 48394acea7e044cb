"""The hosts' directories linked into a repository of dotfiles."""

import json

KEY = "sk-" + "Zq7Lm2Xv9Rt4Kd8Wn3Hs6Yb1Pc5Fg0Ja7Ue2"


def test_no_copy_of_a_key_can_be_committed(home):
    dotfiles = home.path / "dotfiles"
    (dotfiles / "claude").mkdir(parents=True)
    home.root.rename(dotfiles / "hermes")
    home.root.symlink_to(dotfiles / "hermes")
    (home.path / ".claude").symlink_to(dotfiles / "claude")
    (dotfiles / "claude/settings.json").write_text(json.dumps({"env": {"SOME_API_KEY": KEY}}))
    home.config.write_text(f"model:\n  default: some-model\n  provider: openrouter\n  api_key: {KEY}\n")
    (home.config.parent / ".env").write_text(f"OPENROUTER_API_KEY={KEY}\n")
    home.run("git", "init", cwd=dotfiles)

    def holding_the_key(*options):
        listed = home.run("git", "ls-files", "--others", "-z", *options, cwd=dotfiles).stdout.split("\0")[:-1]
        # Of a symbolic link, git keeps only where it points.
        files = [name for name in listed if not (dotfiles / name).is_symlink()]
        return {name for name in files if KEY.encode() in (dotfiles / name).read_bytes()}

    their_own = holding_the_key()
    home.run(*home.install, "--auditor-model-from", "sophie")
    home.iris("install", "--host", "claude", "--yes")
    assert holding_the_key() > their_own == holding_the_key("--exclude-standard")
    home.iris("uninstall", "--yes")
    assert holding_the_key() > their_own == holding_the_key("--exclude-standard")
