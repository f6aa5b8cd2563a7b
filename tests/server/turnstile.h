#pragma once

#include <condition_variable>
#include <mutex>

#include "server/training/engine.h"

namespace whatsit::server {

// Counts the recognitions of an engine's models, and holds them up on request. It outlives them.
class Turnstile {
 public:
  // For the models that it trains from nothing.
  void Attach(Engine& engine);

  void Close();
  void Open();

  // Recognitions that have begun, held or not.
  int count() const;
  void WaitForCount(int count) const;

  // Called by the models.
  void Pass();

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  bool open_ = true;
  int count_ = 0;
};

}  // namespace whatsit::server
