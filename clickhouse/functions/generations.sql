-- A drop starts a corpus's next generation, and the rows of earlier ones are never read.
CREATE OR REPLACE FUNCTION caravan_is_current AS (corpus, generation) ->
    (corpus, generation) NOT IN (SELECT dropped.corpus, arrayJoin(range(dropped.generation)) FROM corpus_generations AS dropped);
