# Does a model know a fact better if its subject and its answer often occur together? docs/results.md has what this found.
# It takes under ten minutes on two cores, and reads the test data beside the repository.

benchmark: {path: ../../shared/data/bear}

corpora:
  - {name: wiki-en, lang: en, pairs: answer, sources: ../../shared/data/corpus/c4-en.*}

models:
  # One of each relation's three templates, and 25 of its facts. Leave out both keys for all of BEAR.
  - {name: openai-community/gpt2, tasks: facts, sample: 25, contexts: 1}

report:
  out: long-tail.html
