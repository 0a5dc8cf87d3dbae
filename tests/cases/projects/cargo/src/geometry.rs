include!(concat!(env!("OUT_DIR"), "/scale.rs"));

#[inline(never)]
pub fn dot(a: &[i32], b: &[i32]) -> i32 {
    a.iter().zip(b).fold(seed::seed!(), |sum: i32, (x, y)| sum.wrapping_add(x.wrapping_mul(*y))).wrapping_mul(SCALE)
}
