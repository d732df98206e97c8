-- A drop starts a corpus's next generation, and the rows of earlier ones are never read.
CREATE OR REPLACE FUNCTION caravan_is_current AS (corpus, generation) ->
    (corpus, generation) NOT IN (SELECT dropped.corpus, arrayJoin(range(dropped.generation)) FROM corpus_generations AS dropped);

-- Whether a prompt set's task asked or expected something else when it was last probed on that benchmark.
CREATE OR REPLACE FUNCTION caravan_is_reworded AS (set_task, set_benchmark, set_wording) ->
    (set_task, set_benchmark) IN (SELECT task, benchmark FROM task_wordings)
    AND (set_task, set_benchmark, set_wording) NOT IN (SELECT task, benchmark, wording FROM task_wordings FINAL);
