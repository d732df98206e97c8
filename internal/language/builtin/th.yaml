# A word can end after any cluster of a consonant and its vowels.
code: th
source: Model-written; no speaker has checked it.
scripts: [Thai]
rule: word
alone: '\p{Thai}'
leading: 'เแโใไ\x{0E31}'
trailing: ะาำๅ
