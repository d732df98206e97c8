code: ar
also: [arb]
source: Model-written; no speaker has checked it.
scripts: [Arabic]
shares_script: [fa, ur, ps, ku, ckb, sd, ug]
rule: word
# A conjunction, and then a preposition, the article or both.
before:
  - [و, ف]
  - [ب, ك, ل, ال, بال, كال, لل]
articles: [ال]
contractions: {لل: لال}
# The article in Latin letters. An assimilated one counts only before its own consonant: Ar Riyadh, but not An Lac.
ignored:
  - '^[ae]l[ \p{Pd}]+'
  - '^[ae][dḑḍ]h?[ \p{Pd}]+([dḑḍ])'
  - '^[ae]n[ \p{Pd}]+(n)'
  - '^[ae]r[ \p{Pd}]+(r)'
  - '^[ae][sşṣ]h?[ \p{Pd}]+([sşṣ])'
  - '^[ae][tţṭ]h?[ \p{Pd}]+([tţṭ])'
  - '^[ae][zẓ]\p{M}?[ \p{Pd}]+([zẓ])'
  - '^[ae]ch[ \p{Pd}]+(ch)'
  - '^[ae]j[ \p{Pd}]+(j)'
# Tatweel and vowel marks go. Alef maqsura and ta marbuta stay, since folding them would merge different words.
drop: '\x{0640}\x{064B}-\x{065F}\x{0670}'
merge: {ا: آأإٱ, ي: ی, ك: ک}
