whatsit_library(training
  SOURCES background_arena.cc engine.cc events.cc job.cc model_builder.cc settings.cc
          trainer.cc
  PUBLIC whatsit::registry Threads::Threads
  PRIVATE whatsit::admission whatsit::convert whatsit::features spdlog::spdlog TBB::tbb)
