// The kernels that give items their next distributions. A warp takes one item at a time.
//
// Each block writes one column of `sums`, which is (k + 1, blocks): its items' class totals, and then their
// part of the objective. Nothing is added atomically, so a fit gives the same bits every time.

constexpr float MAX_VELOCITY = 2;  // in bits

// A lane's part of `sums`.
struct Totals {
    double classes[CLASSES] = {}, objective = 0;

    __device__ void write(double *sums, int k) const {
        __shared__ double block[CLASSES * WARP + 1];
        for (int turn = 0; turn < BLOCK / WARP; turn++) {
            if (turn == threadIdx.x / WARP) {
                FOR_CLASSES(i, z, k) block[z] = classes[i] + (turn ? block[z] : 0);
                if (lane() == 0) block[k] = objective + (turn ? block[k] : 0);
            }
            __syncthreads();
        }
        for (int z = threadIdx.x; z <= k; z += BLOCK) sums[int64(z) * gridDim.x + blockIdx.x] = block[z];
    }
};

// Make logarithms of weights those of a distribution.
__device__ void normalise_logs(float *logs, int k) {
    float sum = 0;
    FOR_CLASSES(i, z, k) sum += exp2f(logs[i]);
    const float log_sum = log2f(sum_of_lanes(sum));
    FOR_CLASSES(i, z, k) logs[i] = fmaxf(logs[i] - log_sum, FLOOR);
}

// Store a distribution raised to beta. The class totals are those of what is stored, with its rounding.
__device__ void commit(const float *logs, float beta, double total, Stored *item, Totals &totals, int k) {
    FOR_CLASSES(i, z, k) {
        const float tempered = exp2f(beta * logs[i]);
        const Stored kept = stored(tempered);
        const float error = ROUNDED ? __fdividef(loaded(kept) - tempered, tempered * beta) : 0;
        item[z] = kept;
        totals.classes[i] += total * (exp2f(logs[i]) * (1 + error));
    }
}

// The M step, from `own` into `out`. With a velocity, the logarithms move on past the update by Nesterov's
// rule: v = (update - now) + momentum v, next = update + push v.
extern "C" __global__ void __launch_bounds__(BLOCK, CLASSES > 8 ? 1 : 8) maximise(
    const float *__restrict__ expected,
    const Stored *__restrict__ own, Stored *__restrict__ velocity, Stored *__restrict__ out,
    float beta, float floor, float momentum, float push,
    const double *item_totals, double *sums, int64 items, int k, int stride
) {
    Totals totals;
    for (int64 item = warp(); item < items; item += n_warps()) {
        const int64 at = item * stride;
        const float *row = expected + item * (stride + SPARE);
        const double total = item_totals[item];
        float logs[CLASSES], now[CLASSES], speed[CLASSES];
        FOR_CLASSES(i, z, k) logs[i] = row[z], now[i] = loaded(own[at + z]);
        FOR_CLASSES(i, z, k) speed[i] = velocity ? loaded(velocity[at + z]) : 0;
        const float objective = row[stride];
        if (total == 0) {
            FOR_CLASSES(i, z, k) out[at + z] = stored(now[i]);
            continue;
        }
        totals.objective += total * objective;
        FOR_CLASSES(i, z, k) logs[i] = fmaxf(__log2f(logs[i]), floor);
        if (velocity) {
            FOR_CLASSES(i, z, k) {
                const float change = logs[i] - __fdividef(__log2f(now[i]), beta);
                const float v = fminf(fmaxf(change + momentum * speed[i], -MAX_VELOCITY), MAX_VELOCITY);
                velocity[at + z] = stored(v);
                logs[i] = fmaxf(logs[i] + push * v, floor);
            }
            normalise_logs(logs, k);
        }
        commit(logs, beta, total, out + at, totals, k);
    }
    totals.write(sums, k);
}

// Turn weights raised to `old_beta` into distributions raised to `beta`.
extern "C" __global__ void temper(
    Stored *factor, float old_beta, float beta,
    const double *item_totals, double *sums, int64 items, int k, int stride
) {
    Totals totals;
    for (int64 item = warp(); item < items; item += n_warps()) {
        float logs[CLASSES];
        FOR_CLASSES(i, z, k) logs[i] = fmaxf(log2f(loaded(factor[item * stride + z])) / old_beta, 2 * FLOOR);
        normalise_logs(logs, k);
        commit(logs, beta, item_totals[item], factor + item * stride, totals, k);
    }
    totals.write(sums, k);
}
