#version 450
// Tests that a texture and a sampler may share a binding.
layout(set = 0, binding = 0) uniform texture2D t;
layout(set = 0, binding = 0) uniform sampler s;
layout(location = 0) out vec4 o;
void main() { o = texture(sampler2D(t, s), vec2(0.5)); }
