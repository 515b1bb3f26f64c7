fn main() {
    let mut d = ac_library::Dsu::new(4);
    d.merge(0, 1);
    println!("{}", d.same(0, 1));
}
