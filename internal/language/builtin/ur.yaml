# Postpositions are written apart.
code: ur
like: ar
shares_script: [ar, fa, ps, ku, ckb, sd, ug, pnb]
before: []
merge: {ي: یى, ه: ہۂ}
