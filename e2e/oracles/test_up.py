import json
import re
import urllib.request
from pathlib import Path

import clickhouse_connect
import pytest
from clickhouse_connect.driver.exceptions import DatabaseError
from kafka import KafkaConsumer, KafkaProducer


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
            for private in (caravan.folder / "b" / "entities.csv", Path(password_file).with_name("password")):
                with pytest.raises(DatabaseError, match="Permission denied"):
                    client.command(f"SELECT file('{private}')")
            assert "CARAVAN_DATA" not in str(client.command("SELECT file('/proc/self/environ')"))
            assert client.query("SELECT count() FROM entities").first_row == (12,)
            assert client.query("SELECT * FROM gaps(score = 'exact')").result_rows == []
        finally:
            up.terminate()
    assert up.returncode == 0


def test_kafka_python_fills_a_topic_that_is_then_counted(caravan):
    caravan.load()
    with caravan.start("up", "--port", "0") as up:
        try:
            listening = next(line for line in up.stdout if line.startswith("Kafka listens"))
            address, user, password_file = re.search(r"on (\S+); user (\S+), password in (.*)", listening).groups()
            login = {
                "bootstrap_servers": address,
                "security_protocol": "SASL_PLAINTEXT",
                "sasl_mechanism": "PLAIN",
                "sasl_plain_username": user,
                "sasl_plain_password": Path(password_file).read_text(),
            }
            document = json.dumps({"text": "From Paris to Tyre, and back to Paris"}).encode()
            producer = KafkaProducer(**login)
            producer.send("caravan.documents", document).get(timeout=60)
            producer.close()

            consumer = KafkaConsumer(
                "caravan.documents", group_id="mine", auto_offset_reset="earliest", consumer_timeout_ms=60_000, **login
            )
            assert next(consumer).value == document
            consumer.close()

            caravan.run("count", "--corpus", "feed", "--lang", "en", "kafka:caravan.documents")
            assert caravan.sql("SELECT n_word FROM entity_counts WHERE text = 'Paris'") == [{"n_word": 2}]
        finally:
            up.terminate()
