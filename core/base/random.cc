#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace whatsit {

Random Random::Fork(uint64_t stream) const {
  return Random(Random(state_ ^ Random(stream).Bits()).Bits());
}

uint64_t Random::Bits() {
  uint64_t z = state_ += 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

float Random::Uniform(float low, float high) {
  return low + (high - low) * static_cast<float>(Bits() >> 40) * 0x1p-24F;
}

float Random::Normal() {
  const float radius = std::sqrt(-2 * std::log(1 - Uniform(0, 1)));
  return radius * std::cos(Uniform(0, 2 * std::numbers::pi_v<float>));
}

int Random::Below(int count) { return static_cast<int>(((Bits() >> 32) * count) >> 32); }

std::vector<int> Random::Sample(int count, int population) {
  std::vector<int> numbers(population);
  std::iota(numbers.begin(), numbers.end(), 0);
  count = std::min(count, population);
  for (int i = 0; i < count; ++i) std::swap(numbers[i], numbers[i + Below(population - i)]);
  numbers.resize(count);
  return numbers;
}

}  // namespace whatsit
