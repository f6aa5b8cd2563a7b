#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/tree/pegasos.h"
#include "tests/support/matrices.h"

namespace whatsit {

// The equations of Lai et al. 2011 as they are printed, in doubles, on a list of edges. The edges
// come from the objects' labels; only the row of each node is read from the layout.
class PaperTree {
 public:
  struct Object {
    int category;
    std::vector<Viewpoint> viewpoints;
  };

  explicit PaperTree(const std::vector<Object>& objects)
      : layout_(LayOut(objects)), nodes_(layout_.row_count()) {
    for (int instance = 0; instance < std::ssize(objects); ++instance) {
      const int row = layout_.trunk().NodeOf(instance);
      const int category = layout_.trunk().Parent(row);
      nodes_[row].parent = category;
      std::vector<std::vector<int>>& paths = paths_.emplace_back();
      for (const Viewpoint& viewpoint : objects[instance].viewpoints) {
        std::vector<int> path = {category, row};
        if (viewpoint.angle_degrees)
          AddLeaf(instance, paths.size(), *viewpoint.angle_degrees, path);
        paths.push_back(path);
      }
    }
  }

  const TreeLayout& layout() const { return layout_; }

  // One sample's part of Eq. 6 + Eq. 7 + Eq. 8. Adds its subgradient to `gradient`, if given.
  double Loss(const Doubles& w, const Doubles& x, TreeLabel label,
              Doubles* gradient = nullptr) const {
    const std::vector<int>& path = paths_[label.instance][label.view];
    double loss = 0;
    for (const size_t depth : {1, 2, 4}) {
      double xi = 0;
      int truth = 0;
      int rival = 0;
      for (size_t level = 0; level < std::min(depth, path.size()); ++level) {
        const int t = path[level];
        for (int y = 0; y < std::ssize(nodes_); ++y) {
          if (y == t || nodes_[y].parent != nodes_[t].parent) continue;
          const double margin = level < 2 ? 1 : Delta(nodes_[t].radians, nodes_[y].radians);
          const double needed = margin - (w.row(t).dot(x.row(0)) - w.row(y).dot(x.row(0)));
          if (needed <= xi) continue;
          xi = needed;
          truth = t;
          rival = y;
        }
      }
      loss += xi;
      if (gradient == nullptr || xi == 0) continue;
      gradient->row(truth) -= x;
      gradient->row(rival) += x;
    }
    return loss;
  }

  // Eq. 9.
  double Objective(const Doubles& w, const TreeSamples& samples, double lambda) const {
    double loss = 0;
    for (int i = 0; i < samples.features.rows(); ++i) {
      loss += Loss(w, Widen(samples.features.row(i)), samples.labels[i]);
    }
    return lambda / 2 * w.squaredNorm() + loss / samples.features.rows();
  }

  // Eq. 10, downhill, and Eq. 11, with all samples as the batch.
  Doubles Step(Doubles w, const TreeSamples& samples, double lambda, int t) const {
    Doubles gradient = Doubles::Zero(w.rows(), w.cols());
    for (int i = 0; i < samples.features.rows(); ++i) {
      Loss(w, Widen(samples.features.row(i)), samples.labels[i], &gradient);
    }
    w -= (lambda * w + gradient / samples.features.rows()) / (lambda * t);
    return std::min(1.0, 1 / (std::sqrt(lambda) * w.norm())) * w;
  }

 private:
  static constexpr double kPi = std::numbers::pi;

  struct Node {
    int parent = -1;
    double radians = 0;
  };

  // Eq. 5.
  static double Delta(double a, double b) {
    return std::min(std::abs(a - b), 2 * kPi - std::abs(a - b)) / kPi;
  }

  static TreeLayout LayOut(const std::vector<Object>& objects) {
    std::vector<int> categories;
    std::vector<BranchLayout> branches;
    for (const Object& object : objects) {
      categories.push_back(object.category);
      branches.emplace_back(object.viewpoints);
    }
    return {categories, std::move(branches)};
  }

  void AddLeaf(int instance, int view, double degrees, std::vector<int>& path) {
    const Grouping& branch = layout_.branch(instance).nodes;
    const int first = layout_.FirstRowOfBranch(instance);
    const int pose = first + branch.NodeOf(view);
    const int slice = first + branch.Parent(branch.NodeOf(view));
    nodes_[slice] = {path.back(), std::lround(degrees / 45) % 8 * kPi / 4};
    nodes_[pose] = {slice, degrees * kPi / 180};
    path.insert(path.end(), {slice, pose});
  }

  TreeLayout layout_;
  std::vector<Node> nodes_;
  // By instance and view: the rows from the category down.
  std::vector<std::vector<std::vector<int>>> paths_;
};

}  // namespace whatsit
