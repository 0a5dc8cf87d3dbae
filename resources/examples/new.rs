// Edit me. The result follows.
// rustc emits a small function
// only if it is never inlined.
#[inline(never)]
pub fn norm(a: &[i32; 3]) -> i32 {
    a.iter().map(|v| v * v).sum()
}
