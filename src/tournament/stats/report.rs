//! The report on a match, as text or as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Serialize;

use super::sprt::{Evidence, Hypothesis};

#[derive(Debug, Serialize)]
pub struct Report {
    pub games: u64,
    /// In the order of the command line.
    pub engines: Vec<EngineReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Evidence>,
}

#[derive(Debug, Serialize)]
pub struct EngineReport {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub score: f64,
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    pub pentanomial: [u64; 5],
    pub forfeits: BTreeMap<&'static str, u64>,
}

impl Report {
    pub fn is_decided(&self) -> bool {
        self.sprt
            .is_some_and(|evidence| evidence.accepted.is_some())
    }

    /// The first engine's standing, in a line.
    pub fn headline(&self) -> String {
        let Some(first) = self.engines.first() else {
            return String::new();
        };
        let EngineReport {
            name,
            wins,
            draws,
            losses,
            ..
        } = first;
        let llr = self
            .sprt
            .map(|evidence| format!(", LLR {:.2}", evidence.llr))
            .unwrap_or_default();
        format!(
            "{name} +{wins} ={draws} -{losses} ({:.1}%){llr}",
            100.0 * first.score
        )
    }

    fn table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ranked: Vec<_> = self.engines.iter().collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        let longest = ranked
            .iter()
            .map(|engine| engine.name.chars().count())
            .max();
        let width = longest.unwrap_or(0).clamp("Name".len(), 60);
        writeln!(
            f,
            "Rank  {:width$}   Games    Wins   Draws  Losses   Score     Elo  95% interval",
            "Name"
        )?;
        for (rank, engine) in (1..).zip(ranked) {
            let EngineReport {
                name,
                games,
                wins,
                draws,
                losses,
                ..
            } = engine;
            let [elo, low, high] = [engine.elo, engine.elo_low, engine.elo_high].map(signed);
            let interval = if low == high {
                low
            } else {
                format!("{low} to {high}")
            };
            write!(
                f,
                "{rank:4}  {name:width$} {games:7} {wins:7} {draws:7} {losses:7}"
            )?;
            writeln!(f, " {:6.1}% {elo:>7}  {interval}", 100.0 * engine.score)?;
        }
        Ok(())
    }
}

fn signed(elo: Option<f64>) -> String {
    elo.map_or("?".to_owned(), |elo| {
        format!("{elo:+.1}").replace("-0.0", "+0.0")
    })
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table(f)?;
        writeln!(f, "\nGames: {}", self.games)?;
        if let [first, _] = &self.engines[..]
            && first.pentanomial != [0; 5]
        {
            writeln!(f, "Ptnml(0-2) of {}: {:?}", first.name, first.pentanomial)?;
        }
        for engine in self
            .engines
            .iter()
            .filter(|engine| !engine.forfeits.is_empty())
        {
            let causes: Vec<_> = engine
                .forfeits
                .iter()
                .map(|(cause, count)| format!("{cause} {count}"))
                .collect();
            writeln!(f, "Forfeits by {}: {}", engine.name, causes.join(", "))?;
        }
        if let Some(Evidence {
            test,
            llr,
            lower,
            upper,
            accepted,
        }) = self.sprt
        {
            let verdict = match accepted {
                Some(Hypothesis::H0) => "H0 accepted",
                Some(Hypothesis::H1) => "H1 accepted",
                None => "undecided",
            };
            writeln!(
                f,
                "SPRT [{}, {}]: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}",
                test.elo0, test.elo1
            )?;
        }
        Ok(())
    }
}
