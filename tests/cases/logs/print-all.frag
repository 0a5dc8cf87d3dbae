// A shader with a call, for the log of spirv-opt --print-all.
#version 450
layout(location=0) in vec4 tone; layout(location=0) out vec4 paint;
vec4 dim(vec4 c) { return c * 0.5; }
void main() { paint = dim(tone); }
