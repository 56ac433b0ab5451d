//! Chess endings as tables.
//!
//! | Module | Its job |
//! |---|---|
//! | `notation` | Reads and writes positions and the names of endings |
//! | `tablebase` | Runs the solver on the slice store, and tells of its work |
//! | `columns` | Says what each column is made from |
//! | `table`, `scan` | Turns slices into rows and columns |
//! | `pawns` | The tables of all kings around some pawns, by the prover |
//! | `situations` | Gives the same columns for positions that come one by one |
//! | `boards` | Lists the moves of many positions at once, as columns of bytes |
//! | `functions` | Adds chess's functions to the rule language |
//! | `probe` | Answers for one position, with its moves and their traps, from the tables |
//! | `judge` | Chooses among the tables, the prover and Syzygy's files for a lone position |
//! | `syzygy` | Reads Syzygy's files, and compares a table with them |
//! | `plain` | King and pawn under other rules, by a solver of its own |

mod boards;
mod columns;
mod functions;
mod judge;
mod notation;
mod pawns;
mod plain;
mod probe;
mod scan;
mod situations;
mod syzygy;
mod table;
mod tablebase;

pub use columns::man_named;
pub use endlab_solver::Material;
pub use functions::FUNCTIONS;
pub use judge::{Detail, Judge, JudgedMove, NoTask, Solution, Turn, USUAL_MAX_MEN, Worth};
pub use notation::extent::{Extent, MAX_PAWNS, is_pawn_ending};
pub use notation::fen::{
    Counter, FenError, Ignored, OPCODES, ParsedPosition, board_offset, diagram_of, fen_length,
    fen_of_row, opcodes, parse_fen, read_any_position, read_position, read_position_within,
    read_setup,
};
pub use notation::name::{MAX_MEN, NameError, parse_material};
pub use pawns::{EndingName, PAWNS, PROOF, PawnTable, SharedProver, Structure, StructureError};
pub use plain::{PLAIN_KPK, PlainError, PlainKpk};
pub use probe::{Choice, FIFTY_MOVES, Habit, Habits, Prober};
pub use scan::canonical::{MaterialCode, canonical_row, material_of, played_row};
pub use situations::{AnyEnding, PAWN_ROWS, PawnRows, Situation};
pub use syzygy::{Comparison, MAX_SYZYGY_MEN, SyzygyError, SyzygyFolder};
pub use table::{ChessTable, RowError, STARTER, ending_of};
pub use tablebase::{Means, ProofBudget, Tablebase, TablebaseError, outcome_of_verdict};
