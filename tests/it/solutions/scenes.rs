//! Solutions and games as plain data, and the moves that a pointer means.

use gridspec::tooling::{Command, Game, Playback, Position, Setup};
use gridspec::{Options, Spec};

use crate::support::{example_spec, examples};

#[test]
fn a_frame_is_the_same_from_wherever_it_is_reached() {
    let (options, mut dice, mut frames) = (Options::new().moves(true), fastrand::Rng::with_seed(1), 0);
    for example in examples() {
        let spec = Spec::compile(&example.text).unwrap();
        let solution = spec.solve(&example.cases[0].0, &options).unwrap();
        let Some(mut playback) = Playback::new(&spec, &solution.cases()[0], &options).unwrap() else { continue };
        let (last, track, mut terrain) = (playback.moves().min(300), playback.track().to_vec(), None);
        let mut look = |moves: usize| {
            let mut frame = playback.frame(moves, &options).unwrap();
            terrain = frame.scene.terrain.take().or(terrain.take());
            if let Some(here) = track.get(moves) {
                assert_eq!(frame.scene.actors.last().unwrap().cells.first(), here.as_ref(), "{}", example.name);
            }
            format!("{frame:?} {terrain:?}")
        };
        let in_order: Vec<String> = (0..=last).map(&mut look).collect();
        for moves in std::iter::repeat_with(|| dice.usize(0..=last)).take(8) {
            assert_eq!(look(moves), in_order[moves], "{}", example.name);
            frames += 1;
        }
    }
    assert!(frames > 200, "{frames}");
}

#[test]
fn a_long_route_is_entered_between_its_checkpoints() {
    let rules = "puzzle \"T\"\ninput { grid 1 by 5000 filled '.' }\nstate { here = top_left }
        move on { go right; cost 2 }\nanswer min cost until here == top_right";
    let (spec, options) = (Spec::compile(rules).unwrap(), Options::new().moves(true));
    let mut playback = Playback::new(&spec, &spec.solve("", &options).unwrap().cases()[0], &options).unwrap().unwrap();
    for moves in [4999, 1234, 1235, 3] {
        let frame = playback.frame(moves, &options).unwrap();
        assert_eq!((&frame.scene.actors[0].cells[..], frame.score), (&[moves][..], format!("cost {}", 2 * moves)));
    }
}

fn after(name: &str, input: &str, drags: &[(usize, usize)]) -> Position {
    let spec = example_spec(name);
    let setup = Setup::new(&spec, input, 0, &Options::new()).unwrap().unwrap();
    let mut game = Game::new(&setup, &Options::new()).unwrap();
    drags.iter().for_each(|(from, to)| game.obey(Command::Drag(*from, *to)));
    Position::of(&game, None)
}

#[test]
fn a_tap_goes_to_a_cell_or_toward_it() {
    let walk = |drags: &[(usize, usize)]| after("snaky-walk", "2 4\nS...\n#.G.\n", drags);
    let solved = walk(&[(1, 1), (5, 5), (7, 7)]);
    assert!(solved.is_solved && solved.score == "3 moves, cost 3, best 3", "{solved:?}");
    let refused = walk(&[(1, 1), (2, 2)]);
    assert!(
        refused.is_refused && refused.moves == 1 && refused.message.contains("`last` is horizontal"),
        "{refused:?}"
    );
    // A swipe anywhere is an arrow.
    assert_eq!(walk(&[(6, 7)]).scene.actors[0].cells, [1]);
}

#[test]
fn a_drag_slides_a_block_as_far_as_it_goes() {
    let slide =
        |drags: &[(usize, usize)]| after("rush-hour", "BB....\n......\nAA....\n......\n......\n......\n", drags);
    assert!(slide(&[(13, 17)]).is_solved && slide(&[(12, 17)]).is_solved);
    assert!(!slide(&[(13, 15)]).is_solved && slide(&[(13, 15), (15, 17)]).is_solved);
    assert!(slide(&[(13, 12)]).message.contains("slide('A', left, 1) is illegal"));
    let tapped = slide(&[(0, 0)]);
    assert!(tapped.moves == 0 && tapped.message.starts_with("That could be slide('B', right, 1) or"), "{tapped:?}");
}
