// Tests CUDA, and as HIP too: shared and constant memory, a helper, an atomic, and branches of both kinds.
struct Filter { float gain; float bias; };
__constant__ Filter filter;
__device__ unsigned blocksDone;

__device__ float weigh(const float *from, int i) { return from[i] * filter.gain; }

__global__ void reduce(const float *in, float *out, int n) {
    __shared__ float tile[256];
    const unsigned t = threadIdx.x;
    tile[t] = weigh(in, blockIdx.x * blockDim.x + t);
    for (int half = n; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            tile[t] += tile[t + half];
    }
    if (t == 0) {
        out[blockIdx.x] = sqrtf(tile[0]);
        atomicAdd(&blocksDone, 1U);
    }
}
