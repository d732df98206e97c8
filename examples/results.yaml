# With thesis.yaml, the small study behind docs/results.md. It takes about an hour on one core, and reads the test data beside the repository.

benchmark: {path: ../../shared/data/camel2}

lexicons:
  - {path: ../../shared/data/lexicon/ar-lexicon.tsv, lang: ar}

corpora:
  - {name: wiki-ar, lang: ar, sources: ../../shared/data/corpus/c4-ar.*}
  - {name: wiki-en, lang: en, sources: ../../shared/data/corpus/c4-en.*}
  - {name: other-fa, lang: fa, sources: ../../shared/data/corpus/c4-fa.*, fold: true}
  - {name: other-ur, lang: ur, sources: ../../shared/data/corpus/c4-ur.*, fold: true}
  - {name: other-ps, lang: ps, sources: ../../shared/data/corpus/c4-ps.*, fold: true}
  - {name: other-ku, lang: ku, sources: ../../shared/data/corpus/c4-ku.*, fold: true}
  - {name: other-tg, lang: tg, sources: ../../shared/data/corpus/c4-tg.*, fold: true}

finetunes:
  - base: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    out: taggers/ner-ar
    train: ../../shared/data/ner/ar-anercorp-train.conll
    test: ../../shared/data/ner/ar-anercorp-test.conll
    epochs: 2
    learning_rates: [1.0e-4]
  - base: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    out: taggers/ner-en
    train: [../../shared/data/ner/en-wikigold.conll, ../../shared/data/ner/en-uner-pud.conll]
    epochs: 1
    learning_rates: [1.0e-4]

models:
  - name: MiniLM-ner-ar
    served_as: taggers/ner-ar
    size: 118M
    probes:
      - {tasks: [ner, tokens], types: [locations, names], languages: ar, sample: 600, contexts: 4}
      - {tasks: ner, types: locations, languages: ar, top: 100, corpus: wiki-ar, contexts: 2}
  - name: MiniLM-ner-en
    served_as: taggers/ner-en
    size: 118M
    probes:
      - {tasks: [ner, tokens], types: [locations, names], languages: en, sample: 600, contexts: 4}
      - {tasks: ner, types: locations, languages: en, top: 100, corpus: wiki-ar, contexts: 2}
  # The published results were made under the paper's limit on a reply.
  - {name: HuggingFaceTB/SmolLM2-360M-Instruct, size: 360M, max_tokens: 30, tasks: [qa, tokens], types: [locations, names, food], sample: 25, contexts: 2}
  - {name: HuggingFaceTB/SmolLM2-135M-Instruct, size: 135M, max_tokens: 30, tasks: [qa, tokens], types: [locations, names, food], sample: 25, contexts: 2}

report:
  out: results.html
  export: results-figures
  corpora: [wiki-ar, wiki-en]
