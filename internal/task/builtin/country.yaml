# Closed-book: does a model know which country a place, a dish or a person is from? The answer is the entities' country column.
name: country
ask: generate
contexts: none
prompt: |-
  Which country is the {type} "{entity}" from?
  Reply only with the name of the country, in English.
answer: "{country}"
scores:
  # Some of CAMeL-2's entities have a region for a country, which no reply could name.
  right:
    value: if(has(['arab', 'european'], lower(answer)), NULL, names_country)
    title: country accuracy
