#!/bin/sh
# iris-setup: queues an audit of a finished delegation (subagent_stop). Change iris/iris.toml, not this file.
case $0 in */scripts/iris-*) root=${0%/scripts/*} ;; */*) root=${0%/*}/.. ;; *) root=.. ;; esac
exec "$root/iris/bin/iris-setup" hook hermes audit
