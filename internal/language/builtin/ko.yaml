code: ko
source: Model-written; no speaker has checked it.
scripts: [Hangul]
rule: clitic
# A plural or a title, then a case particle or the copula, and then a particle such as the topic's.
after:
  - [들, 씨, 님]
  - [이, 가, 을, 를, 의, 에, 에서, 에선, 엔, 에게, 에게서, 께, 께서, 한테, 한테서, 로, 으로, 로서, 으로서, 로써, 으로써, 로부터, 으로부터, 에서부터,
     와, 과, 랑, 이랑, 하고, 보다, 처럼, 같이, 만큼, 대로, 부터, 까지, 마다, 마저, 조차, 밖에, 뿐, 나, 이나, 라도, 이라도, 든, 이든,
     다, 이다, 입니다, 예요, 이에요, 야, 이야, 였다, 이었다, 였습니다, 이었습니다, 였던, 이었던, 였고, 이었고, 였는데, 이었는데, 였으며, 이었으며,
     인, 인데, 인지, 일, 임을, 이고, 이며, 이자, 지만, 이지만, 라, 이라, 라고, 이라고, 라는, 이라는, 란, 이란, 라면, 이라면, 라서, 이라서]
  - [은, 는, 도, 만, 의, 만의, 만을, 만이, 만은]
# The polite copula, with which a reply may end.
ignored: ['입니다$']
family_name_first: {length: 1, longer: [남궁, 선우, 제갈, 황보, 독고, 사공, 서문], foreign: " "}
