#!/bin/sh
# iris-setup: audits now, for the session whose id is the argument. Change iris/iris.toml, not this file.
case $0 in */scripts/iris-*) root=${0%/scripts/*} ;; */*) root=${0%/*}/.. ;; *) root=.. ;; esac
exec "$root/iris/bin/iris-setup" hook hermes worker "$@"
