use petgraph::unionfind::UnionFind;

fn main() {
    let mut sets = UnionFind::<usize>::new(5);
    sets.union(1, 2);
    println!("{}", sets.equiv(1, 2));
}
