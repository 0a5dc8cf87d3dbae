// Four invocations share copies of six elements, with strides and an array of events.
kernel __attribute__((reqd_work_group_size(2, 2, 1))) void k(global int *out, global const int *in) {
    local int tile[6];
    event_t events[2];
    prefetch(in, 16);
    for (int part = 0; part < 2 * in[0]; ++part)
        events[part] = async_work_group_strided_copy(tile + 3 * part, in + 6 * part, 3, 2, 0);
    wait_group_events(2, events);
    for (size_t i = get_local_id(0) + 2 * get_local_id(1); i < 6; i += 4)
        tile[i] = 10 * tile[i] + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_strided_copy(out, tile, 6, 2, 0);
    wait_group_events(1, &done);
}
