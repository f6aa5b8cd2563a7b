#include "tests/bench/peers/sift_voting.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/parallel.h"

namespace whatsit::bench {
namespace {

constexpr int kNeighbours = 4;

}  // namespace

SiftVoting::SiftVoting(const std::vector<cv::Mat3b>& pictures, const std::vector<int>& labels,
                       const SearchEffort& effort)
    : effort_(effort) {
  std::vector<cv::Mat> described(pictures.size());
  ParallelFor(pictures.size(), [&](int i) { described[i] = Describe(pictures[i]); });
  for (size_t i = 0; i < pictures.size(); ++i) {
    descriptors_.push_back(described[i]);
    label_of_descriptor_.insert(label_of_descriptor_.end(), described[i].rows, labels[i]);
    label_count_ = std::max(label_count_, labels[i] + 1);
  }
  index_.build(descriptors_, cv::flann::KDTreeIndexParams(effort.trees));
}

// RootSIFT (Arandjelovic and Zisserman 2012), which matches better at no cost.
cv::Mat SiftVoting::Describe(const cv::Mat3b& rgb) const {
  cv::Mat grey;
  cv::cvtColor(rgb, grey, cv::COLOR_RGB2GRAY);
  std::vector<cv::KeyPoint> keypoints;
  cv::Mat descriptors;
  sift_->detectAndCompute(grey, cv::noArray(), keypoints, descriptors);
  for (int i = 0; i < descriptors.rows; ++i) {
    cv::Mat row = descriptors.row(i);
    cv::normalize(row, row, 1, 0, cv::NORM_L1);
    cv::sqrt(row, row);
  }
  return descriptors;
}

// A vote weighs by how much nearer its match is than the last neighbour (McCann and Lowe 2012).
// Lowe's ratio test would throw away the keypoints that several views of one object share.
int SiftVoting::Recognise(const cv::Mat3b& rgb) {
  const cv::Mat descriptors = Describe(rgb);
  if (descriptors.empty()) return 0;
  cv::Mat1i neighbours;
  cv::Mat1f distances;
  index_.knnSearch(descriptors, neighbours, distances, kNeighbours,
                   cv::flann::SearchParams(effort_.checks));
  std::vector<float> votes(label_count_);
  for (int i = 0; i < neighbours.rows; ++i) {
    for (int k = 0; k + 1 < kNeighbours; ++k) {
      votes[label_of_descriptor_[neighbours(i, k)]] +=
          1 - distances(i, k) / std::max(distances(i, kNeighbours - 1), 1e-9F);
    }
  }
  return static_cast<int>(std::ranges::max_element(votes) - votes.begin());
}

}  // namespace whatsit::bench
