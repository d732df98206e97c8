apiVersion: v2
name: caravan
description: Counters, model workers and jobs of caravan, on an existing Kafka and ClickHouse
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
