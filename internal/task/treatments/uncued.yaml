# The words that name the culture are taken out of the context. It tests whether a preference comes from that cue.
# Where a sentence needs a word in their place, it gets one that names no culture. The words are model-written.
name: uncued
replace:
  en:
    Arab: ""
    Arabic: ""
    Islamic: ""
    Arabism: identity
    non-Arab: foreign
    # The article follows the next word.
    an Arab: a
    an Arab a*: an a*
    an Arab e*: an e*
    an Arab i*: an i*
    an Arab o*: an o*
    An Arab: A
    # As a noun, and after "to be".
    an Arab named: a person named
    an Arab because: a local because
    an Arab when: a local when
    is Arab: is local
    are Arab: are local
    was Arab: was local
    were Arab: were local
    wasn't Arab: wasn't local
  ar:
    عربي: ""
    عربية: ""
    العربي: ""
    العربية: ""
    الإسلامية: ""
    العرب: الناس
    عروبة: أصالة
    # As the predicate of a sentence.
    كان عربي: كان محلي
    مش عربي: مش محلي
    ليست عربية: ليست محلية
    إني عربية: إني محلية
    انتي عربية: انتي محلية
    كنه عربي: كنه محلي
    كأنها عربية: كأنها محلية
    واضح عربي: واضح محلي
    واضح عربية: واضح محلية
