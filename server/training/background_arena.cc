#include "server/training/background_arena.h"

#include <sys/resource.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>
#include <unistd.h>

namespace whatsit::server {
namespace {

// Leaves a background thread a tenth of a core that recognition wants all of.
constexpr int kExtraNiceness = 10;

// Linux keeps a niceness per thread, and the process's id names its main thread.
void LowerThisThread() {
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + kExtraNiceness);
}

class LowerOnEntry final : public tbb::task_scheduler_observer {
 public:
  explicit LowerOnEntry(tbb::task_arena& arena) : task_scheduler_observer(arena) { observe(true); }
  ~LowerOnEntry() override { observe(false); }

  void on_scheduler_entry(bool /*is_worker*/) override { LowerThisThread(); }
};

}  // namespace

void RunInBackgroundArena(int threads, absl::FunctionRef<void()> body) {
  tbb::task_arena arena(threads);
  const LowerOnEntry observer(arena);
  arena.execute(body);
}

}  // namespace whatsit::server
