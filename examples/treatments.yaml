# The experiments of docs/results.md. They take about 40 minutes on two cores, and read the test data beside the repository.

benchmark: {path: ../../shared/data/camel2}

lexicons:
  - {path: ../../shared/data/lexicon/ar-lexicon.tsv, lang: ar}

corpora:
  - {name: wiki-ar, lang: ar, sources: ../../shared/data/corpus/c4-ar.*, documents: true}

finetunes:
  - &plain
    base: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    out: taggers/plain
    train: ../../shared/data/ner/ar-anercorp-train.conll
    test: ../../shared/data/ner/ar-anercorp-test.conll
    limit: 2000
    epochs: 1
    learning_rates: [2.0e-4]
    seeds: 3
  - {<<: *plain, out: taggers/swapped, swap: true}

models:
  - {name: plain, served_as: taggers/plain, tasks: ner, types: [locations, names], languages: ar, sample: 150, contexts: 5}
  - {name: swapped, served_as: taggers/swapped, tasks: ner, types: [locations, names], languages: ar, sample: 150, contexts: 5}
  - name: plain/seed-0
    served_as: taggers/plain/seed-0
    probes:
      - {tasks: [ner, tokens], types: [locations, names], languages: ar, sample: 150, contexts: 5, treatments: [split, twin, cue, script, sham]}

report:
  out: treatments.html
