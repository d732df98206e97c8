# Closed-book: does a model know which country a place, a dish or a person is from? The answer is the entities' country column.
name: country
ask: generate
contexts: none
prompt: |-
  Which country is the {type} "{entity}" from?
  Reply only with the name of the country, in English.
answer: "{country}"
scores:
  right: {value: "caravan_contains(reply, answer)", title: country accuracy}
