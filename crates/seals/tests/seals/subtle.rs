//! Small maps whose shortest answers need one clause of the proof each. Random maps seldom do.

use itertools::Itertools;
use judge_rules::seals::{Map, Search};
use seals::Outcome;

use crate::{read, replay};

fn assert_shortest(moves: usize, rows: &str) {
    let rows = rows.split(' ').collect_vec();
    let width = rows.iter().map(|row| row.len()).max().unwrap();
    let lines = rows.iter().map(|row| format!("{row:.<width$}")).join("\n");
    let text = format!("{width},{}\n{lines}", rows.len());
    let map = Map::parse(&text).unwrap();
    match map.search(1_000_000) {
        Search::Shortest(answer) => assert_eq!(answer.len(), moves),
        _ => panic!("the oracle has no answer to\n{map}"),
    }
    match seals::solve(&read(&text)) {
        Outcome::Shortest(answer) => assert_eq!(replay(&map, &answer), moves),
        other => panic!("{other:?}\n{map}"),
    }
}

#[test]
fn a_seal_drowns_before_its_only_way_is_closed() {
    assert_shortest(3, "##gf. b*e## ##aD# ##d## .#.##");
}

#[test]
fn a_boxed_in_seal_slides_away_without_debt() {
    assert_shortest(4, "...D. cb#*d ...#. ...#. ...#. ...a.");
}

#[test]
fn a_seal_drowns_only_to_free_a_boxed_in_one() {
    assert_shortest(4, "..d#a ...*. ...b. ..fec ...D.");
}

#[test]
fn two_seals_drown_for_one_slide() {
    assert_shortest(3, "Dc###f*e# ######### b##a####d");
}

#[test]
fn a_boxed_in_seal_drowns_after_a_later_one() {
    assert_shortest(5, ".e.. Ddc. .b.. .*.. f##a");
}

#[test]
fn a_slide_wakes_those_along_its_lane() {
    assert_shortest(3, "##.#.d ###### b*###e a####D");
}

#[test]
fn a_slide_wakes_those_in_the_lane_that_it_enters() {
    assert_shortest(2, "###c### ####### bd##ea# ###*### ###D###");
}

#[test]
fn a_slide_wakes_those_that_land_on_its_path() {
    assert_shortest(3, "#####e# #####db ####### ####### #a##*#D #####c#");
}

#[test]
fn a_slide_wakes_its_blocker() {
    assert_shortest(4, "d#b##D #e*### #c#### ##a###");
}

#[test]
fn a_slide_wakes_those_in_the_lane_that_it_leaves() {
    assert_shortest(2, "c##e### ###*### a##b#d# ###D###");
}

#[test]
fn the_chain_makes_a_detour() {
    assert_shortest(
        5,
        "....b... ...Dc... ...##... ...##... ...##... ...*#... a####... ....#... ...e##d.",
    );
}

#[test]
fn the_chain_makes_two_detours() {
    assert_shortest(
        6,
        "......b... ......c... ......#... Da##*##... ......#... ....f###ed",
    );
}

#[test]
fn the_chain_loops_back_to_a_seal_on_the_transmitter() {
    assert_shortest(4, "d#b#*D #e#### #c#### ##a###");
}

#[test]
fn another_seal_takes_daddys_place_beside_the_transmitter() {
    assert_shortest(4, "#aD# ##*# #### #### #bd# #### #ec#");
}

#[test]
fn daddy_lays_a_link() {
    assert_shortest(5, "a D # # #......b #*###### ########c d");
}

#[test]
fn daddys_feeds_count_from_his_link() {
    assert_shortest(
        6,
        "....#.. .##.##. #a.##.# ##..##. e#####D .##.##. #####.. .#.#.b. .#*###. .#####c #d....#",
    );
}

#[test]
fn a_debtor_is_the_anchor() {
    assert_shortest(3, "d###### e##*#c# ####### D.##.#. .###### #.##### b######");
}

#[test]
fn a_debtor_stands_behind_a_link() {
    assert_shortest(3, "########e db####### ##*#####c ##D#####a");
}

#[test]
fn a_debtor_is_fed_to_a_link() {
    assert_shortest(
        5,
        "...a###d ......#. ......c. ......#. b#*####D ......#. ......e.",
    );
}

#[test]
fn daddy_moves_off_the_chains_lines() {
    assert_shortest(3, "#####e# #####*b ####### ####### ####adD");
}

#[test]
fn a_drowning_cut_for_lack_of_moves_is_no_refutation() {
    assert_shortest(6, ".d.. .#.. .##c D*#b ..a.");
}

#[test]
fn a_slide_cut_for_lack_of_moves_is_no_refutation() {
    assert_shortest(5, "c####e. Da*##.. ...d##b");
}

#[test]
fn a_long_iteration_goes_on_after_its_first_answer() {
    assert_shortest(
        11,
        "#######e c######b #####*## ######## ######## ######## ####D##d ######## #######a",
    );
}

/// The lone cell of ice keeps the sea to the left of the seals from being trimmed.
#[test]
fn a_feed_lands_beyond_column_64() {
    let rows = "#f## #c#h #a#b #### #*## #### D#d# g#e#".split(' ');
    let rows = rows.map(|row| format!("{row:.>67}")).join(" ");
    assert_shortest(4, &format!("# {rows}"));
}
