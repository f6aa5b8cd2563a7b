#include "tests/bench/peers/vector_search.h"

#include <faiss/IndexFlat.h>
#include <omp.h>

#include <algorithm>
#include <memory>

#include "tests/bench/peers/linear_models.h"

namespace whatsit::bench {

VectorSearch NearestByFaiss(const Matrix& taught) {
  const auto index = std::make_shared<faiss::IndexFlatIP>(taught.cols());
  const Matrix units = taught.rowwise().normalized();
  index->add(units.rows(), units.data());
  return [index](const Vector& query) {
    omp_set_num_threads(1);
    const Vector unit = query.normalized();
    int64_t view = 0;
    float cosine = 0;
    index->search(1, unit.data(), 1, &cosine, &view);
    return Hit{static_cast<int>(view), cosine};
  };
}

VectorSearch LinearProbe(const Matrix& taught, const std::vector<int>& labels, double cost) {
  // The last feature is the constant for a bias.
  const auto features = [mean = MeanRow(taught.rowwise().normalized())](const MatrixView& vectors) {
    Matrix rows = Matrix::Ones(vectors.rows(), mean.size() + 1);
    rows.leftCols(mean.size()) = vectors.rowwise().normalized().rowwise() - mean;
    return rows;
  };
  const Matrix weights =
      OneVersusAllWeights(features(taught), {labels.begin(), labels.end()}, cost);
  return [=](const Vector& query) {
    const Vector scores = features(query).row(0) * weights.transpose();
    int label = 0;
    const float score = scores.maxCoeff(&label);
    return Hit{static_cast<int>(std::ranges::find(labels, label) - labels.begin()), score};
  };
}

}  // namespace whatsit::bench
