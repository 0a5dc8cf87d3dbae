// Tests null pointers and null events, which LLVM's back end alone writes in forms that OpenCL 1.2 rejects.
kernel void k(global int *out, global int *optional) {
  local int copy[2];
  event_t first = async_work_group_copy(copy, optional + 3, 1, 0);
  wait_group_events(1, &first);
  event_t second = async_work_group_copy(copy + 1, optional + 5, 1, 0);
  wait_group_events(1, &second);
  out[get_global_id(0)] = optional != NULL ? copy[0] + copy[1] : 1;
}
