#pragma once

#include <string>
#include <vector>

#include "tests/bench/contest.h"
#include "tests/bench/peers/vector_cache.h"
#include "tests/bench/peers/vector_search.h"

namespace whatsit::bench {

// DINOv2 with an index or a linear probe, as a team would set it up for itself. It embeds the
// caller's box, or that of the mask.
//
// It is tuned with hindsight, which flatters it: of its settings (the class token alone or with the
// patches' mean; the probe's cost), each score is that of the best one on the very questions.
class Dinov2Peer {
 public:
  enum class Task { kInstance, kCategory };

  // `cache` outlives the peer. Its vectors are the class token, then the patches' mean.
  static absl::StatusOr<Dinov2Peer> Teach(VectorCache& cache, std::vector<Entry> taught, Task task);

  // The showings of FAISS and of the probe. They have named rates only if the questions hold both
  // taught objects and strangers, with the threshold that names `stranger_rate` of those.
  absl::StatusOr<std::vector<Showing>> Ask(const std::vector<Question>& questions,
                                           double stranger_rate) const;

 private:
  struct Setting {
    // How many of a vector's first numbers are used.
    int size = 0;
    VectorSearch search;
  };
  struct Family {
    std::string name;
    // Whether a hit's view tells the angle.
    bool has_angles = false;
    std::vector<Setting> settings;
  };

  Dinov2Peer(VectorCache& cache, std::vector<Entry> taught, std::vector<Family> families);

  Outcome ToOutcome(const Question& question, const Hit& hit, const Family& family) const;
  absl::StatusOr<Scores> Time(const Setting& setting, const std::vector<Question>& questions) const;

  VectorCache* cache_;
  std::vector<Entry> taught_;
  std::vector<Family> families_;
};

}  // namespace whatsit::bench
