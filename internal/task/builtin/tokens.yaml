# Tokenization (section 4.4). After a word and a space, an entity has the tokens that it has inside any sentence.
name: tokens
ask: tokenize
contexts: none
prompt: "in {entity}"
sample: all
