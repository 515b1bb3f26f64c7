//! The processor features that the searches use: bit instructions, prefetch and huge pages.

/// Runs `work`. As far as it is inlined, it uses `popcnt`, BMI and AVX2 if the processor has them.
#[inline(always)]
pub fn with_bit_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "popcnt,bmi1,bmi2,avx2")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("avx2")
        {
            // SAFETY: every feature that it enables was just detected.
            return unsafe { enabled(work) };
        }
    }
    work()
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

/// An empty vector with room for `capacity` items, on [huge pages](prefer_huge_pages).
pub fn vec_on_huge_pages<T>(capacity: usize) -> Vec<T> {
    let mut items = Vec::with_capacity(capacity);
    prefer_huge_pages(items.spare_capacity_mut());
    items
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
