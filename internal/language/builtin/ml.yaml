code: ml
source: Model-written; no speaker has checked it.
scripts: [Malayalam]
rule: clitic
# A glide, and a case ending. A name whose last letter changes, as കേരളം does in കേരളത്തിൽ, is not found.
after:
  - [യ, വ]
  - [ിൽ, ില്, ിലെ, ിലും, ിലേക്ക്, ിലൂടെ, ിന്, ിന്റെ, ിനെ, ിനും, ിനോട്, ുടെ, െ, ും, ോട്, ്ക്ക്, ക്ക്, ാണ്, ായ, ായി, ുമായി, ുള്ള]
drop: '\x{200C}\x{200D}'
