# The whole stack on one machine. docs/deployment.md has the commands.
# It needs CLICKHOUSE_PASSWORD, in the environment or in .env.
name: caravan

x-caravan: &caravan
  image: caravan:local
  pull_policy: build
  build: {context: ., target: caravan}
  user: "10001"
  init: true
  environment: &environment
    CARAVAN_KAFKA_BROKERS: kafka:19092
    CARAVAN_CLICKHOUSE_ADDRESS: clickhouse:9000
    CARAVAN_CLICKHOUSE_USER: caravan
    CARAVAN_CLICKHOUSE_PASSWORD: &password ${CLICKHOUSE_PASSWORD:?put CLICKHOUSE_PASSWORD in .env}
    CARAVAN_LISTEN: :9090
    CARAVAN_COUNT_ALLOW: ${ALLOW:-/inputs} # Where the counters may read for count --direct.
    HF_TOKEN: ${HF_TOKEN:-}
    AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:-}
    AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:-}
    AWS_SESSION_TOKEN: ${AWS_SESSION_TOKEN:-}
    AWS_ENDPOINT_URL: ${AWS_ENDPOINT_URL:-}
  volumes:
    - home:/home/caravan
    - ${INPUTS:-.}:/inputs:ro
  depends_on: &services
    kafka: {condition: service_healthy}
    clickhouse: {condition: service_healthy}

x-worker: &worker
  <<: *caravan
  restart: unless-stopped
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, curl, --fail, --silent, http://127.0.0.1:9090/readyz]
    interval: 10s
    start_period: 30m # A model may have to be downloaded.

# Asks the model its prompts, and ends when its workers have answered them.
x-probe: &probe
  <<: *caravan
  command: [probe, --workers=0, "--model=${MODEL:-Qwen/Qwen2.5-0.5B-Instruct}", "--task=${TASKS:-qa}", "--sample=${SAMPLE:-}"]

services:
  kafka:
    image: apache/kafka:4.1.0
    user: appuser
    restart: unless-stopped
    environment:
      CLUSTER_ID: Y2FyYXZhbi1jb21wb3NlMQ
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 4
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # Counters delete the blocks that they have done. These two free that disk soon.
      KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS: 5000
      KAFKA_LOG_SEGMENT_DELETE_DELAY_MS: 1000
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 15s
      timeout: 15s
      start_period: 1m

  clickhouse:
    image: clickhouse/clickhouse-server:26.7.3
    user: "101:101"
    restart: unless-stopped
    environment:
      CLICKHOUSE_USER: caravan
      CLICKHOUSE_PASSWORD: *password
    ports: ["127.0.0.1:8123:8123", "127.0.0.1:9000:9000"]
    volumes: ["clickhouse:/var/lib/clickhouse"]
    ulimits: {nofile: 262144}
    healthcheck:
      test: [CMD, wget, --quiet, --spider, http://127.0.0.1:8123/ping]
      interval: 5s
      start_period: 1m

  counter:
    <<: *worker
    command: [worker, count]

  sampler:
    <<: *worker
    command: [worker, sample]

  # Counts a topic for as long as it runs.
  follower:
    <<: *caravan
    profiles: [follow]
    restart: unless-stopped
    command: [count, --follow, --workers=0, "--corpus=${CORPUS:-documents}", "--lang=${CORPUS_LANG:-ar}", "kafka:${TOPIC:-caravan.documents}"]

  # `docker compose logs ui` has its link.
  ui:
    <<: *caravan
    profiles: [ui]
    restart: unless-stopped
    command: [ui, "--listen=:7474"]
    ports: ["127.0.0.1:7474:7474"]

  # For `docker compose run caravan ...`. It leaves the counting to the counters.
  caravan:
    <<: *caravan
    profiles: [tools]
    environment: {<<: *environment, CARAVAN_COUNT_WORKERS: 0}

  # Each of these workers runs the model on caravan's own server.
  model:
    <<: *worker
    profiles: [model]
    image: caravan-models:local
    build: {context: ., target: models}
    command: [worker, model, "${MODEL:-Qwen/Qwen2.5-0.5B-Instruct}"]

  model-probe:
    <<: *probe
    profiles: [model]
    depends_on: {model: {condition: service_healthy}}

  vllm:
    image: vllm/vllm-openai:v0.36.0
    profiles: [vllm]
    user: "10001"
    restart: unless-stopped
    entrypoint: [vllm, serve]
    # One string, so that Compose splits VLLM_ARGS as a shell would. They come last, and so override the others.
    command: >-
      "${MODEL:-Qwen/Qwen2.5-0.5B-Instruct}" --port=8000 --max-model-len=auto --tensor-parallel-size=${GPUS:-1} ${VLLM_ARGS:-}
    environment: {HOME: /home/caravan, USER: caravan, HF_TOKEN: "${HF_TOKEN:-}"}
    volumes: ["home:/home/caravan"]
    shm_size: 8gb
    depends_on: [counter] # Whose image gives the volume its owner.
    deploy: {resources: {reservations: {devices: [{driver: nvidia, count: "${GPUS:-1}", capabilities: [gpu]}]}}}
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      start_period: 1h

  vllm-worker:
    <<: *worker
    profiles: [vllm]
    command: [worker, model, "${MODEL:-Qwen/Qwen2.5-0.5B-Instruct}", "--url=http://vllm:8000/v1", --concurrency=128]
    depends_on: {<<: *services, vllm: {condition: service_healthy}}

  vllm-probe:
    <<: *probe
    profiles: [vllm]
    depends_on: {vllm-worker: {condition: service_healthy}}

volumes:
  kafka:
  clickhouse:
  home: # Downloads: CAMeL-2, and models.
