#pragma once

#include <numeric>
#include <vector>

namespace whatsit {

// The numbers below a count, in sets that can be joined.
class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  // The member that stands for a set.
  int Root(int member) {
    while (parents_[member] != member) {
      parents_[member] = parents_[parents_[member]];
      member = parents_[member];
    }
    return member;
  }

  // The root of `host` stays one.
  void Join(int guest, int host) {
    const int root = Root(host);
    parents_[Root(guest)] = root;
  }

  // For each member the number of its set, counting from 0.
  std::vector<int> Numbers() {
    std::vector<int> by_root(parents_.size(), -1);
    std::vector<int> numbers(parents_.size());
    int count = 0;
    for (int member = 0; member < std::ssize(numbers); ++member) {
      int& number = by_root[Root(member)];
      if (number < 0) number = count++;
      numbers[member] = number;
    }
    return numbers;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace whatsit
