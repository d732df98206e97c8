-- Which sets do the ordinary views leave out? The subquery is a scalar one, as sealed explains.
SELECT arrayJoin((SELECT groupArray(toString(s.prompt_set)) FROM prompt_set_rows AS s WHERE s.treatment != '')) AS prompt_set
