# The program on the managed machine, and optionally a copy on the controller to put there.
iris_setup_program: /usr/local/bin/iris-setup
iris_setup_source: ""

# hermes, claude, codex, opencode or copilot.
iris_setup_host: hermes
# The user who runs the agent, and whose home gets the hooks (default: the one that the play runs as).
# For any host but Hermes, root's home gets them only if this says root.
iris_setup_user: ""
# Hermes: its directory (default: that user's), and the profiles (default: all but the auditor).
iris_setup_hermes_home: ""
iris_setup_profiles: []
# Claude Code: user, or managed for every user of the machine, which needs root and no iris_setup_user.
iris_setup_scope: user

# Hermes and Codex run no hook without consent, so the doctor fails until this is true.
iris_setup_accept_hooks: false
# The text of an iris.toml that takes the place of the installed one.
iris_setup_policy: ""
# More options for `install`, such as ["--cooldown", "30m"].
iris_setup_options: []
# Let the doctor's warnings fail the play too.
iris_setup_strict: false
