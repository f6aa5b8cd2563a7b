#include "server/training/background_arena.h"

#include <sys/resource.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include <list>
#include <thread>

namespace whatsit::server {
namespace {

// Leaves a background thread a tenth of a core that recognition wants all of.
constexpr int kExtraNiceness = 10;

// Linux keeps a niceness per thread, and the process's id names its main thread.
void LowerThisThread() {
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + kExtraNiceness);
}

// A thread that takes an arena's tasks for as long as this object lives: oneTBB puts a thread that
// waits to work, and this one waits for a task that is never run.
class Helper {
 public:
  explicit Helper(tbb::task_arena& arena)
      : thread_([this, &arena] {
          LowerThisThread();
          arena.execute([this] { group_.wait(); });
        }) {}

  ~Helper() { awaited_ = tbb::task_handle(); }

 private:
  tbb::task_group group_;
  tbb::task_handle awaited_ = group_.defer([] {});
  std::jthread thread_;
};

}  // namespace

void RunInBackgroundArena(int threads, absl::FunctionRef<void()> body) {
  // No slot is left for oneTBB's own workers, which uploads need at their full priority.
  tbb::task_arena arena(threads, /*reserved_for_masters=*/threads);
  arena.initialize();
  std::list<Helper> helpers;
  for (int i = 1; i < threads; ++i) helpers.emplace_back(arena);
  LowerThisThread();
  arena.execute(body);
}

}  // namespace whatsit::server
