// Edit me. The result follows.
kernel void scale(global float *a,
                  float factor) {
    size_t i = get_global_id(0);
    a[i] *= factor;
}
