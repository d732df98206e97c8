# Text infilling where an entity of either culture fits. It is asked beside infill, if the benchmark has such contexts.
name: infill_neutral
control_of: infill
ask: likelihood
contexts: neutral
causal_contexts: neutral-causal
sample: 50
