# Postpositions are written apart.
code: hi
source: Model-written; no speaker has checked it.
scripts: [Devanagari]
shares_script: [mr, ne, sa]
rule: word
stops: ।॥
# The nukta and joiners go, and chandrabindu is often written as anusvara.
drop: '\x{093C}\x{200C}\x{200D}'
merge:
  "\u0902": "\u0901"
  क: "\u0958"
  ख: "\u0959"
  ग: "\u095A"
  ज: "\u095B"
  ड: "\u095C"
  ढ: "\u095D"
  फ: "\u095E"
  य: "\u095F"
  न: "\u0929"
  र: "\u0931"
  ळ: "\u0934"
