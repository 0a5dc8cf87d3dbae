#version 460
// Tests a ray-tracing pipeline, with trace.rgen. Its vertices are reached from the shader record.
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_buffer_reference : require
struct Vertex { vec3 position; vec3 normal; };
layout(buffer_reference) readonly buffer Vertices { Vertex all[]; };
layout(shaderRecordEXT) buffer Record { Vertices vertices; } record;
layout(binding = 2) uniform Camera { mat4 inverse; vec4 sun; } camera;
layout(location = 0) rayPayloadInEXT vec3 colour;
void main() { colour = vec3(dot(record.vertices.all[3 * gl_PrimitiveID].normal, camera.sun.xyz)); }
