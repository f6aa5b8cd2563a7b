#include "server/store/schema.h"

#include <array>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"

namespace whatsit::server {
namespace {

// Script N takes a database from version N to N + 1. Append new ones, and never edit a released
// one. They are split at every semicolon, so their comments must have none.
constexpr std::array kMigrations = {
    R"sql(
      CREATE TABLE objects (
        number INTEGER PRIMARY KEY,  -- The order of creation.
        id TEXT NOT NULL UNIQUE,
        instance TEXT NOT NULL UNIQUE,
        category TEXT NOT NULL,  -- Empty: the object stands alone.
        create_unix_seconds BIGINT NOT NULL);

      CREATE TABLE images (
        checksum TEXT PRIMARY KEY,
        bytes BYTEA NOT NULL  -- A whatsit.v1.Image, as it was sent.
      );

      CREATE TABLE views (
        number INTEGER PRIMARY KEY,  -- The order of creation.
        id TEXT NOT NULL UNIQUE,
        object_id TEXT NOT NULL REFERENCES objects (id),
        image TEXT NOT NULL REFERENCES images,
        depth TEXT REFERENCES images,
        mask TEXT REFERENCES images,
        region_key TEXT NOT NULL,  -- Equal for equal regions of one image.
        details BYTEA NOT NULL,  -- A whatsit.v1.View without id, names or pixels.
        UNIQUE (image, region_key));
      CREATE INDEX views_by_object ON views (object_id, number);
      CREATE INDEX views_by_depth ON views (depth);
      CREATE INDEX views_by_mask ON views (mask);

      CREATE TABLE models (
        version INTEGER PRIMARY KEY,
        data_revision BIGINT NOT NULL,
        record BYTEA NOT NULL  -- A whatsit.v1.Model.
      );

      CREATE TABLE chunks (checksum TEXT PRIMARY KEY, bytes BYTEA NOT NULL);

      CREATE TABLE model_chunks (
        version INTEGER NOT NULL REFERENCES models,
        ordinal INTEGER NOT NULL,
        checksum TEXT NOT NULL REFERENCES chunks,
        PRIMARY KEY (version, ordinal));

      CREATE TABLE state (  -- One row.
        data_revision BIGINT NOT NULL,  -- Grows with every change to objects or views.
        last_version INTEGER NOT NULL,
        active_version INTEGER REFERENCES models);
      INSERT INTO state VALUES (0, 0, NULL)
    )sql",
};

absl::StatusOr<int64_t> SchemaVersion(SqlTransaction& sql) {
  RETURN_IF_ERROR(
      sql.Execute("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)", {}));
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query("SELECT MAX(version) FROM migrations", {}));
  return rows[0][0].integer;
}

}  // namespace

absl::Status Migrate(SqlDatabase& database) {
  return database.Write([](SqlTransaction& sql) -> absl::Status {
    ASSIGN_OR_RETURN(int64_t version, SchemaVersion(sql));
    if (version > std::ssize(kMigrations)) {
      return absl::FailedPreconditionError(
          absl::StrFormat("its format is version %d, and this release reads up to version %d; "
                          "upgrade whatsit",
                          version, kMigrations.size()));
    }
    for (; version < std::ssize(kMigrations); ++version) {
      for (const absl::string_view statement : absl::StrSplit(kMigrations.at(version), ';')) {
        RETURN_IF_ERROR(sql.Execute(std::string(statement), {}));
      }
      RETURN_IF_ERROR(sql.Execute("INSERT INTO migrations VALUES ($1)", {version + 1}));
    }
    return absl::OkStatus();
  });
}

}  // namespace whatsit::server
