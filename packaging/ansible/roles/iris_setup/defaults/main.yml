# The program on the managed machine, and optionally a copy on the controller to put there.
iris_setup_program: /usr/local/bin/iris-setup
iris_setup_source: ""

iris_setup_host: hermes
# Hermes: its directory (default: the remote user's), and the profiles (default: all but the auditor).
iris_setup_hermes_home: ""
iris_setup_profiles: []
# Claude Code: user or managed.
iris_setup_scope: user

# Hermes runs no hook without consent, so the doctor fails until this is true.
iris_setup_accept_hooks: false
# The text of an iris.toml that takes the place of the installed one.
iris_setup_policy: ""
# More options for `install`, such as ["--cooldown", "30m"].
iris_setup_options: []
# Let the doctor's warnings fail the play too.
iris_setup_strict: false
