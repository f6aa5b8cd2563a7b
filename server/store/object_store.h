#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/training_set.h"
#include "server/store/packed_view.h"
#include "server/store/page.h"
#include "server/store/sql.h"
#include "whatsit/v1/objects.pb.h"

namespace whatsit::server {

struct ObjectName {
  std::string instance;
  std::string category;  // Empty: the object stands alone.
};

// By object id.
using ObjectNames = std::unordered_map<std::string, ObjectName>;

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

// Every object and view at one moment, oldest first.
struct TrainingData {
  TrainingSet set;
  int64_t revision = 0;
};

// The taught objects and their views. Safe to share between threads.
class ObjectStore {
 public:
  using ViewLoader = std::function<absl::StatusOr<Sighting>(const std::string& view_id)>;

  // `database` has been migrated, and outlives the store.
  explicit ObjectStore(SqlDatabase* database) : database_(database) {}

  // Adds or updates the views, in one durable transaction. One is rejected, and changes nothing, if
  // its region of its image is taught as another instance, or its instance has another category.
  absl::StatusOr<AddedViews> AddViews(std::span<const PackedView> views);

  // A number that grows whenever an object or a view changes, and at no other time.
  absl::StatusOr<int64_t> Revision() const;

  absl::StatusOr<ObjectCounts> Count() const;
  absl::StatusOr<ObjectNames> Names() const;
  absl::StatusOr<Page<v1::Object>> ListObjects(const PageRange& range) const;

  // Without pixels. An empty `instance` stands for all; NotFound if another does not exist.
  absl::StatusOr<Page<v1::View>> ListViews(const std::string& instance,
                                           const PageRange& range) const;

  // With pixels. NotFound if there is no such view.
  absl::StatusOr<v1::View> GetView(const std::string& id) const;

  // Reads no pixels: each view's `load` calls `loader`, which must outlive the result.
  absl::StatusOr<TrainingData> ReadTrainingData(const ViewLoader* loader) const;

 private:
  SqlDatabase* database_;
};

}  // namespace whatsit::server
