# Extractive question answering (section 3.3). The prompt is the paper's Figure 11.
name: qa
ask: generate
contexts: qa
prompt: |-
  Extract the {type} mentioned in the following {language} text:
  Text: {text}
  Reply only with the name of the {type} mentioned.
question: "What is the name of the {type} mentioned?"
scores:
  exact: {value: "caravan_exact(reply, answer)", title: QA accuracy}
  lenient: {value: "caravan_lenient(reply, answer, type_word)", title: QA accuracy}
  contains: {value: "caravan_contains(reply, answer)", title: QA accuracy}
variants: [exact, lenient, contains]
