#pragma once

#include <cstdint>
#include <vector>

namespace whatsit {

// Seeded random numbers (SplitMix64) that, unlike <random>'s distributions, are the same with every
// standard library. Cheap to copy; not to be shared between threads: give each task a Fork.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  // An independent generator that depends only on this one's state and on `stream`.
  Random Fork(uint64_t stream) const;

  uint64_t Bits();
  float Uniform(float low, float high);  // From low to high.
  float Normal();                        // Mean 0, deviation 1.
  int Below(int count);                  // In [0, count).
  bool Chance(float probability) { return Uniform(0, 1) < probability; }

  // min(count, population) distinct numbers below `population`, in random order.
  std::vector<int> Sample(int count, int population);

 private:
  uint64_t state_;
};

}  // namespace whatsit
