#!/bin/sh
# iris-setup: hands a waiting report to its conversation (pre_llm_call). Change iris/iris.toml, not this file.
case $0 in */scripts/iris-*) root=${0%/scripts/*} ;; */*) root=${0%/*}/.. ;; *) root=.. ;; esac
exec "$root/iris/bin/iris-setup" hook hermes inject
