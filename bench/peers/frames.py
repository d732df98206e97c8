"""Reads 3 million rows of a store into pandas, through `study.sql` and through clickhouse-connect alone.

It prints the median seconds of each. Usage: frames.py DATA_FOLDER
"""

import statistics
import sys
import time

import caravan

ROWS = 3_000_000
QUERY = f"SELECT model, entity_id, culture, lang, text, context_id, reply, finish_reason FROM prompts LIMIT {ROWS}"

with caravan.open(sys.argv[1]) as study:
    seconds: list[list[float]] = [[], []]
    for _ in range(3):
        for times, read in zip(seconds, [study.sql, study.client.query_df], strict=True):
            started = time.perf_counter()
            assert len(read(QUERY)) == ROWS  # type: ignore[operator]
            times.append(time.perf_counter() - started)
    print(*map(statistics.median, seconds))
