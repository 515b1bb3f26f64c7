use itertools::Itertools;
fn main() {
    let v = [3, 1, 4, 1, 5, 9, 2, 6];
    println!("{}", v.iter().sorted().dedup().join(" "));
    println!(
        "{:?}",
        v.iter().tuple_windows().map(|(a, b)| b - a).collect_vec()
    );
    println!(
        "{} {}",
        v.iter().combinations(3).count(),
        (0..4).permutations(4).count()
    );
}
