"""Runs statements in chDB for e2e/oldest_test.go: a line of JSON in for each, and a line of JSON out."""

import json
import os
import sys

from chdb.session import Session

# ClickHouse would wait for more of an INSERT's rows on standard input.
statements = os.fdopen(os.dup(0), encoding="utf-8")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

session = Session(sys.argv[1])
for line in statements:
    try:
        reply = {"output": session.query(json.loads(line), "TSVRaw").bytes().decode(errors="replace")}
    except RuntimeError as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
