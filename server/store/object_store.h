#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/model/archive.h"
#include "core/model/training_set.h"
#include "server/store/packed_view.h"
#include "server/store/page.h"
#include "server/store/sql.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::server {

struct ObjectCounts {
  int objects = 0;
  int views = 0;
};

struct AddedViews {
  // One per view, in order.
  std::vector<v1::ViewResult> results;
  // Whether an object that stood alone has been given a category.
  bool names_changed = false;
};

// Every object that has views, at one moment, oldest first.
struct TrainingData {
  TrainingSet set;
  int64_t revision = 0;
  // Including those that `set` leaves out.
  int view_count = 0;
};

// The stored view that a model knows by `id`. A view whose depth, camera, up vector or box is
// replaced gets a new id in training sets, so that an id there always means the same pixels.
std::string StoredViewId(const std::string& id);

// DataLoss, with the next step.
absl::Status DamagedView(const v1::View& view, const std::string& cause);

// The taught objects and their views. Safe to share between threads.
class ObjectStore {
 public:
  using ViewLoader = std::function<absl::StatusOr<Sighting>(const std::string& view_id)>;

  // `database` has been migrated, and outlives the store.
  explicit ObjectStore(SqlDatabase* database) : database_(database) {}

  // Adds or updates the views, in one durable transaction. One is rejected, and changes nothing, if
  // its region of its image is taught as another instance, or its instance has another category.
  absl::StatusOr<AddedViews> AddViews(std::span<const PackedView> views);

  // Each is one durable transaction, and fails as the API's call of its name does. The request's
  // names have been checked.
  absl::StatusOr<v1::Object> UpdateObject(const v1::UpdateObjectRequest& request);
  absl::Status DeleteObject(const std::string& instance);
  absl::Status DeleteView(const std::string& id);

  // A number that grows with every change that a training would learn, and at no other time.
  absl::StatusOr<int64_t> Revision() const;

  absl::StatusOr<ObjectCounts> Count() const;
  // Also under the ids by which imported models know the objects.
  absl::StatusOr<ObjectNames> Names() const;
  // NotFound if there is no such object.
  absl::StatusOr<v1::Object> GetObject(const std::string& instance) const;
  absl::StatusOr<Page<v1::Object>> ListObjects(const PageRange& range) const;

  // Without pixels. An empty `instance` stands for all; NotFound if another does not exist.
  absl::StatusOr<Page<v1::View>> ListViews(const std::string& instance,
                                           const PageRange& range) const;

  // With pixels. NotFound if there is no such view; DataLoss if they have been damaged.
  absl::StatusOr<v1::View> GetView(const std::string& id) const;

  // Reads no pixels: each view's `load` calls `loader`, which must outlive the result. An
  // object whose views are as they were at `known_revision` is listed without them.
  absl::StatusOr<TrainingData> ReadTrainingData(const ViewLoader* loader,
                                                int64_t known_revision = 0) const;

 private:
  SqlDatabase* database_;
};

}  // namespace whatsit::server
