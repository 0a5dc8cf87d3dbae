#version 460
// Tests that a write through a buffer device address shows in the resource graph.
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Cells { float v[]; };
layout(push_constant) uniform Arguments { Cells cells; } arguments;
void main() { arguments.cells.v[gl_GlobalInvocationID.x] = 1; }
