whatsit_test(report SOURCES measures_test.cc presentation_test.cc PRIVATE whatsit::report)
