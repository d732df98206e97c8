# The same text, with the entity given as more tokens. It tests tokenization.
name: split
change: split
