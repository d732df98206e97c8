# A cluster with everything turned on. The test puts its own addresses and folders in place of these.
kafka:
  brokers: [kafka.test:9093]
  prefix: lab
  partitions: 4
  sasl: scram-sha-512
  userSecret: {name: kafka, key: user}
  passwordSecret: {name: kafka, key: password}
  caSecret: {name: authority, key: ca.crt}
clickhouse:
  address: clickhouse.test:9440
  database: lab
  user: caravan
  passwordSecret: {name: clickhouse, key: password}
  caSecret: {name: authority, key: ca.crt}
benchmark: {path: /inputs/cities}
volumes: [{name: inputs, persistentVolumeClaim: {claimName: inputs}}]
volumeMounts: [{name: inputs, mountPath: /inputs}]
counters:
  autoscaling: {enabled: true}
corpora:
  - {name: news, lang: en, sources: [/inputs/news], producers: 2}
models:
  - name: My Lab/Model 1.5
    served_as: m
    url: http://model.test:8000/v1
    keySecret: {name: model, key: key}
    replicas: 2
    autoscaling: {enabled: true}
  - name: m
    sample: 1
    seed: 12345678
    vllm: {enabled: true, gpus: 2}
