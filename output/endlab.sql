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

CREATE OR REPLACE TEMP VIEW active_king AS SELECT * FROM read_parquet('data/active_king/**/*.parquet');
CREATE OR REPLACE TEMP VIEW bahr AS SELECT * FROM read_parquet('data/bahr/**/*.parquet');
CREATE OR REPLACE TEMP VIEW breakthrough AS SELECT * FROM read_parquet('data/breakthrough/**/*.parquet');
CREATE OR REPLACE TEMP VIEW centurini AS SELECT * FROM read_parquet('data/centurini/**/*.parquet');
CREATE OR REPLACE TEMP VIEW elkies AS SELECT * FROM read_parquet('data/elkies/**/*.parquet');
CREATE OR REPLACE TEMP VIEW engine_kbpk AS SELECT * FROM read_parquet('data/engine_kbpk/**/*.parquet');
CREATE OR REPLACE TEMP VIEW engine_kbpkp AS SELECT * FROM read_parquet('data/engine_kbpkp/**/*.parquet');
CREATE OR REPLACE TEMP VIEW engine_kpk AS SELECT * FROM read_parquet('data/engine_kpk/**/*.parquet');
CREATE OR REPLACE TEMP VIEW engine_kqkp AS SELECT * FROM read_parquet('data/engine_kqkp/**/*.parquet');
CREATE OR REPLACE TEMP VIEW engine_krkp AS SELECT * FROM read_parquet('data/engine_krkp/**/*.parquet');
CREATE OR REPLACE TEMP VIEW extra_pawn AS SELECT * FROM read_parquet('data/extra_pawn/**/*.parquet');
CREATE OR REPLACE TEMP VIEW fine_70 AS SELECT * FROM read_parquet('data/fine_70/**/*.parquet');
CREATE OR REPLACE TEMP VIEW floating_square AS SELECT * FROM read_parquet('data/floating_square/**/*.parquet');
CREATE OR REPLACE TEMP VIEW fortress AS SELECT * FROM read_parquet('data/fortress/**/*.parquet');
CREATE OR REPLACE TEMP VIEW fortress_given_up AS SELECT * FROM read_parquet('data/fortress_given_up/**/*.parquet');
CREATE OR REPLACE TEMP VIEW joined_pawns AS SELECT * FROM read_parquet('data/joined_pawns/**/*.parquet');
CREATE OR REPLACE TEMP VIEW kbpk AS SELECT * FROM read_parquet('data/kbpk/**/*.parquet', hive_types = {'pawn_file': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW kbpk_card AS SELECT * FROM read_parquet('data/kbpk_card/**/*.parquet');
CREATE OR REPLACE TEMP VIEW kbpk_moves AS SELECT * FROM read_parquet('data/kbpk_moves/**/*.parquet');
CREATE OR REPLACE TEMP VIEW kbpkp AS SELECT * FROM read_parquet('data/kbpkp/**/*.parquet', hive_types = {'pawn_file': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW kbpkpp AS SELECT * FROM read_parquet('data/kbpkpp/**/*.parquet', hive_types = {'pawn_file': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW kbppk AS SELECT * FROM read_parquet('data/kbppk/**/*.parquet', hive_types = {'pawn_file': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW king_race AS SELECT * FROM read_parquet('data/king_race/**/*.parquet', hive_types = {'board': 'VARCHAR'});
CREATE OR REPLACE TEMP VIEW king_race_moves AS SELECT * FROM read_parquet('data/king_race_moves/**/*.parquet');
CREATE OR REPLACE TEMP VIEW king_race_steps AS SELECT * FROM read_parquet('data/king_race_steps/**/*.parquet');
CREATE OR REPLACE TEMP VIEW knight_against_rook AS SELECT * FROM read_parquet('data/knight_against_rook/**/*.parquet');
CREATE OR REPLACE TEMP VIEW kpk AS SELECT * FROM read_parquet('data/kpk/**/*.parquet', hive_types = {'pawn_file': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW kpk_card AS SELECT * FROM read_parquet('data/kpk_card/**/*.parquet');
CREATE OR REPLACE TEMP VIEW kpk_plain AS SELECT * FROM read_parquet('data/kpk_plain/**/*.parquet', hive_types = {'pawn_file': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW kpk_wins AS SELECT * FROM read_parquet('data/kpk_wins/**/*.parquet');
CREATE OR REPLACE TEMP VIEW lucena AS SELECT * FROM read_parquet('data/lucena/**/*.parquet');
CREATE OR REPLACE TEMP VIEW master_moves AS SELECT * FROM read_parquet('data/master_moves/**/*.parquet');
CREATE OR REPLACE TEMP VIEW outside_pawn AS SELECT * FROM read_parquet('data/outside_pawn/**/*.parquet');
CREATE OR REPLACE TEMP VIEW pawn_census AS SELECT * FROM read_parquet('data/pawn_census/**/*.parquet');
CREATE OR REPLACE TEMP VIEW pawn_found AS SELECT * FROM read_parquet('data/pawn_found/**/*.parquet');
CREATE OR REPLACE TEMP VIEW pawn_play AS SELECT * FROM read_parquet('data/pawn_play/**/*.parquet');
CREATE OR REPLACE TEMP VIEW pawn_starts AS SELECT * FROM read_parquet('data/pawn_starts/**/*.parquet');
CREATE OR REPLACE TEMP VIEW philidor AS SELECT * FROM read_parquet('data/philidor/**/*.parquet');
CREATE OR REPLACE TEMP VIEW philidor_wider AS SELECT * FROM read_parquet('data/philidor_wider/**/*.parquet');
CREATE OR REPLACE TEMP VIEW protected_pawn AS SELECT * FROM read_parquet('data/protected_pawn/**/*.parquet');
CREATE OR REPLACE TEMP VIEW queen_and_any_pawn AS SELECT * FROM read_parquet('data/queen_and_any_pawn/**/*.parquet');
CREATE OR REPLACE TEMP VIEW queen_and_pawn AS SELECT * FROM read_parquet('data/queen_and_pawn/**/*.parquet');
CREATE OR REPLACE TEMP VIEW queen_mate AS SELECT * FROM read_parquet('data/queen_mate/**/*.parquet');
CREATE OR REPLACE TEMP VIEW race_boards AS SELECT * FROM read_parquet('data/race_boards/**/*.parquet');
CREATE OR REPLACE TEMP VIEW race_published AS SELECT * FROM read_parquet('data/race_published/**/*.parquet');
CREATE OR REPLACE TEMP VIEW rook_mate AS SELECT * FROM read_parquet('data/rook_mate/**/*.parquet');
CREATE OR REPLACE TEMP VIEW rook_on_file AS SELECT * FROM read_parquet('data/rook_on_file/**/*.parquet');
CREATE OR REPLACE TEMP VIEW shared_king AS SELECT * FROM read_parquet('data/shared_king/**/*.parquet', hive_types = {'files': 'INTEGER', 'spare': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW shared_king_second_spare AS SELECT * FROM read_parquet('data/shared_king_second_spare/**/*.parquet', hive_types = {'files': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW shared_king_step AS SELECT * FROM read_parquet('data/shared_king_step/**/*.parquet', hive_types = {'files': 'INTEGER', 'spare': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW shared_king_unlimited AS SELECT * FROM read_parquet('data/shared_king_unlimited/**/*.parquet', hive_types = {'files': 'INTEGER'});
CREATE OR REPLACE TEMP VIEW short_side AS SELECT * FROM read_parquet('data/short_side/**/*.parquet');
CREATE OR REPLACE TEMP VIEW tempi AS SELECT * FROM read_parquet('data/tempi/**/*.parquet');
CREATE OR REPLACE TEMP VIEW tempi_escape AS SELECT * FROM read_parquet('data/tempi_escape/**/*.parquet');
CREATE OR REPLACE TEMP VIEW tempi_two_files AS SELECT * FROM read_parquet('data/tempi_two_files/**/*.parquet');
CREATE OR REPLACE TEMP VIEW troitsky AS SELECT * FROM read_parquet('data/troitsky/**/*.parquet');
CREATE OR REPLACE TEMP VIEW vancura AS SELECT * FROM read_parquet('data/vancura/**/*.parquet');
CREATE OR REPLACE TEMP VIEW zugzwangs AS SELECT * FROM read_parquet('data/zugzwangs/**/*.parquet');

-- Dividing by zero gives NULL. DuckDB 1 does that by itself, and does not take this line.
SET error_on_division_by_zero = false;
