// Type here: the result follows as you type.
kernel void scale(global float *values,
                  float factor) {
    size_t i = get_global_id(0);
    values[i] *= factor;
}
