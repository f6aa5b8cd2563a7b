#include "server/store/schema.h"

#include <array>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"

namespace whatsit::server {
namespace {

// Append new ones, and never edit a released one. They are split at every semicolon, so their
// comments must have none.
constexpr std::array kMigrations = {
    R"sql(
      -- Rows refer to each other by number, so that their indexes grow at the end.
      CREATE TABLE objects (
        number INTEGER PRIMARY KEY,  -- The order of creation.
        id TEXT NOT NULL UNIQUE,
        instance TEXT NOT NULL UNIQUE,
        category TEXT NOT NULL,  -- Empty: the object stands alone.
        create_unix_seconds BIGINT NOT NULL,
        view_count INTEGER NOT NULL,
        views_revision BIGINT NOT NULL  -- The data_revision at which its views last changed.
      );

      CREATE TABLE aliases (  -- The ids by which imported models know objects.
        id TEXT PRIMARY KEY,
        object INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE);
      CREATE INDEX aliases_by_object ON aliases (object);

      CREATE TABLE deleted_objects (id TEXT PRIMARY KEY);

      CREATE TABLE images (
        number INTEGER PRIMARY KEY,
        checksum TEXT NOT NULL UNIQUE,
        bytes BYTEA NOT NULL  -- A whatsit.v1.Image, as it was sent.
      );

      CREATE TABLE views (
        number INTEGER PRIMARY KEY,  -- The order of creation.
        id TEXT NOT NULL UNIQUE,
        object INTEGER NOT NULL REFERENCES objects,
        image INTEGER NOT NULL REFERENCES images,
        depth INTEGER REFERENCES images,
        mask INTEGER REFERENCES images,
        region_key TEXT NOT NULL,  -- Equal for equal regions of one image.
        details BYTEA NOT NULL,  -- A whatsit.v1.View without id, names or pixels.
        edition INTEGER NOT NULL,  -- Grows when anything but the viewpoint changes.
        UNIQUE (image, region_key));
      CREATE INDEX views_by_object ON views (object, number);
      CREATE INDEX views_by_depth ON views (depth) WHERE depth IS NOT NULL;
      CREATE INDEX views_by_mask ON views (mask) WHERE mask IS NOT NULL;

      CREATE TABLE chunks (
        number INTEGER PRIMARY KEY,
        checksum TEXT NOT NULL UNIQUE,
        bytes BYTEA NOT NULL);

      CREATE TABLE models (
        version INTEGER PRIMARY KEY,
        data_revision BIGINT NOT NULL,
        set_aside INTEGER NOT NULL,  -- 1 if it was imported, or trained not to be activated.
        record BYTEA NOT NULL,  -- A whatsit.v1.Model.
        chunks TEXT NOT NULL  -- Their numbers, in order, with commas between.
      );

      CREATE TABLE imported_objects (
        version INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
        object INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
        PRIMARY KEY (object, version));

      CREATE TABLE labels (label TEXT PRIMARY KEY, version INTEGER NOT NULL REFERENCES models);

      CREATE TABLE state (  -- One row.
        data_revision BIGINT NOT NULL,  -- Grows with every change that a training would learn.
        last_version INTEGER NOT NULL,
        active_version INTEGER REFERENCES models,
        pinned INTEGER NOT NULL);
      INSERT INTO state VALUES (0, 0, NULL, 0)
    )sql",
};

absl::StatusOr<int64_t> SchemaVersion(SqlTransaction& sql) {
  RETURN_IF_ERROR(
      sql.Execute("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)", {}));
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query("SELECT MAX(version) FROM migrations", {}));
  return rows[0][0].integer;
}

}  // namespace

std::span<const char* const> Migrations() { return kMigrations; }

absl::Status Migrate(SqlDatabase& database, std::span<const char* const> scripts) {
  return database.Write([&](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(int64_t version, SchemaVersion(sql));
    if (version > std::ssize(scripts)) {
      return absl::FailedPreconditionError(
          absl::StrFormat("its format is version %d, and this release reads up to version %d; "
                          "upgrade whatsit",
                          version, scripts.size()));
    }
    for (; version < std::ssize(scripts); ++version) {
      for (const absl::string_view statement : absl::StrSplit(scripts[version], ';')) {
        RETURN_IF_ERROR(sql.Execute(std::string(statement), {}));
      }
      RETURN_IF_ERROR(sql.Execute("INSERT INTO migrations VALUES ($1)", {version + 1}));
    }
    return absl::OkStatus();
  });
}

}  // namespace whatsit::server
