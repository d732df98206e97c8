-- Which prompt sets are of a task that is another's control?
SELECT prompt_set, control_of, benchmark, version, selection, seed FROM prompt_set_rows AS sets FINAL INNER JOIN tasks USING (task) WHERE control_of != '' AND treatment = ''
