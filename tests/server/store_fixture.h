#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/store/model_store.h"
#include "server/store/object_store.h"
#include "server/store/schema.h"
#include "server/store/sqlite.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit::server {

// Both stores, on a new database.
class StoreFixture : public testing::Test {
 protected:
  StoreFixture() { Reopen(); }

  void Reopen() {
    database.reset();
    database = OpenSqlite(folder.path()).value();
    EXPECT_OK(Migrate(*database));
    objects.emplace(database.get());
    models.emplace(database.get());
  }

  v1::ViewResult Add(const v1::AddObjectsRequest& view, const cv::Rect& bounds = {0, 0, 32, 16}) {
    return objects->AddViews({{PackedView::Of(view, bounds)}}).value().results.at(0);
  }

  // Changes the database behind the stores' backs.
  void Tamper(const std::string& statement) {
    EXPECT_OK(database->Write([&](SqlTransaction& sql) { return sql.Execute(statement, {}); }));
  }

  int64_t RowCount(const std::string& table) {
    return database->Query("SELECT COUNT(*) FROM " + table, {}).value()[0][0].integer;
  }

  TemporaryFolder folder;
  std::unique_ptr<SqlDatabase> database;
  std::optional<ObjectStore> objects;
  std::optional<ModelStore> models;
};

}  // namespace whatsit::server
