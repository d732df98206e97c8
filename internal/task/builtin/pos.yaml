# Part of speech (appendix C.1), in the sentences that `caravan sample` drew.
name: pos
ask: tag
contexts: sampled
split_proclitics: true
labels: [NOUN, NN, noun]
