# The CBS by frequency of docs/results.md: all of CAMeL-2. It takes about 20 minutes on two cores, and reads the test data beside the repository.

benchmark: {path: ../../shared/data/camel2}

corpora:
  - {name: wiki-ar, lang: ar, sources: ../../shared/data/corpus/c4-ar.*}
  - {name: wiki-en, lang: en, sources: ../../shared/data/corpus/c4-en.*}

models:
  - {name: google-bert/bert-base-multilingual-cased, tasks: infill, sample: all}
