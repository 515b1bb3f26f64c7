use ac_library::{
    convolution, suffix_array, FenwickTree, Max, MfGraph, ModInt, ModInt998244353 as Mint,
    SccGraph, Segtree,
};
fn main() {
    let a: Vec<Mint> = (1..5).map(Mint::new).collect();
    println!("{:?} {}", convolution(&a, &a), Mint::new(2).pow(100) / 3);
    let mut s = Segtree::<Max<i64>>::new(5);
    s.set(2, 7);
    println!("{}", s.prod(0..4));
    let mut f = FenwickTree::new(5, 0i64);
    f.add(1, 3i64);
    println!("{}", f.sum(..3));
    let mut g = MfGraph::<i64>::new(3);
    g.add_edge(0, 1, 2);
    g.add_edge(1, 2, 1);
    println!("{}", g.flow(0, 2));
    let mut c = SccGraph::new(2);
    c.add_edge(0, 1);
    println!("{:?} {:?}", c.scc(), suffix_array("banana"));
    ModInt::set_modulus(7);
    println!("{}", ModInt::new(10) * 3);
}
