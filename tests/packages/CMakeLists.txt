whatsit_pytest(packages SLOW .)
set_tests_properties(packages PROPERTIES TIMEOUT 3600)
add_dependencies(slow_tests whatsit_core)
