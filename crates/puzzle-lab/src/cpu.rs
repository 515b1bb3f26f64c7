//! Processor features with portable fallbacks: `pext`, prefetching and huge pages.

/// A way to pick nibbles out of a word.
pub trait Gather: Copy {
    /// For the nibbles whose top bit is set in `members`: their positions as a set, and their low
    /// three bits from `word`, packed. There are at most eight.
    fn gather(self, word: u64, members: u64) -> (u16, u32);
}

/// Works anywhere.
#[derive(Clone, Copy)]
pub struct Portable;

impl Gather for Portable {
    #[inline(always)]
    fn gather(self, word: u64, mut members: u64) -> (u16, u32) {
        let (mut positions, mut packed) = (0, 0);
        while members != 0 {
            let position = members.ilog2() / 4;
            positions |= 1 << position;
            packed = packed << 3 | (word >> (4 * position) & 7) as u32;
            members ^= 8 << (4 * position);
        }
        (positions, packed)
    }
}

/// Proof that the processor has BMI2, and with it `pext`.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub struct Bmi2(());

#[cfg(target_arch = "x86_64")]
impl Bmi2 {
    /// `None` also where `pext` is slower than the portable way.
    pub fn detect() -> Option<Bmi2> {
        use std::arch::x86_64::__cpuid;
        use std::sync::LazyLock;
        // Asked once: in a virtual machine, `cpuid` takes microseconds.
        static IS_FAST: LazyLock<bool> = LazyLock::new(|| {
            let vendor = __cpuid(0);
            let vendor = [vendor.ebx, vendor.edx, vendor.ecx].map(u32::to_le_bytes);
            is_x86_feature_detected!("bmi2")
                && !Bmi2::is_microcoded(vendor.as_flattened(), __cpuid(1).eax)
        });
        IS_FAST.then_some(Bmi2(()))
    }

    /// Before Zen 3, family 25, AMD's `pext` is a loop over the mask's bits. Hygon's chips are Zen 1.
    fn is_microcoded(vendor: &[u8], signature: u32) -> bool {
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        matches!(vendor, b"AuthenticAMD" | b"HygonGenuine") && family < 25
    }

    /// Runs `work`, which is compiled with BMI2 as far as it is inlined.
    pub fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "bmi2")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: a `Bmi2` exists only where the feature was detected.
        unsafe { enabled(work) }
    }
}

#[cfg(target_arch = "x86_64")]
impl Gather for Bmi2 {
    #[inline(always)]
    fn gather(self, word: u64, members: u64) -> (u16, u32) {
        use std::arch::x86_64::_pext_u64;
        // SAFETY: a `Bmi2` exists only where the feature was detected.
        unsafe {
            let positions = _pext_u64(members, 0x8888_8888_8888_8888);
            let packed = _pext_u64(word, members - (members >> 3));
            (positions as u16, packed as u32)
        }
    }
}

/// Starts to fetch `items[index]` into the cache.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, valid for any address, and SSE is part of x86-64.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Asks for huge pages, without which most random look-ups would first miss the TLB.
pub fn prefer_huge_pages<T>(items: &[T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let range = items.as_ptr_range();
        let start = range.start.addr().next_multiple_of(HUGE_PAGE);
        if let Some(length) = range.end.addr().checked_sub(start) {
            let start = range.start.with_addr(start).cast_mut().cast();
            // SAFETY: the range starts inside `items`, and this advice changes no contents.
            unsafe { libc::madvise(start, length, libc::MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = items;
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::Bmi2;

    #[test]
    fn pext_is_avoided_on_amd_before_zen_3() {
        for (name, vendor, signature, is_slow) in [
            ("Excavator", b"AuthenticAMD", 0x0066_0f01, true),
            ("Zen 1", b"AuthenticAMD", 0x0080_0f11, true),
            ("Zen 2", b"AuthenticAMD", 0x0083_0f10, true),
            ("Dhyana", b"HygonGenuine", 0x0090_0f01, true),
            ("Zen 3", b"AuthenticAMD", 0x00a2_0f10, false),
            ("Zen 5", b"AuthenticAMD", 0x00b4_0f40, false),
            ("Skylake", b"GenuineIntel", 0x0005_0654, false),
        ] {
            assert_eq!(Bmi2::is_microcoded(vendor, signature), is_slow, "{name}");
        }
    }
}
