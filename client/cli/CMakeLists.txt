add_subdirectory(sources)
add_subdirectory(issuer)
add_subdirectory(terminal)

whatsit_program(whatsit
  SOURCES add.cc advice.cc answers.cc ask.cc eval.cc inputs.cc json_line.cc main.cc models.cc
          objects.cc recognize.cc records.cc status.cc train.cc
  PRIVATE whatsit::client whatsit::codec whatsit::report whatsit::sources whatsit::terminal
          absl::cord absl::time CLI11::CLI11)
set_source_files_properties(main.cc PROPERTIES COMPILE_DEFINITIONS WHATSIT_VERSION="${PROJECT_VERSION}")
