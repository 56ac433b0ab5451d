-- Start DuckDB in this folder:  duckdb -init endlab.sql

-- The file of a square, from 1 for a to 8 for h
CREATE OR REPLACE TEMP MACRO file_of(_s) AS _s::INT % 8 + 1;
-- The rank of a square, from 1 to 8
CREATE OR REPLACE TEMP MACRO rank_of(_s) AS _s::INT // 8 + 1;
-- The square on a file and a rank; NULL off the board
CREATE OR REPLACE TEMP MACRO square(_file, _rank) AS CASE WHEN _file BETWEEN 1 AND 8 AND _rank BETWEEN 1 AND 8 THEN 8 * _rank::INT + _file::INT - 9 END;
-- The square with a name, such as sq('a8')
CREATE OR REPLACE TEMP MACRO sq(_name) AS (strpos('abcdefgh', lower(_name[1])) + 8 * _name[2]::INT - 9)::INT;
-- The king moves between two squares
CREATE OR REPLACE TEMP MACRO dist(_a, _b) AS greatest(abs(file_of(_a) - file_of(_b)), abs(rank_of(_a) - rank_of(_b)));
-- The files plus the ranks between two squares
CREATE OR REPLACE TEMP MACRO manhattan(_a, _b) AS abs(file_of(_a) - file_of(_b)) + abs(rank_of(_a) - rank_of(_b));
-- Whether a square is dark, as a1 is
CREATE OR REPLACE TEMP MACRO is_dark(_s) AS (file_of(_s) + rank_of(_s)) % 2 = 0;

CREATE OR REPLACE TEMP VIEW bishop_and_knight AS SELECT * FROM read_parquet('data/bishop_and_knight/**/*.parquet');
CREATE OR REPLACE TEMP VIEW two_bishops AS SELECT * FROM read_parquet('data/two_bishops/**/*.parquet');

-- Dividing by zero gives NULL. DuckDB 1 does that by itself, and does not take this line.
SET error_on_division_by_zero = false;
