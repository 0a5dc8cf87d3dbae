fn main() {
    let out = std::env::var("OUT_DIR").unwrap();
    std::fs::write(out + "/scale.rs", "const SCALE: i32 = 1009;").unwrap();
    println!("cargo:rustc-env=SHAPES_UNIT=metre");
}
