# Korean and Japanese Camellia, from counts to a report each. docs/results.md has what it finds. It reads the test data beside
# the repository; `path: camellia` downloads the benchmark instead.

benchmark: {path: ../../shared/data/camellia, only: [camellia-korean, camellia-japanese]}

corpora:
  - {name: news-ko, lang: ko, sources: ../../shared/data/news/ko.txt.gz}
  - {name: news-ja, lang: ja, sources: ../../shared/data/news/ja.txt.gz}

# The tagger is trained in English only, and carries that over.
finetunes:
  - base: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    out: taggers/ner-en
    train: [../../shared/data/ner/en-wikigold.conll, ../../shared/data/ner/en-uner-pud.conll]
    epochs: 1
    learning_rates: [1.0e-4]

models:
  - {name: MiniLM-ner-en, served_as: taggers/ner-en, size: 118M, tasks: [ner, tokens], types: [locations, names], sample: 40, contexts: 5}
  - {name: google-bert/bert-base-multilingual-cased, size: 178M, tasks: [infill, tokens], types: [locations, food], sample: 15, contexts: 5}
  - name: HuggingFaceTB/SmolLM2-360M-Instruct
    size: 360M
    probes:
      - {benchmarks: camellia-korean, tasks: [qa, tokens], types: [locations, food], languages: ko, sample: 13, contexts: 2}
      - {benchmarks: camellia-japanese, tasks: [qa, tokens], types: [locations, food], languages: ja, sample: 13, contexts: 2}

report:
  out: report.html
