// Times CUB and Thrust on `argv[1]` items. Prints a line with the name and the seconds of each.
// nvcc builds this on the machine with the GPU.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

static void require(bool holds, const char* what) {
    if (!holds) {
        std::fprintf(stderr, "%s failed: %s\n", what, cudaGetErrorString(cudaGetLastError()));
        std::exit(1);
    }
}

// As compare.rs measures: the best of some batches of calls, each with one wait.
template <class Call> static void report(const char* name, Call call) {
    constexpr int BATCHES = 5, CALLS = 20;
    double best = 1e9;
    for (int batch = 0; batch <= BATCHES; batch++) {
        auto start = std::chrono::steady_clock::now();
        for (int k = 0; k < CALLS; k++) {
            call();
        }
        require(cudaDeviceSynchronize() == cudaSuccess, name);
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        best = std::min(best, taken.count() / CALLS);
    }
    std::printf("%s %.9f\n", name, best);
}

struct Saxpy {
    __device__ float operator()(float x, float y) const { return 0.5f * x + y; }
};

int main(int argc, char** argv) {
    int n = argc == 2 ? std::atoi(argv[1]) : 0;
    require(n > 0, "reading the number of items");
    thrust::device_vector<float> floats(n, 1), results(n);
    thrust::device_vector<unsigned> words(n, 1), totals(n);
    float *x = floats.data().get(), *y = results.data().get();
    unsigned *from = words.data().get(), *to = totals.data().get();

    size_t for_sum = 0, for_scan = 0;
    cub::DeviceReduce::Sum(nullptr, for_sum, x, y, n);
    cub::DeviceScan::InclusiveSum(nullptr, for_scan, from, to, n);
    thrust::device_vector<char> scratch(std::max(for_sum, for_scan));
    void* room = scratch.data().get();

    report("copy", [&] { cudaMemcpyAsync(y, x, sizeof(float) * n, cudaMemcpyDeviceToDevice); });
    require(results[n - 1] == 1, "checking the copy");
    report("saxpy", [&] { thrust::transform(thrust::cuda::par_nosync, x, x + n, y, y, Saxpy{}); });
    require(results[n - 1] > 1 && results[0] == results[n - 1], "checking saxpy");
    report("reduce", [&] { cub::DeviceReduce::Sum(room, for_sum, x, y, n); });
    require(std::abs(float(results[0]) / n - 1) < 1e-5, "checking the sum");
    report("scan", [&] { cub::DeviceScan::InclusiveSum(room, for_scan, from, to, n); });
    require(totals[n - 1] == unsigned(n), "checking the scan");
}
