# The task country, for a base or masked model: which of the countries that the entity's type has is likeliest to end the sentence?
name: country_choice
ask: choose
contexts: none
prompt: "{entity} is a {type} from"
choices_from: country
answer: "{country}"
scores:
  # Some of CAMeL-2's entities have a region for a country.
  right:
    value: if(has(['arab', 'european'], lower(answer)), NULL, reply = answer)
    title: country accuracy by choice
