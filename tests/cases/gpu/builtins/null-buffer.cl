// A bound buffer is never null, but a pointer that may stand for one can be.
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(global float *out, global float *optional) {
    out[0] = optional != NULL ? optional[0] : 1;
    global float *chosen = optional[0] > 100 ? optional : NULL;
    out[1] = chosen == NULL ? 1 : *chosen;
}
