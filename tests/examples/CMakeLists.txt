# tests/packages builds this one as a project of its own.
whatsit_program(whatsit-example-robot
  SOURCES ${PROJECT_SOURCE_DIR}/examples/robot_cpp/robot.cc
  PRIVATE whatsit::client)
add_dependencies(quick_tests whatsit-example-robot)

whatsit_pytest(examples .)
