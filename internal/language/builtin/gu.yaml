code: gu
source: Model-written; no speaker has checked it.
scripts: [Gujarati]
rule: clitic
stops: ।॥
# A case ending or postposition, and an emphatic.
after:
  - [નો, ની, નું, ના, નાં, ને, એ, ે, થી, માં, માંથી, માંના, વાળા, વાળી, વાળો]
  - [ય, યે]
drop: '\x{0ABC}\x{200C}\x{200D}'
merge: {"\u0A82": "\u0A81"}
