#version 450
// Tests a module that, compiled with -gVS, is invalid between two passes of -O and valid at the end.
layout(location=0) in vec4 tone; layout(location=0) out vec4 paint;
vec4 dim(vec4 c) { return c * 0.5; }
void main() { paint = dim(tone); }
