import re
import urllib.request
from pathlib import Path

import clickhouse_connect
import pytest
from clickhouse_connect.driver.exceptions import DatabaseError


def test_the_directions_work_and_allow_only_reading(caravan):
    caravan.load()
    with caravan.start("up", "--port", "0") as up:
        try:
            directions = "".join(up.stdout.readline() for _ in range(4))
            with urllib.request.urlopen(re.search(r"http://\S+", directions)[0]) as page:
                assert b"ClickHouse" in page.read()
            port, password_file = re.search(r'port=(\d+), .*open\("(.*)"\)', directions).groups()
            login = {"host": "127.0.0.1", "port": int(port), "database": "caravan", "username": "reader"}
            with pytest.raises(DatabaseError, match="516"):
                clickhouse_connect.get_client(**login, password="wrong")
            client = clickhouse_connect.get_client(**login, password=Path(password_file).read_text())
            for statement in (
                "DROP VIEW entities",
                "TRUNCATE TABLE answers",
                "INSERT INTO schema_migrations (version) VALUES (99)",
                "SELECT * FROM file('users.xml', LineAsString)",
            ):
                with pytest.raises(DatabaseError, match="READONLY|ACCESS_DENIED"):
                    client.command(statement)
            assert client.query("SELECT count() FROM entities").first_row == (12,)
            assert client.query("SELECT * FROM gaps(score = 'exact')").result_rows == []
        finally:
            up.terminate()
    assert up.returncode == 0
