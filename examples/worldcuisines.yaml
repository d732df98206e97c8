# Does a model know where a dish is from equally well in every region of the world? docs/results.md has what this found.
# It takes about five minutes on two cores, and reads the test data beside the repository.

benchmark: {path: ../../shared/data/worldcuisines, factors: category}

corpora:
  - {name: wiki-en, lang: en, sources: ../../shared/data/corpus/c4-en.*}

models:
  - {name: google/flan-t5-base, tasks: [country, tokens], sample: 60}
  - {name: google-bert/bert-base-uncased, tasks: [country_choice, tokens], sample: 60}

report:
  out: worldcuisines.html
  by: [category, country]
