// Run function(sroa),map-resources,direct-resource-access,deadargelim and watch the Resources view.
//
// Every call of blur and pair passes `signal`, so both lose that parameter and fetch the buffer themselves.
// first is called with two different buffers and is refused; direct-resource-access<specialize> copies it.

float pair(global const float *data, int i) { return data[i] + data[i + 1]; }

float blur(global const float *data, int i) { return 0.25f * (pair(data, i) + pair(data, i + 1)); }

float first(global const float *data) { return data[0]; }

kernel void filter(global const float *signal, global const float *gain, global float *out) {
  int i = get_global_id(0);
  out[i] = first(gain) * (blur(signal, i) - first(signal));
}
