// The pull of all bodies on each. Blocks share tiles of them. A body is x, y, z and its mass.
// The root and the division are correctly rounded, as skel's must be.
extern "C" __global__ void pull(unsigned count, const float4* __restrict__ bodies,
                                float4* __restrict__ pulls) {
    constexpr unsigned TILE = 256;
    __shared__ float4 tile[TILE];
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 own = bodies[i < count ? i : 0], sum = {};
    for (unsigned first = 0; first < count; first += TILE) {
        // Bodies beyond the last have no mass.
        for (unsigned k = threadIdx.x; k < TILE; k += blockDim.x) {
            tile[k] = first + k < count ? bodies[first + k] : float4{};
        }
        __syncthreads();
#pragma unroll 8
        for (unsigned k = 0; k < TILE; k++) {
            float4 other = tile[k];
            float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
            float square = fma(x, x, fma(y, y, fma(z, z, 0.01f)));
            float gain = other.w / (square * sqrt(square));
            sum = {fma(gain, x, sum.x), fma(gain, y, sum.y), fma(gain, z, sum.z), 0};
        }
        __syncthreads();
    }
    if (i < count) {
        pulls[i] = sum;
    }
}
