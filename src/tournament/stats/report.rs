//! The report on a match, as text or as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Serialize;

use super::sprt::{Hypothesis, SprtStatus};

/// Duplicates or forfeits get a warning once they are one game in this many.
const WARNING_SHARE: u64 = 20;

#[derive(Debug, Serialize)]
pub struct MatchReport {
    pub games: u64,
    /// Games that repeat an earlier game of the same engines in the same seats, move for move.
    pub duplicates: u64,
    /// Games that were scored as draws because they could not be played out.
    pub adjudications: u64,
    /// In the order of the command line.
    pub engines: Vec<EngineReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtStatus>,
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

impl MatchReport {
    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|status| status.accepted.is_some())
    }

    /// The reasons for which the figures may not mean what they seem to.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let adjudications = (self.adjudications > 0).then(|| {
            format!(
                "{} of {} games could not be played out, and count as draws by adjudication; \
                 the last comment of each says why",
                self.adjudications, self.games
            )
        });
        let warnings = [
            self.duplicates_warning(),
            self.forfeits_warning(),
            adjudications,
        ];
        warnings.into_iter().flatten()
    }

    pub fn duplicates_warning(&self) -> Option<String> {
        let (games, duplicates) = (self.games, self.duplicates);
        let figures = match self.sprt {
            Some(_) => "the SPRT and the interval",
            None => "the Elo and its interval",
        };
        (duplicates > 0 && duplicates * WARNING_SHARE >= games).then(|| {
            format!(
                "{duplicates} of {games} games are copies of others, move for move, and only {} are \
                 distinct, so {figures} cannot be trusted; vary the games with more --random-plies \
                 or --openings",
                games - duplicates
            )
        })
    }

    /// Even a few forfeits matter if they are as many as the first engine's lead.
    fn forfeits_warning(&self) -> Option<String> {
        let causes = self
            .engines
            .iter()
            .flat_map(|engine| engine.forfeits.values());
        let (forfeits, games): (u64, _) = (causes.sum(), self.games);
        let first = self.engines.first()?;
        let matter =
            forfeits * WARNING_SHARE >= games || forfeits >= first.wins.abs_diff(first.losses);
        let result = match self.sprt {
            Some(_) => "the result of the SPRT",
            None => "the result",
        };
        (forfeits > 0 && matter).then(|| {
            format!(
                "{forfeits} of {games} games ended in a forfeit, so {result} rests on forfeits \
                 and not only on play; the last comment of each game gives the cause"
            )
        })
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
            .map(|status| format!(", LLR {:.2}", status.llr))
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

impl Display for MatchReport {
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
        if let Some(SprtStatus {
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
