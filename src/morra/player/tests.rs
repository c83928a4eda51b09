//! The player's seals and hands.

use super::Player;
use crate::morra::error::Error;
use crate::morra::testing::game;

#[test]
fn only_the_latest_seals_can_be_opened() {
    let (mut player, start) = (Player::default(), game("morra a1,a4 1 cw 0"));
    let seals: Vec<String> = (0..=1024)
        .map(|_| player.choose(&start).unwrap().token)
        .collect();
    let mut open = |seal: &str| {
        let mut game = start.clone();
        game.play_token(seal).unwrap();
        game.play_token("0").unwrap();
        player
            .choose(&game)
            .and_then(|choice| game.play_token(&choice.token))
    };
    assert_eq!(open(&seals[0]), Err(Error::ForeignSeal));
    assert!(open(&seals[1]).is_ok());
}

#[test]
fn hands_are_drawn_from_the_equilibrium_mix() {
    const DRAWS: u32 = 4000;
    let (mut player, game) = (Player::default(), game("morra b1,a4 1 cw 0"));
    player.set_seed(1);
    for seat in 0..2 {
        let mut counts = [0; 4];
        for _ in 0..DRAWS {
            player.choose_for(&game, seat).unwrap();
            counts[usize::from(player.reveal(None).unwrap().balls)] += 1;
        }
        for (count, odds) in counts
            .into_iter()
            .zip(player.strategy(&game, seat).unwrap())
        {
            assert!(
                (f64::from(count) / f64::from(DRAWS) - odds).abs() < 0.03,
                "{counts:?}"
            );
        }
    }
}
