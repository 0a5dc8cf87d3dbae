// Bounds checks that rustc merges, and a loop that it vectorises at opt-level 3.
#![crate_type = "lib"]
#[no_mangle]
pub fn corner(px: &[u16], at: usize) -> u16 {
    let far = px[at + 2];
    far ^ px[at + 1] ^ px[at]
}
#[no_mangle]
pub fn safe(px: &[u16]) -> u16 {
    let mut s = 0;
    for i in 0..px.len() { s ^= px[i]; }
    s
}
