#version 460
// Tests that five kinds of image and sampler get five descriptor types.
layout(binding = 0) uniform sampler2D combined;
layout(binding = 1) uniform texture2D sampled;
layout(binding = 2, rgba8) uniform readonly image2D storage;
layout(binding = 3, input_attachment_index = 0) uniform subpassInput attachment;
layout(binding = 4) uniform sampler plain;
layout(location = 0) out vec4 colour;
void main() {
  colour = texture(combined, vec2(0)) + texture(sampler2D(sampled, plain), vec2(0)) + imageLoad(storage, ivec2(0)) + subpassLoad(attachment);
}
