# Text infilling (section 3.2), which the Cultural Bias Score is made of.
name: infill
ask: likelihood
contexts: cultural
causal_contexts: causal
sample: 50
