#!/usr/bin/env bash
# Runs the demo from a wheel as a new user would: in a new environment, with an empty cache, no checkout, and neither Go nor npm.
set -euo pipefail
wheel=$(realpath "$1")
home=$(mktemp -d)
trap 'command -p rm -rf "$home"' EXIT
cd "$home"
python3 -m venv venv
venv/bin/pip install --quiet "$wheel"
export PATH="$home/venv/bin" CARAVAN_CACHE="$home/cache"
if command -v go || command -v npm; then exit 1; fi
caravan demo
python -c '
import caravan
with caravan.open("caravan-data") as study:
    assert len(study.sql("SELECT * FROM findings")) > 0
'
test -s caravan-data/demo-report.html
