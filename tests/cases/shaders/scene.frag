#version 450
// Tests a pipeline, with scene.vert.
struct Light { vec3 direction; float power; };
layout(binding = 0) uniform Scene { mat4 view; Light lights[2]; vec4 fog; } scene;
layout(binding = 1) uniform sampler2D albedo;
layout(push_constant) uniform Draw { layout(offset = 64) float alpha; } draw;
layout(location = 0) in vec3 normal;
layout(location = 1) in mat2 frame;
layout(location = 0) out vec4 colour;
void main() {
    colour = texture(albedo, frame[1]) * dot(normal, scene.lights[1].direction) * draw.alpha;
}
