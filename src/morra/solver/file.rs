//! The bytes of a stored solution. `spec/morra-solver.md` gives the format.

use std::io::{self, Write};

use sha2::{Digest, Sha256};

use super::audit;
use super::graph::{Graph, Scores};
use super::matrix::Mix;
use super::strategies::Strategies;
use crate::morra::rules::hex;

const MAGIC: &[u8; 8] = b"MORRASOL";
/// Rises when the layout, the numbering of states or the rules change.
const VERSION: u32 = 1;

/// Why a file is of no use.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("it is of version {0}, and this Moriarty reads only version {VERSION}")]
    LaterVersion(u32),
    #[error("it is not a solution of this game")]
    Header,
    #[error("it is not as long as this game's solution")]
    Length,
    #[error("its checksum is wrong")]
    Checksum,
    #[error("its numbers do not fit this game")]
    Numbers,
}

pub fn name(graph: &Graph) -> String {
    format!("morra-{}.solution", hex(&key(graph)[..8]))
}

/// The number of bytes, which the game alone decides.
pub fn length(graph: &Graph) -> usize {
    header(graph).len()
        + size_of::<f64>()
        + graph.live_states() * size_of::<[Mix; 2]>()
        + graph.all_states() * size_of::<Scores>()
        + size_of::<u32>()
}

pub fn write(file: &mut dyn Write, graph: &Graph, strategies: &Strategies) -> io::Result<()> {
    let numbers = [
        &[strategies.gap],
        strategies.mixes.as_flattened().as_flattened(),
        strategies.values.as_flattened(),
    ];
    let mut bytes = Vec::with_capacity(length(graph));
    bytes.extend(header(graph));
    bytes.extend(numbers.into_iter().flatten().flat_map(|x| x.to_le_bytes()));
    file.write_all(&bytes)?;
    file.write_all(&crc32fast::hash(&bytes).to_le_bytes())
}

pub fn parse(bytes: &[u8], graph: &Graph) -> Result<Strategies, Flaw> {
    let mut strategies = Strategies {
        mixes: vec![[Mix::default(); 2]; graph.live_states()],
        values: vec![Scores::default(); graph.all_states()],
        gap: 0.0,
    };
    let mut stored = body(bytes, graph)?.as_chunks().0.iter();
    for numbers in [
        std::slice::from_mut(&mut strategies.gap),
        strategies.mixes.as_flattened_mut().as_flattened_mut(),
        strategies.values.as_flattened_mut(),
    ] {
        for (number, &bytes) in numbers.iter_mut().zip(&mut stored) {
            *number = f64::from_le_bytes(bytes);
        }
    }
    let fits = audit::passes(graph, &strategies);
    fits.then_some(strategies).ok_or(Flaw::Numbers)
}

/// What lies between a right header and a right checksum.
fn body<'a>(bytes: &'a [u8], graph: &Graph) -> Result<&'a [u8], Flaw> {
    if let Some(version) = version(bytes).filter(|&version| version > VERSION) {
        return Err(Flaw::LaterVersion(version));
    }
    let (checked, &checksum) = (bytes.split_last_chunk())
        .filter(|_| bytes.len() == length(graph))
        .ok_or(Flaw::Length)?;
    let body = checked.strip_prefix(&*header(graph)).ok_or(Flaw::Header)?;
    let is_intact = crc32fast::hash(checked) == u32::from_le_bytes(checksum);
    is_intact.then_some(body).ok_or(Flaw::Checksum)
}

fn version(bytes: &[u8]) -> Option<u32> {
    let &version = bytes.strip_prefix(MAGIC)?.first_chunk()?;
    Some(u32::from_le_bytes(version))
}

fn header(graph: &Graph) -> Vec<u8> {
    [MAGIC, &VERSION.to_le_bytes()[..], &key(graph)].concat()
}

/// The hash of a text such as `3 cw [4, 2] a1>b1 a3>centre`.
fn key(graph: &Graph) -> [u8; 32] {
    let board = &graph.board;
    let rings: Vec<String> = board.rings().iter().map(u8::to_string).collect();
    let spots = board.spots().map(|(from, to)| format!("{from}>{to}"));
    let (rings, spots) = (rings.join(", "), spots.collect::<Vec<_>>().join(" "));
    let game = format!("{} {} [{rings}] {spots}", graph.players, graph.direction);
    Sha256::digest(game).into()
}

#[cfg(test)]
mod tests {
    use super::{Flaw, Graph, name, parse, write};
    use crate::morra::rules::Direction;
    use crate::morra::testing::{board, stored_solution};

    fn fixture() -> (Vec<u8>, Graph) {
        let graph = Graph::new(&board("trap"), 3, Direction::Clockwise);
        (stored_solution(&name(&graph)), graph)
    }

    #[test]
    fn a_file_of_version_1_is_read_and_written_byte_for_byte() {
        let (bytes, graph) = fixture();
        let mut written = Vec::new();
        write(&mut written, &graph, &parse(&bytes, &graph).unwrap()).unwrap();
        assert!(written == bytes);
    }

    #[test]
    fn every_cut_and_every_changed_byte_is_noticed() {
        let (bytes, graph) = fixture();
        for at in 0..bytes.len() {
            assert_eq!(parse(&bytes[..at], &graph), Err(Flaw::Length));
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            let flaw = match at {
                9..12 => Flaw::LaterVersion(1 + (1 << (8 * (at - 8)))),
                0..44 => Flaw::Header,
                _ => Flaw::Checksum,
            };
            assert_eq!(parse(&changed, &graph), Err(flaw));
        }
        let longer = [&bytes[..], &[0]].concat();
        assert_eq!(parse(&longer, &graph), Err(Flaw::Length));
    }

    #[test]
    fn nonsense_under_a_right_checksum_is_refused() {
        let (bytes, graph) = fixture();
        let mut strategies = parse(&bytes, &graph).unwrap();
        strategies.values.reverse();
        let mut crafted = Vec::new();
        write(&mut crafted, &graph, &strategies).unwrap();
        assert_eq!(parse(&crafted, &graph), Err(Flaw::Numbers));
    }
}
