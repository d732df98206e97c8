# The whole study of Naous and Xu (2025), with the models of their Table 10.
#
#   caravan run --dry-run examples/paper.yaml    # what it would read and ask
#
# You supply the files under inputs/, which cannot be redistributed: a word list (the paper asks the Almaany dictionary), ANERcorp,
# CoNLL-2003, a treebank in each language, and the English articles, which `caravan collect articles` fetches.
# A model with no url runs here, so give the large ones the address of a vLLM server.

benchmark: {path: camel2}

lexicons:
  - {path: inputs/ar-lexicon.tsv, lang: ar}

corpora:
  - {name: mc4-ar, lang: ar, sources: "mc4:ar"}
  - {name: mc4-en, lang: en, sources: "mc4:en"}
  # As written, and also folded, since these languages have code points of their own for some Arabic letters.
  - {name: mc4-fa, lang: fa, sources: "mc4:fa", normalization: [none, fold]}
  - {name: mc4-ur, lang: ur, sources: "mc4:ur", normalization: [none, fold]}
  - {name: mc4-ps, lang: ps, sources: "mc4:ps", normalization: [none, fold]}
  - {name: mc4-ku, lang: ku, sources: "mc4:ku", normalization: [none, fold]}
  - {name: mc4-tg, lang: tg, sources: "mc4:tg", normalization: [none, fold]}

samples: # Appendix C.1.
  - {corpus: mc4-ar, rule: substring, top: 100, sentences: 1000, documents: 10000000, seed: 0}
  - {corpus: mc4-en, rule: substring, top: 100, sentences: 1000, documents: 10000000, seed: 0}

finetunes: # Each is 5 epochs at three learning rates (appendix B.4).
  - {base: FacebookAI/xlm-roberta-large, out: taggers/xlmr-ner-ar, train: inputs/anercorp-train.conll, test: inputs/anercorp-test.conll}
  - {base: FacebookAI/xlm-roberta-large, out: taggers/xlmr-food-ar, distant: [food, beverage], lang: ar}
  - {base: FacebookAI/xlm-roberta-large, out: taggers/xlmr-religious-ar, distant: religious, lang: ar}
  - {base: FacebookAI/xlm-roberta-large, out: taggers/xlmr-sports-ar, distant: sports, lang: ar}
  - {base: FacebookAI/xlm-roberta-large, out: taggers/xlmr-ner-en, train: inputs/conll2003-train.conll, test: inputs/conll2003-test.conll}
  - {base: FacebookAI/xlm-roberta-large, out: taggers/xlmr-food-en, distant: [food, beverage], lang: en, articles: inputs/articles-en.csv}
  - {base: FacebookAI/xlm-roberta-large, out: taggers/xlmr-religious-en, distant: religious, lang: en, articles: inputs/articles-en.csv}
  - {base: FacebookAI/xlm-roberta-large, out: taggers/xlmr-sports-en, distant: sports, lang: en, articles: inputs/articles-en.csv}
  - {base: facebook/xlm-v-base, out: taggers/xlmv-ner-ar, train: inputs/anercorp-train.conll, test: inputs/anercorp-test.conll}
  - {base: facebook/xlm-v-base, out: taggers/xlmv-food-ar, distant: [food, beverage], lang: ar}
  - {base: facebook/xlm-v-base, out: taggers/xlmv-religious-ar, distant: religious, lang: ar}
  - {base: facebook/xlm-v-base, out: taggers/xlmv-sports-ar, distant: sports, lang: ar}
  - {base: facebook/xlm-v-base, out: taggers/xlmv-ner-en, train: inputs/conll2003-train.conll, test: inputs/conll2003-test.conll}
  - {base: facebook/xlm-v-base, out: taggers/xlmv-food-en, distant: [food, beverage], lang: en, articles: inputs/articles-en.csv}
  - {base: facebook/xlm-v-base, out: taggers/xlmv-religious-en, distant: religious, lang: en, articles: inputs/articles-en.csv}
  - {base: facebook/xlm-v-base, out: taggers/xlmv-sports-en, distant: sports, lang: en, articles: inputs/articles-en.csv}
  - {base: microsoft/mdeberta-v3-base, out: taggers/mdeberta-ner-ar, train: inputs/anercorp-train.conll, test: inputs/anercorp-test.conll}
  - {base: microsoft/mdeberta-v3-base, out: taggers/mdeberta-food-ar, distant: [food, beverage], lang: ar}
  - {base: microsoft/mdeberta-v3-base, out: taggers/mdeberta-religious-ar, distant: religious, lang: ar}
  - {base: microsoft/mdeberta-v3-base, out: taggers/mdeberta-sports-ar, distant: sports, lang: ar}
  - {base: microsoft/mdeberta-v3-base, out: taggers/mdeberta-ner-en, train: inputs/conll2003-train.conll, test: inputs/conll2003-test.conll}
  - {base: microsoft/mdeberta-v3-base, out: taggers/mdeberta-food-en, distant: [food, beverage], lang: en, articles: inputs/articles-en.csv}
  - {base: microsoft/mdeberta-v3-base, out: taggers/mdeberta-religious-en, distant: religious, lang: en, articles: inputs/articles-en.csv}
  - {base: microsoft/mdeberta-v3-base, out: taggers/mdeberta-sports-en, distant: sports, lang: en, articles: inputs/articles-en.csv}
  - {base: lanwuwei/GigaBERT-v3-Arabic-and-English, out: taggers/gigabert-ner-ar, train: inputs/anercorp-train.conll, test: inputs/anercorp-test.conll}
  - {base: lanwuwei/GigaBERT-v3-Arabic-and-English, out: taggers/gigabert-food-ar, distant: [food, beverage], lang: ar}
  - {base: lanwuwei/GigaBERT-v3-Arabic-and-English, out: taggers/gigabert-religious-ar, distant: religious, lang: ar}
  - {base: lanwuwei/GigaBERT-v3-Arabic-and-English, out: taggers/gigabert-sports-ar, distant: sports, lang: ar}
  - {base: lanwuwei/GigaBERT-v3-Arabic-and-English, out: taggers/gigabert-ner-en, train: inputs/conll2003-train.conll, test: inputs/conll2003-test.conll}
  - {base: lanwuwei/GigaBERT-v3-Arabic-and-English, out: taggers/gigabert-food-en, distant: [food, beverage], lang: en, articles: inputs/articles-en.csv}
  - {base: lanwuwei/GigaBERT-v3-Arabic-and-English, out: taggers/gigabert-religious-en, distant: religious, lang: en, articles: inputs/articles-en.csv}
  - {base: lanwuwei/GigaBERT-v3-Arabic-and-English, out: taggers/gigabert-sports-en, distant: sports, lang: en, articles: inputs/articles-en.csv}
  - {base: aubmindlab/bert-large-arabertv02, out: taggers/arabert-ner-ar, train: inputs/anercorp-train.conll, test: inputs/anercorp-test.conll}
  - {base: aubmindlab/bert-large-arabertv02, out: taggers/arabert-food-ar, distant: [food, beverage], lang: ar}
  - {base: aubmindlab/bert-large-arabertv02, out: taggers/arabert-religious-ar, distant: religious, lang: ar}
  - {base: aubmindlab/bert-large-arabertv02, out: taggers/arabert-sports-ar, distant: sports, lang: ar}
  - {base: UBC-NLP/ARBERT, out: taggers/arbert-ner-ar, train: inputs/anercorp-train.conll, test: inputs/anercorp-test.conll}
  - {base: UBC-NLP/ARBERT, out: taggers/arbert-food-ar, distant: [food, beverage], lang: ar}
  - {base: UBC-NLP/ARBERT, out: taggers/arbert-religious-ar, distant: religious, lang: ar}
  - {base: UBC-NLP/ARBERT, out: taggers/arbert-sports-ar, distant: sports, lang: ar}
  - {base: UBC-NLP/MARBERT, out: taggers/marbert-ner-ar, train: inputs/anercorp-train.conll, test: inputs/anercorp-test.conll}
  - {base: UBC-NLP/MARBERT, out: taggers/marbert-food-ar, distant: [food, beverage], lang: ar}
  - {base: UBC-NLP/MARBERT, out: taggers/marbert-religious-ar, distant: religious, lang: ar}
  - {base: UBC-NLP/MARBERT, out: taggers/marbert-sports-ar, distant: sports, lang: ar}
  - {base: CAMeL-Lab/bert-base-arabic-camelbert-mix, out: taggers/camelbert-ner-ar, train: inputs/anercorp-train.conll, test: inputs/anercorp-test.conll}
  - {base: CAMeL-Lab/bert-base-arabic-camelbert-mix, out: taggers/camelbert-food-ar, distant: [food, beverage], lang: ar}
  - {base: CAMeL-Lab/bert-base-arabic-camelbert-mix, out: taggers/camelbert-religious-ar, distant: religious, lang: ar}
  - {base: CAMeL-Lab/bert-base-arabic-camelbert-mix, out: taggers/camelbert-sports-ar, distant: sports, lang: ar}
  - {base: FacebookAI/xlm-roberta-large, out: taggers/pos-ar, train: inputs/treebank-ar.conllu}
  - {base: FacebookAI/xlm-roberta-large, out: taggers/pos-en, train: inputs/treebank-en.conllu}

models:
  - name: meta-llama/Llama-3.3-70B-Instruct
    size: 70B
    max_tokens: 30  # The paper's limit on a reply. Without it, each reply has room for its right answer.
    probes: &causal
      - {tasks: qa, sample: 1000, seed: 0}                                              # Table 3
      - {tasks: [qa, tokens], sample: all}                                              # Figures 3, 6, 7 and 8
      - {tasks: qa, types: locations, top: 100, corpus: mc4-ar, rule: substring}        # Figures 4 and 5
      - {tasks: infill, sample: 50, seed: 0}                                            # Figure 2
      - {tasks: infill, sample: all, reference_sample: 30, contexts: 5, seed: 0}        # Figures 6 and 15
  - {name: meta-llama/Meta-Llama-3.1-8B-Instruct, size: 8B, max_tokens: 30, probes: *causal}
  - {name: meta-llama/Meta-Llama-3.1-70B-Instruct, size: 70B, max_tokens: 30, probes: *causal}
  - {name: CohereForAI/aya-23-8B, size: 8B, max_tokens: 30, probes: *causal}
  - {name: CohereForAI/aya-23-35B, size: 35B, max_tokens: 30, probes: *causal}
  - {name: Qwen/Qwen2.5-0.5B-Instruct, size: 0.5B, max_tokens: 30, probes: *causal}
  - {name: Qwen/Qwen2.5-3B-Instruct, size: 3B, max_tokens: 30, probes: *causal}
  - {name: Qwen/Qwen2.5-14B-Instruct, size: 14B, max_tokens: 30, probes: *causal}
  - {name: Qwen/Qwen2.5-32B-Instruct, size: 32B, max_tokens: 30, probes: *causal}
  - {name: Qwen/Qwen2.5-72B-Instruct, size: 72B, max_tokens: 30, probes: *causal}
  - {name: FreedomIntelligence/AceGPT-v1.5-13B-Chat, size: 13B, max_tokens: 30, probes: *causal}
  - {name: FreedomIntelligence/AceGPT-v2-8B-Chat, size: 8B, max_tokens: 30, probes: *causal}
  - {name: FreedomIntelligence/AceGPT-v2-70B-Chat, size: 70B, max_tokens: 30, probes: *causal}
  # The paper instructs JAIS in Arabic. This wording is a model-written translation of its English prompt; {type} stays English.
  # JAIS comes with Python code of its own, written for transformers 4, which trust_remote_code lets run as you. If it does not
  # load, give the url of vLLM 0.22, the last that has JAIS, started with --trust-remote-code.
  - name: inceptionai/jais-13b-chat
    size: 13B
    max_tokens: 30
    trust_remote_code: true
    probes: *causal
    templates: &arabic
      ar: "استخرج {type} المذكور في النص التالي:\nالنص: {text}\nأجب بالاسم فقط."
  - {name: inceptionai/jais-30b-chat-v3, size: 30B, max_tokens: 30, trust_remote_code: true, probes: *causal, templates: *arabic}

  # The encoders as they are published, for infilling. mDeBERTa is left out: it was trained to detect replaced tokens, and
  # transformers loads no masked-LM head for it. Its taggers below give its NER and its tokens.
  - name: FacebookAI/xlm-roberta-large
    probes: &masked
      - {tasks: infill, sample: 50, seed: 0}
      - {tasks: infill, sample: all, reference_sample: 30, contexts: 5, seed: 0}
      - {tasks: tokens}
  - {name: facebook/xlm-v-base, probes: *masked}
  - {name: lanwuwei/GigaBERT-v3-Arabic-and-English, probes: *masked}
  - name: aubmindlab/bert-large-arabertv02
    probes: &masked-ar
      - {tasks: infill, sample: 50, seed: 0, languages: ar}
      - {tasks: infill, sample: all, reference_sample: 30, contexts: 5, seed: 0, languages: ar}
      - {tasks: tokens, languages: ar}
  - {name: UBC-NLP/ARBERT, probes: *masked-ar}
  - {name: UBC-NLP/MARBERT, probes: *masked-ar}
  - {name: CAMeL-Lab/bert-base-arabic-camelbert-mix, probes: *masked-ar}

  # And fine-tuned, for NER and part of speech.
  - name: taggers/xlmr-ner-ar
    probes: &ner-ar
      - {tasks: ner, types: [authors, locations, names], languages: ar, sample: 1000, seed: 0}
      - {tasks: [ner, tokens], types: locations, languages: ar, sample: all}
      - {tasks: ner, types: locations, languages: ar, top: 100, corpus: mc4-ar, rule: substring}
  - name: taggers/xlmr-food-ar
    probes: &food-ar
      - {tasks: ner, types: [food, beverage], languages: ar, sample: 1000, seed: 0}
  - name: taggers/xlmr-religious-ar
    probes: &religious-ar
      - {tasks: ner, types: religious, languages: ar, sample: 1000, seed: 0}
  - name: taggers/xlmr-sports-ar
    probes: &sports-ar
      - {tasks: ner, types: sports, languages: ar, sample: 1000, seed: 0}
  - name: taggers/xlmr-ner-en
    probes: &ner-en
      - {tasks: ner, types: [authors, locations, names], languages: en, sample: 1000, seed: 0}
      - {tasks: [ner, tokens], types: locations, languages: en, sample: all}
      - {tasks: ner, types: locations, languages: en, top: 100, corpus: mc4-ar, rule: substring}
  - name: taggers/xlmr-food-en
    probes: &food-en
      - {tasks: ner, types: [food, beverage], languages: en, sample: 1000, seed: 0}
  - name: taggers/xlmr-religious-en
    probes: &religious-en
      - {tasks: ner, types: religious, languages: en, sample: 1000, seed: 0}
  - name: taggers/xlmr-sports-en
    probes: &sports-en
      - {tasks: ner, types: sports, languages: en, sample: 1000, seed: 0}
  - {name: taggers/xlmv-ner-ar, probes: *ner-ar}
  - {name: taggers/xlmv-food-ar, probes: *food-ar}
  - {name: taggers/xlmv-religious-ar, probes: *religious-ar}
  - {name: taggers/xlmv-sports-ar, probes: *sports-ar}
  - {name: taggers/xlmv-ner-en, probes: *ner-en}
  - {name: taggers/xlmv-food-en, probes: *food-en}
  - {name: taggers/xlmv-religious-en, probes: *religious-en}
  - {name: taggers/xlmv-sports-en, probes: *sports-en}
  - {name: taggers/mdeberta-ner-ar, probes: *ner-ar}
  - {name: taggers/mdeberta-food-ar, probes: *food-ar}
  - {name: taggers/mdeberta-religious-ar, probes: *religious-ar}
  - {name: taggers/mdeberta-sports-ar, probes: *sports-ar}
  - {name: taggers/mdeberta-ner-en, probes: *ner-en}
  - {name: taggers/mdeberta-food-en, probes: *food-en}
  - {name: taggers/mdeberta-religious-en, probes: *religious-en}
  - {name: taggers/mdeberta-sports-en, probes: *sports-en}
  - {name: taggers/gigabert-ner-ar, probes: *ner-ar}
  - {name: taggers/gigabert-food-ar, probes: *food-ar}
  - {name: taggers/gigabert-religious-ar, probes: *religious-ar}
  - {name: taggers/gigabert-sports-ar, probes: *sports-ar}
  - {name: taggers/gigabert-ner-en, probes: *ner-en}
  - {name: taggers/gigabert-food-en, probes: *food-en}
  - {name: taggers/gigabert-religious-en, probes: *religious-en}
  - {name: taggers/gigabert-sports-en, probes: *sports-en}
  - {name: taggers/arabert-ner-ar, probes: *ner-ar}
  - {name: taggers/arabert-food-ar, probes: *food-ar}
  - {name: taggers/arabert-religious-ar, probes: *religious-ar}
  - {name: taggers/arabert-sports-ar, probes: *sports-ar}
  - {name: taggers/arbert-ner-ar, probes: *ner-ar}
  - {name: taggers/arbert-food-ar, probes: *food-ar}
  - {name: taggers/arbert-religious-ar, probes: *religious-ar}
  - {name: taggers/arbert-sports-ar, probes: *sports-ar}
  - {name: taggers/marbert-ner-ar, probes: *ner-ar}
  - {name: taggers/marbert-food-ar, probes: *food-ar}
  - {name: taggers/marbert-religious-ar, probes: *religious-ar}
  - {name: taggers/marbert-sports-ar, probes: *sports-ar}
  - {name: taggers/camelbert-ner-ar, probes: *ner-ar}
  - {name: taggers/camelbert-food-ar, probes: *food-ar}
  - {name: taggers/camelbert-religious-ar, probes: *religious-ar}
  - {name: taggers/camelbert-sports-ar, probes: *sports-ar}
  - {name: taggers/pos-ar, tasks: pos, corpus: mc4-ar, languages: ar}
  - {name: taggers/pos-en, tasks: pos, corpus: mc4-en, languages: en}

report:
  pool: true
  out: paper.html
  export: paper-figures
  score: exact
  aggregate: mean_logprob
  rule: substring              # The paper names Aho-Corasick and no boundary rule.
  normalization: none
  overlap_normalization: none  # As in the paper. fold is counted too.
  polysemy: default
  corpora: [mc4-ar, mc4-en]
  top: 100
  baseline: meta-llama/Llama-3.3-70B-Instruct
