#[path = "../../src/replacements/fxhash.rs"]
mod replacement;

#[test]
fn the_replacement_hashes_as_fxhash_does() {
    fn assert_same(value: impl std::hash::Hash) {
        use std::hash::{BuildHasher, BuildHasherDefault as Builder};
        assert_eq!(replacement::hash(&value), fxhash::hash(&value));
        assert_eq!(replacement::hash32(&value), fxhash::hash32(&value));
        assert_eq!(replacement::hash64(&value), fxhash::hash64(&value));
        let narrow = Builder::<replacement::FxHasher32>::new().hash_one(&value);
        assert_eq!(narrow, u64::from(fxhash::hash32(&value)));
        assert_eq!(
            Builder::<replacement::FxHasher64>::new().hash_one(&value),
            fxhash::hash64(&value)
        );
    }
    let (mut word, mut bytes) = (1_u64, Vec::new());
    for _ in 0..100 {
        word = word.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        bytes.push((word >> 56) as u8);
        assert_same((word as u8, word as u16, word as u32, word, word as usize));
        assert_same((
            word as i8,
            word as i16,
            word as i32,
            word as i64,
            word as isize,
        ));
        assert_same((u128::from(word) << 37, &bytes, word.to_string()));
    }
    let ours: replacement::FxHashMap<_, _> = bytes.iter().zip(0..).collect();
    let theirs: fxhash::FxHashMap<_, _> = bytes.iter().zip(0..).collect();
    assert!(ours.iter().eq(&theirs));
    assert!(
        replacement::FxHashSet::from_iter(&bytes)
            .iter()
            .eq(&fxhash::FxHashSet::from_iter(&bytes))
    );
}
