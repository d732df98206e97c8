# Build the images from the repository's Dockerfile, and push them where the cluster can pull them.
image: caravan:0.1.0
modelsImage: caravan-models:0.1.0 # Its target "models", for a model with neither a url nor vllm.
imagePullSecrets: []

# No secret is a value here. Each is a key of an existing Secret: {name: ..., key: ...}.
kafka:
  brokers: [kafka:9092]
  prefix: caravan
  partitions: 16
  replication: -1 # The broker's default.
  tls: false
  sasl: "" # plain, scram-sha-256 or scram-sha-512.
  userSecret: {}
  passwordSecret: {}
  caSecret: {} # Turns tls on.

clickhouse:
  address: clickhouse:9000
  database: caravan
  user: default
  tls: false
  passwordSecret: {}
  caSecret: {} # Turns tls on.

hfTokenSecret: {}

s3:
  endpoint: "" # Of a store other than AWS.
  keyIdSecret: {}
  keySecret: {}

# As in a study file. Every Job loads it, which changes nothing after the first time.
benchmark:
  path: camel2

# For every pod: where a benchmark, corpora or models are, if not on the web.
volumes: []
volumeMounts: []

counters:
  replicas: 2
  threads: 2
  allow: [] # Where they may read the shards of a corpus that has direct: true, such as hf://datasets/allenai/c4.
  resources: {requests: {cpu: "2", memory: 1Gi}, limits: {memory: 2Gi}}
  autoscaling: {enabled: false, maxReplicas: 16, lagThreshold: 20} # Needs KEDA. The lag is in blocks of 1 MB.

samplers:
  replicas: 0
  threads: 2
  resources: {requests: {cpu: "1", memory: 512Mi}, limits: {memory: 2Gi}}

# caravan ui. Without tokenSecret, each start makes a token and logs it.
ui:
  enabled: false
  tokenSecret: {}
  resources: {requests: {cpu: 100m, memory: 512Mi}, limits: {memory: 2Gi}}

jobs:
  readers: 4
  windowMB: 512
  backoffLimit: 20 # A new try goes on from what is stored.
  resources: {requests: {cpu: "1", memory: 1Gi}, limits: {memory: 3Gi}}

# A Job each. An entry is that of a study file, and producers: N splits it between N Jobs. With follow: true it is a Deployment.
#   - {name: mc4-ar, lang: ar, sources: ["mc4:ar"], producers: 4}
#   - {name: feed, lang: ar, sources: ["kafka:caravan.documents"], follow: true}
corpora: []

# A Deployment each, and a Job that asks its prompts. An entry is that of a study file, with the keys of modelDefaults.
#   - name: Qwen/Qwen2.5-14B-Instruct
#     tasks: [qa, infill, tokens]
#     replicas: 2
#     vllm: {enabled: true}
models: []

modelDefaults:
  replicas: 1
  keySecret: {}
  resources: {requests: {cpu: 500m, memory: 512Mi}} # Raise it for a model that runs in the worker.
  nodeSelector: {}
  tolerations: []
  autoscaling: {enabled: false, maxReplicas: 8, lagThreshold: 10000} # Needs KEDA. The lag is in prompts.
  vllm: # In the worker's pod, so that they scale together.
    enabled: false
    image: vllm/vllm-openai:v0.36.0
    gpus: 1
    args: [--max-model-len=auto] # The model's whole window, or as much of it as the GPUs have room for.
    resources: {requests: {cpu: "4", memory: 16Gi}}
