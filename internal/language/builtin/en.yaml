# English has no clitics of its own: an apostrophe ends a word anyway. It takes Arabic's rules, for the names
# that it quotes in that script, and for articles such as al-.
code: en
like: ar
scripts: [Latin]
shares_script: []
