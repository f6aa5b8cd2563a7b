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
  struct Images;

  absl::StatusOr<StoredObject> FindObject(const std::string& instance);
  absl::StatusOr<StoredView> FindView(const PackedView& view);
  // These return the number of the object or image, or 0 if the view lacks that image.
  absl::StatusOr<int64_t> PutObject(const StoredObject& stored, const PackedView& view);
  absl::StatusOr<int64_t> PutImage(const Chunk& image);
  // These return the view's id.
  absl::StatusOr<std::string> InsertView(int64_t object, const Images& images,
                                         const PackedView& view);
  absl::StatusOr<std::string> UpdateView(int64_t object, const StoredView& stored,
                                         int64_t new_depth, const PackedView& view);
  std::string NewUuid();

  SqlTransaction* sql_;
  absl::BitGen random_;
  bool data_changed_ = false;
  bool names_changed_ = false;
};

// The result for a view that is not stored.
v1::ViewResult Rejection(const std::string& reason);

}  // namespace whatsit::server
