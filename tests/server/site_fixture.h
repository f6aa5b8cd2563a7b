#pragma once

#include <gtest/gtest.h>

#include "tests/server/fake_engine.h"
#include "tests/server/site.h"
#include "tests/support/programs.h"
#include "tests/support/status_matchers.h"

namespace whatsit::server {

// A site on the fake engine, whose version 1 knows a mug, and version 2 also a bowl.
class SiteFixture : public testing::Test {
 protected:
  SiteFixture() {
    Restart();
    Teach(GreyView("mug", 10, "cup"));
    Teach(GreyView("bowl", 100, "dish"));
  }

  void Restart() {
    site.reset();
    site = Site::Open(folder.path(), engine).value();
  }

  // Returns the new version.
  int Teach(const v1::AddObjectsRequest& view) {
    EXPECT_OK(site->Add({view}));
    return site->Train().value().model_version();
  }

  // Changes the database behind the stores' backs.
  void Tamper(const std::string& statement) {
    EXPECT_OK(
        site->database->Write([&](SqlTransaction& sql) { return sql.Execute(statement, {}); }));
  }

  // The bowl's, which version 1 lacks.
  void DamageNewestChunk() { Tamper("UPDATE chunks SET bytes = 'x' WHERE number = 2"); }

  std::string State() { return site->Describe().value(); }

  TemporaryFolder folder;
  FakeEngine fake;
  Engine engine = fake.engine();
  std::unique_ptr<Site> site;
};

}  // namespace whatsit::server
