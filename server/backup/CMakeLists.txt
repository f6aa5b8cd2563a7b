whatsit_proto_library(backup_proto ROOT ${PROJECT_SOURCE_DIR} PROTOS server/backup/record.proto)

whatsit_library(backup
  SOURCES backup.cc backup_file.cc backups.cc checker.cc dump.cc replace.cc spool.cc
  PUBLIC whatsit::backup_proto whatsit::training
  PRIVATE whatsit::admission absl::cleanup)
