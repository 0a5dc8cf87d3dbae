#version 460
// Tests a bindless heap: two arrays of textures share a binding, and materials are reached by their address.
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference : require
struct Material { uint albedo; uint sky; vec4 tint; };
layout(buffer_reference) readonly buffer Materials { Material all[]; };
layout(buffer_reference) buffer Feedback { uint hits[]; };
layout(set = 0, binding = 0) uniform texture2D textures[];
layout(set = 0, binding = 0) uniform textureCube cubes[];
layout(set = 0, binding = 1) uniform sampler samplers[4];
layout(push_constant) uniform Draw { Materials materials; Feedback feedback; uint frame; } draw;
layout(location = 0) flat in uint index;
layout(location = 1) in vec3 uv;
layout(location = 0) out vec4 colour;
vec4 look(uint id) { return texture(sampler2D(textures[nonuniformEXT(id)], samplers[0]), uv.xy); }
void main() {
    colour = look(draw.materials.all[index].albedo) + texture(samplerCube(cubes[draw.materials.all[index].sky], samplers[1]), uv);
    atomicAdd(draw.feedback.hits[index], 1);
}
