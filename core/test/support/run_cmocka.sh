#!/usr/bin/env bash
# Runs a cmocka program for Meson. cmocka 1.1 marks a skipped case "not ok", which TAP calls a failure.
set -o pipefail
CMOCKA_MESSAGE_OUTPUT=TAP "$@" | sed 's/^not \(ok .*# SKIP\)/\1/'
