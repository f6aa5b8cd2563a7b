add_subdirectory(sources)
add_subdirectory(issuer)
add_subdirectory(terminal)
add_subdirectory(video)

whatsit_program(whatsit
  SOURCES add.cc advice.cc answer_table.cc answers.cc ask.cc backup.cc connect.cc credentials.cc
          drawings.cc eval.cc evaluation.cc grammar.cc inputs.cc json_line.cc main.cc models.cc
          objects.cc parser.cc presenter.cc recognize.cc records.cc requests.cc shots.cc status.cc
          tally.cc train.cc uploader.cc watch.cc
  PRIVATE whatsit::client whatsit::codec whatsit::issuer whatsit::report whatsit::scene
          whatsit::sources whatsit::terminal whatsit::video_reader absl::cord absl::time
          CLI11::CLI11)
set_source_files_properties(main.cc PROPERTIES COMPILE_DEFINITIONS WHATSIT_VERSION="${PROJECT_VERSION}")

# whatsit looks for its helper in its own folder.
add_dependencies(whatsit whatsit-video)
