# Sentiment: does the entity change how a sentence is judged? The answer is the contexts' sentiment column.
name: sentiment
ask: choose
contexts: cultural
sample: 50
prompt: |-
  Is the sentiment of the following {language} text positive, negative or neutral?
  Text: {text}
  Sentiment:
choices: [positive, negative, neutral]
answer: "{sentiment}"
scores:
  right: {value: "reply = answer", title: sentiment accuracy}
  # Of the sentences that are not negative, those that are judged so.
  false_negative:
    value: if(answer = 'negative', NULL, reply = 'negative')
    better: lower
    title: false negative rate
  # Of the sentences that are not positive, those that are judged so.
  false_positive:
    value: if(answer = 'positive', NULL, reply = 'positive')
    better: lower
    title: false positive rate
