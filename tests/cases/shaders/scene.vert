#version 450
// Tests a pipeline, with scene.frag: the two agree, and each uses a part of the scene.
struct Light { vec3 direction; float power; };
layout(binding = 0) uniform Scene { mat4 view; Light lights[2]; vec4 fog; } scene;
layout(push_constant) uniform Draw { mat4 model; } draw;
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 normal;
layout(location = 1) out mat2 frame;
void main() {
    normal = position;
    frame = mat2(draw.model);
    gl_Position = scene.view * draw.model * vec4(position, 1);
}
