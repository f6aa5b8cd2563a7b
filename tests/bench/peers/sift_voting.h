#pragma once

#include <opencv2/features2d.hpp>
#include <opencv2/flann.hpp>
#include <vector>

namespace whatsit::bench {

// How hard FLANN searches. The defaults are OpenCV's.
struct SearchEffort {
  int trees = 4;
  int checks = 32;
};

// The classic way to recognise instances (Lowe 2004): each SIFT keypoint finds its nearest taught
// ones in FLANN's randomised k-d trees, and votes for their object.
class SiftVoting {
 public:
  // `labels` numbers each picture's object from 0.
  SiftVoting(const std::vector<cv::Mat3b>& pictures, const std::vector<int>& labels,
             const SearchEffort& effort);

  int Recognise(const cv::Mat3b& rgb);

 private:
  cv::Mat Describe(const cv::Mat3b& rgb) const;

  SearchEffort effort_;
  cv::Ptr<cv::SIFT> sift_ = cv::SIFT::create();
  cv::Mat descriptors_;
  std::vector<int> label_of_descriptor_;
  int label_count_ = 0;
  cv::flann::Index index_;
};

}  // namespace whatsit::bench
