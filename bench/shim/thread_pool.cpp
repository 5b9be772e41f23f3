// In C++ because its threads and atomics exist on every platform, and C11's do not.
#include "shim/thread_pool.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace {

using Task = void (*)(void *data, uint32_t index);

// An idle worker stays awake this long, as in an engine, so that the stages of one frame do not each wait for a
// wake-up.
constexpr std::chrono::milliseconds spin_before_sleep{50};

// Linux can leave a worker on the core of the thread that wakes it, where the two take turns. Engines pin their
// workers.
void keep_off_this_core([[maybe_unused]] std::thread &worker) {
#ifdef __linux__
    cpu_set_t cores;
    const int core = sched_getcpu();
    if (core < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2) return;
    CPU_CLR(static_cast<size_t>(core), &cores);
    pthread_setaffinity_np(worker.native_handle(), sizeof cores, &cores);
#endif
}

class Pool {
  public:
    ~Pool() {
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            stopping_ = true;
        }
        wake_.notify_all();
        for (std::thread &thread : threads_)
            thread.join();
    }

    void add_worker() {
        threads_.emplace_back([this] {
            while (wait_for_tasks())
                run_tasks();
        });
        keep_off_this_core(threads_.back());
    }

    void parallel_for(uint32_t count, Task task, void *data) {
        task_ = task;
        data_ = data;
        count_ = unfinished_ = count;
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            unclaimed_ = count;
        }
        wake_.notify_all();
        run_tasks();
        while (unfinished_ != 0)
            std::this_thread::yield();
    }

  private:
    // The job is read only after a claim, which keeps parallel_for from returning and replacing it.
    void run_tasks() {
        for (uint32_t left = unclaimed_; left != 0;) {
            if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
            task_(data_, count_ - left);
            unfinished_--;
            left = unclaimed_;
        }
    }

    bool wait_for_tasks() {
        const auto deadline = std::chrono::steady_clock::now() + spin_before_sleep;
        while (std::chrono::steady_clock::now() < deadline) {
            if (unclaimed_ != 0) return true;
            std::this_thread::yield();
        }
        std::unique_lock<std::mutex> lock(mutex_);
        wake_.wait(lock, [this] { return stopping_ || unclaimed_ != 0; });
        return !stopping_;
    }

    Task task_ = nullptr;
    void *data_ = nullptr;
    uint32_t count_ = 0;
    std::atomic<uint32_t> unclaimed_{0}, unfinished_{0};
    bool stopping_ = false;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<std::thread> threads_;
};

} // namespace

bool thread_pool_start(carom_options *options, uint32_t workers) {
    auto pool = std::make_unique<Pool>();
    try {
        for (uint32_t worker = 1; worker < workers; worker++)
            pool->add_worker();
    } catch (const std::system_error &) {
        return false;
    }
    options->scheduler = pool.release();
    options->workers = workers;
    options->parallel_for = [](void *scheduler, uint32_t count, Task task, void *data) {
        static_cast<Pool *>(scheduler)->parallel_for(count, task, data);
    };
    return true;
}

void thread_pool_stop(carom_options *options) {
    delete static_cast<Pool *>(options->scheduler);
    options->scheduler = nullptr;
}
