#version 450
// Type here: the result follows as you type.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data {
    float values[];
};

float square(float value) {
    return value * value;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    values[i] = square(values[i]);
}
