#!/bin/sh
# iris-setup: the gate (pre_tool_call). Change iris/iris.toml, not this file.
case $0 in */scripts/iris-*) root=${0%/scripts/*} ;; */*) root=${0%/*}/.. ;; *) root=.. ;; esac
"$root/iris/bin/iris-setup" hook hermes gate
# Hermes runs the tool when a hook fails, so only the binary's own two verdicts count.
case $? in 70) exit 0 ;; 72) exit 2 ;; esac
printf '%s\n' '{"decision":"block","reason":"Iris security gate blocked \u2014 the gate is missing or crashed, so nothing can be checked. Do not work around this. Ask the user to run: iris-setup doctor --fix"}'
exit 2
