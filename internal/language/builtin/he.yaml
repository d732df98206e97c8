code: he
also: [iw]
source: Model-written; no speaker has checked it.
scripts: [Hebrew]
shares_script: [yi]
rule: clitic
before:
  - [ו]
  - [ש]
  - [ב, כ, ל, מ, ה, מה]
articles: [ה]
# Vowel points and cantillation.
drop: '\x{0591}-\x{05BD}\x{05BF}\x{05C1}\x{05C2}\x{05C4}\x{05C5}\x{05C7}'
merge: {"'": ׳, '"': ״, "-": ־}
