//! Subgroup operations against a model, with all lanes active and with some missing.

use comber::Level;
use comber::emulator::{Image, ImageShape};

use super::*;

const INVOCATIONS: u32 = 128;
const COLUMNS: usize = 18;

fn expected(index: u32, wave: u32, skipped: u32) -> Vec<u32> {
    let x = |index: u32| index * index % 37;
    let (lane, first) = (index % wave, index / wave * wave);
    let mut row = vec![
        x(first + (lane * 5 + 3) % wave),
        x(index ^ 9) + 100 * x(index ^ 2),
        x(index | 3) + 100 * x(first + 20),
        if lane + 7 < wave { x(index + 7) } else { 0 },
        index / wave + 100 * (INVOCATIONS / wave),
    ];
    let active = |lanes: std::ops::Range<u32>| lanes.filter(move |other| other % 5 != skipped);
    let cluster = |size: u32| active(index / size * size..(index / size + 1) * size);
    let odd = |end: u32| active(first..end).filter(|&other| x(other) % 2 == 1);
    let leader = cluster(wave).next().unwrap();
    if index % 5 != skipped {
        row.extend([
            cluster(wave).map(x).sum(),
            active(first..index + 1).map(x).sum(),
            active(first..index).map(|other| x(other) + 1).min().unwrap_or(u32::MAX),
            cluster(8).map(x).fold(0, |all, next| all ^ next),
            cluster(32).map(x).max().unwrap().wrapping_sub(50),
            cluster(wave).map(x).sum(),
            (odd(first + wave).count() + 100 * odd(index + 1).count()) as u32,
            odd(index).count() as u32 + 100 * (odd(first + wave).next_back().unwrap() - first),
            u32::from(index == leader) + 100 * x(leader),
            u32::from(skipped == 0) + 2 * u32::from(cluster(wave).any(|other| other == 70)),
            u32::from(wave == 32),
            wave - 1 - lane + 100 * (x(index) % 2),
            active(first..index + 1).any(|other| x(other) == 4).into(),
        ]);
    }
    row.resize(COLUMNS, 0);
    row
}

#[test]
fn shuffles_votes_ballots_reductions_and_scans() {
    for (chip, wave) in [("gfx1030", 32), ("gfx1030", 64), ("gfx1100", 64)] {
        let shader = compile(SUBGROUPS, |options| (options.chip, options.wave_size) = (Some(chip.into()), Some(wave)));
        for skipped in [0, 5] {
            let [results, _] = dispatch(&shader, 1, [buffer(&[0; COLUMNS * INVOCATIONS as usize]), value(&[skipped])]);
            for (index, row) in (0..).zip(words(&results).chunks(COLUMNS)) {
                assert_eq!(row, expected(index, wave, skipped), "{chip}, wave {wave}, skipping {skipped}: {index}");
            }
        }
    }
}

#[test]
fn lanes_that_leave_a_loop_in_different_turns_do_not_meet_on_the_way_out() {
    let keys = [1, 1, 1, 2, 2, 3, 1, 2];
    let peers = |key: u32| (0..8usize).filter(|&lane| keys[lane] == key).map(|lane| 1u32 << lane).sum::<u32>();
    let (masks, counts) = (keys.map(peers), keys.map(|key| peers(key).count_ones()));
    let (texels, sums) = (keys.map(|key| 10 + key % 2), keys.map(|key| key * peers(key).count_ones()));
    let image = |texel: u32| {
        let mut image = Image::new("r32ui", ImageShape::D2, [1; 3], 1).unwrap();
        image.set_texels(&texel.to_le_bytes()).unwrap();
        Argument::Image(image)
    };
    for level in [Level::O0, Level::O2] {
        let table = buffer(&[&keys[..], &[0; 40][..]].concat());
        let [table, ..] = dispatch(&compile(TURNS, |options| options.level = level), 1, [table, image(10), image(11)]);
        assert_eq!(words(&table), [keys, masks, counts, masks, texels, sums].concat(), "{level:?}");
    }
}
