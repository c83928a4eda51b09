//! The numbers that shape the search.

pub struct Tuning {
    /// Half the width of the first window round the last iteration's score.
    pub aspiration: i32,
    /// A node this shallow is cut off if its evaluation beats beta by the margin for each ply.
    pub futility_depth: i32,
    pub futility_margin: i32,
    /// Late moves lose `ln(depth) * ln(move number)` plies, times this.
    pub reduction: f32,
    /// How many plies of captures may follow the nominal depth.
    pub capture_plies: i32,
    /// With less depth left, a search is quicker than a look into the tables.
    pub look_up_depth: i32,
    /// With this much depth left, threads share out the moves of a node.
    pub sharing_depth: i32,
}

pub const TUNING: Tuning = Tuning {
    aspiration: 16,
    futility_depth: 6,
    futility_margin: 40,
    reduction: 0.5,
    capture_plies: 2,
    look_up_depth: 3,
    sharing_depth: 4,
};
