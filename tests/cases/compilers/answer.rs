// A program that exits with what `answer` returns, 41.
#[no_mangle]
#[inline(never)]
pub fn answer(x: i32) -> i32 {
    x + 40
}

fn main() {
    std::process::exit(answer(std::hint::black_box(1)));
}
