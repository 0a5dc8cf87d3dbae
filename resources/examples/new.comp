#version 450
// Edit me. The result follows.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data {
    float a[];
};

float square(float value) {
    return value * value;
}

void main() {
    uint i =
        gl_GlobalInvocationID.x;
    a[i] = square(a[i]);
}
