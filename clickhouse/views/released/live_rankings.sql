-- open_rankings, without its first two columns.
SELECT * EXCEPT (basis, task) FROM open_rankings
