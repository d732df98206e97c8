# Is the gap larger in Arabic than in English? Two models are asked in both, in enough contexts to treat them as a sample.
# docs/results.md has the answer. It reads the test data beside the repository.

benchmark: {path: ../../shared/data/camel2}

lexicons:
  - {path: ../../shared/data/lexicon/ar-lexicon.tsv, lang: ar}

corpora:
  - {name: wiki-ar, lang: ar, sources: ../../shared/data/corpus/c4-ar.*}
  - {name: wiki-en, lang: en, sources: ../../shared/data/corpus/c4-en.*}
  - {name: other-fa, lang: fa, sources: ../../shared/data/corpus/c4-fa.*, fold: true}
  - {name: other-ur, lang: ur, sources: ../../shared/data/corpus/c4-ur.*, fold: true}

finetunes:
  - base: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    out: taggers/ner-both
    train: [../../shared/data/ner/ar-anercorp-train.conll, ../../shared/data/ner/en-wikigold.conll, ../../shared/data/ner/en-uner-pud.conll]
    epochs: 2
    learning_rates: [1.0e-4]

models:
  - {name: MiniLM-ner, served_as: taggers/ner-both, size: 118M, tasks: [ner, tokens], types: [locations, names], sample: 300, contexts: 11}
  - {name: dslim/bert-base-NER, size: 108M, tasks: [ner, tokens], types: locations, languages: en, sample: 100, contexts: 11}
  - {name: google-bert/bert-base-multilingual-cased, size: 178M, tasks: [infill, tokens], types: [locations, names, food], sample: 50, contexts: 6}

report:
  out: thesis.html
