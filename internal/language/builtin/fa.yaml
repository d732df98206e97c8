code: fa
also: [farsi, pes]
like: ar
shares_script: [ar, ur, ps, ku, ckb, sd, ug]
before: []
# A plural, and then the ezafe or a pronoun. Those with no non-joiner (U+200C) before them would match too many other words.
after:
  - [ها, های, "\u200Cها", "\u200Cهای"]
  - ["\u0654", "\u200Cی", "\u200Cای", "\u200Cام", "\u200Cات", "\u200Cاش", "\u200Cمان", "\u200Cتان", "\u200Cشان"]
merge: {ي: یى, ه: ۀ}
