#pragma once

#include <string>

#include "absl/random/random.h"
#include "server/store/packed_view.h"
#include "server/store/sql.h"

namespace whatsit::server {

// Applies the rules of ObjectStore::AddViews, within one write transaction.
class ViewWriter {
 public:
  explicit ViewWriter(SqlTransaction* sql) : sql_(sql) {}

  // A rejection is a result; a failure is the database's.
  absl::StatusOr<v1::ViewResult> Add(const PackedView& view);

  bool data_changed() const { return data_changed_; }
  bool names_changed() const { return names_changed_; }

 private:
  struct StoredObject;
  struct StoredView;

  absl::StatusOr<StoredObject> FindObject(const std::string& instance);
  absl::StatusOr<StoredView> FindView(const PackedView& view);
  // These return the id of what they wrote.
  absl::StatusOr<std::string> PutObject(const StoredObject& stored, const PackedView& view);
  absl::StatusOr<std::string> InsertView(const std::string& object_id, const PackedView& view);
  absl::StatusOr<std::string> UpdateView(const StoredView& stored, const PackedView& view);
  std::string NewUuid();

  SqlTransaction* sql_;
  absl::BitGen random_;
  bool data_changed_ = false;
  bool names_changed_ = false;
};

// The result for a view that is not stored.
v1::ViewResult Rejection(const std::string& reason);

}  // namespace whatsit::server
