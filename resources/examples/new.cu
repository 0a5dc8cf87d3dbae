// Type here. No SDK is needed.
__constant__ float weights[2];

__global__ void blur(const float *in,
                     float *out, int n) {
    __shared__ float tile[256];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads();
    if (t > 0 && i < n)
        out[i] = tile[t] * weights[0] +
                 tile[t - 1] * weights[1];
}
