add_library(whatsit_test_support INTERFACE)
add_library(whatsit::test_support ALIAS whatsit_test_support)
target_link_libraries(whatsit_test_support INTERFACE whatsit::base GTest::gmock)
