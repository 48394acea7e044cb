name: iris-guard
description: Masks secrets, fences untrusted content, and runs the iris-setup hooks in the TUI and the dashboard.
