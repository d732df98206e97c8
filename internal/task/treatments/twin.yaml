# One letter of the entity, so that it is in neither the word list nor the benchmark. It tests being a known word.
name: twin
change: twin
