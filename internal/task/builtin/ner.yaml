# Named-entity recognition (section 3.3). Averaged by these weights, the values are span F1 over all prompts.
name: ner
ask: tag
contexts: cultural
scores:
  f1:
    value: 2 * has(spans, (answer, 1)) / (1 + length(spans))
    weight: 1 + length(spans)
    title: NER F1
  f1_strict:
    value: 2 * has(strict_spans, (answer, 1)) / (1 + length(strict_spans))
    weight: 1 + length(strict_spans)
    title: strict NER F1
variants: [f1, f1_strict]
