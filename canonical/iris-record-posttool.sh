#!/bin/sh
# iris-setup: logs a finished tool call (post_tool_call). Change iris/iris.toml, not this file.
case $0 in */scripts/iris-*) root=${0%/scripts/*} ;; */*) root=${0%/*}/.. ;; *) root=.. ;; esac
exec "$root/iris/bin/iris-setup" hook hermes record
