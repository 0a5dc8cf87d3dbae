pub mod geometry;

pub const UNIT: &str = env!("SHAPES_UNIT");
