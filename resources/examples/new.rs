// Type here: the result follows as you type.
// Without the attribute, rustc leaves a small
// function for its callers to compile.
#[inline(never)]
pub fn sum(values: &[i32; 3]) -> i32 {
    values.iter().map(|v| v * v).sum()
}
