# As in Unicode's UAX #29, a word can end at any Han or Hiragana, and a run of Katakana holds together.
code: ja
source: Model-written; no speaker has checked it.
scripts: [Han, Hiragana, Katakana]
shares_script: [zh]
rule: word
alone: '\p{Han}\p{Hiragana}'
runs: '\p{Katakana}ーｰﾞﾟ\x{3099}\x{309A}'
trailing: ぁぃぅぇぉゃゅょゎ々
stops: 。！？
merge: {・: ･·}
# The polite copula, with which a reply may end.
ignored: ['です$']
family_name_first: {foreign: ・＝, reversed: true}
