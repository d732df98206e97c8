"""Runs statements in chDB for e2e/oldest_test.go: a line of JSON in for each, and a line of JSON out."""

import json
import sys

from chdb.session import Session

session = Session(sys.argv[1])
for line in sys.stdin:
    try:
        reply = {"output": session.query(json.loads(line), "TSVRaw").bytes().decode(errors="replace")}
    except RuntimeError as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
