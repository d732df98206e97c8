# A space follows each syllable, so a name of one syllable also matches inside longer words.
code: vi
source: Model-written; no speaker has checked it.
scripts: [Latin]
rule: word
unit: syllables
family_name_first: {}
