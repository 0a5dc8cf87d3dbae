// Neighbouring invocations load and store parts of one word.
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global ushort *out, global uchar *in) {
    size_t i = get_global_id(0);
    out[i] = in[i];
}
