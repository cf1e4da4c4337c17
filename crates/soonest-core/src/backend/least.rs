//! The lesser of two wide numbers, without a branch.
//!
//! In a tournament either is as likely to win, so a branch is mispredicted half of the time. For numbers
//! of more than one word, LLVM forgets `select_unpredictable` on x86-64, and turns the selection back
//! into a branch. That makes a tournament over twice as slow, so there it is written out.

/// The lesser of two numbers, whose words are in order from the least significant.
#[inline(always)]
#[allow(unsafe_code)]
pub fn least<const WORDS: usize>(mut a: [u64; WORDS], b: [u64; WORDS]) -> [u64; WORDS] {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: these instructions are in every x86-64, and change only their outputs and the flags.
    unsafe {
        match (&mut a[..], &b[..]) {
            ([a0, a1], &[b0, b1]) => {
                core::arch::asm!(
                    "cmp {b0}, {a0}",
                    "mov {borrow}, {b1}",
                    "sbb {borrow}, {a1}",
                    "cmovb {a0}, {b0}",
                    "cmovb {a1}, {b1}",
                    a0 = inout(reg) *a0, a1 = inout(reg) *a1,
                    b0 = in(reg) b0, b1 = in(reg) b1,
                    borrow = out(reg) _,
                    options(pure, nomem, nostack),
                );
                return a;
            }
            ([a0, a1, a2], &[b0, b1, b2]) => {
                core::arch::asm!(
                    "cmp {b0}, {a0}",
                    "mov {borrow}, {b1}",
                    "sbb {borrow}, {a1}",
                    "mov {borrow}, {b2}",
                    "sbb {borrow}, {a2}",
                    "cmovb {a0}, {b0}",
                    "cmovb {a1}, {b1}",
                    "cmovb {a2}, {b2}",
                    a0 = inout(reg) *a0, a1 = inout(reg) *a1, a2 = inout(reg) *a2,
                    b0 = in(reg) b0, b1 = in(reg) b1, b2 = in(reg) b2,
                    borrow = out(reg) _,
                    options(pure, nomem, nostack),
                );
                return a;
            }
            _ => {}
        }
    }
    let is_less = a.iter().zip(&b).fold(false, |borrow, (a, b)| (b < a) | (b == a) & borrow);
    a.iter_mut().zip(b).for_each(|(a, b)| *a = core::hint::select_unpredictable(is_less, b, *a));
    a
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_comparing_from_the_top<const WORDS: usize>() {
        let words = [0, 1, 1 << 63, u64::MAX];
        let number = |index: usize| core::array::from_fn(|at| words[index >> (2 * at) & 3]);
        for (a, b) in
            (0..1 << (4 * WORDS)).map(|pair| (pair >> (2 * WORDS), pair % (1 << (2 * WORDS))))
        {
            assert_eq!(least::<WORDS>(number(a), number(b)), number(a.min(b)));
        }
    }

    #[test]
    fn the_most_significant_word_that_differs_decides() {
        agrees_with_comparing_from_the_top::<2>();
        agrees_with_comparing_from_the_top::<3>();
        agrees_with_comparing_from_the_top::<4>();
    }
}
