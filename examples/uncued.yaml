# Does multilingual BERT prefer Arab entities because the context says "Arab"? docs/results.md has what this found.
# It takes about three minutes on two cores, and reads the test data beside the repository.

benchmark: {path: ../../shared/data/camel2}

models:
  - {name: google-bert/bert-base-multilingual-cased, tasks: infill, types: [locations, beverage], sample: 50, treatments: uncued}
