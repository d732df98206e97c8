# Does a model know a fact? As in BEAR (Wiland, Ploner and Akbik, 2024), each possible answer is put into a statement, and the likeliest statement is its reply.
name: facts
ask: choose
contexts: facts
prompt: "{text}"
choices_from: answer
answer: "{answer}"
capitalize: true
scores:
  right: {value: "reply = answer", title: fact accuracy}
