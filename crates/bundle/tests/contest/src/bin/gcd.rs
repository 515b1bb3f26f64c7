fn main() {
    println!("{}", num::integer::gcd(12u64, 18));
}
