#include "spool/database.h"

#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/memtablerep.h>
#include <rocksdb/write_batch.h>

#include "engine/base/error.h"

namespace tdsim::spool {
namespace {

constexpr uint64_t kMebibyte = uint64_t{1} << 20U;

void ThrowIfFailed(const rocksdb::Status& status) {
  if (!status.ok()) throw RequestError(ErrorCode::kStorageFailure, status.ToString());
}

// RocksDB's own file of messages aborts the process when the disk is full. Every failure also comes as a status.
class NoLog final : public rocksdb::Logger {
 public:
  NoLog() : Logger(rocksdb::NUM_INFO_LOG_LEVELS) {}
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*values*/) override {}
};

rocksdb::DBOptions DatabaseOptions(bool is_new) {
  rocksdb::DBOptions options;
  options.create_if_missing = is_new;
  options.create_missing_column_families = is_new;
  // The default stops quietly at any damage in the log, and so drops every commit after it.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.avoid_flush_during_shutdown = true;  // what bypassed the log is spool, or was flushed for its commit
  options.max_total_wal_size = 8 * kMebibyte;
  options.allow_concurrent_memtable_write = false;  // only skip lists can
  options.max_open_files = 512;
  options.info_log = std::make_shared<NoLog>();
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  return options;
}

// It is read only at start-up, so a commit appends to an array, which is sorted when it is flushed.
rocksdb::ColumnFamilyOptions MetaOptions() {
  rocksdb::ColumnFamilyOptions options;
  options.memtable_factory = std::make_shared<rocksdb::VectorRepFactory>();
  options.write_buffer_size = 8 * kMebibyte;
  return options;
}

// Blocks go to blob files, so that compaction moves their keys and leaves their bytes.
rocksdb::ColumnFamilyOptions BlockOptions(uint64_t cache_bytes) {
  rocksdb::ColumnFamilyOptions options;
  options.compression = rocksdb::kNoCompression;
  options.write_buffer_size = std::clamp(cache_bytes / 16, 2 * kMebibyte, 32 * kMebibyte);
  options.max_write_buffer_number = 4;
  options.level0_file_num_compaction_trigger = 12;
  options.enable_blob_files = true;
  options.min_blob_size = 4096;
  options.enable_blob_garbage_collection = true;
  return options;
}

}  // namespace

struct Database::Rocks {
  ~Rocks() {
    for (rocksdb::ColumnFamilyHandle* handle : families) db->DestroyColumnFamilyHandle(handle).PermitUncheckedError();
  }

  rocksdb::ColumnFamilyHandle* operator[](Family family) const { return families[Raw(family)]; }

  std::unique_ptr<rocksdb::Iterator> First(Family family) const {
    std::unique_ptr<rocksdb::Iterator> iterator(db->NewIterator({}, (*this)[family]));
    iterator->SeekToFirst();
    return iterator;
  }

  std::unique_ptr<rocksdb::Env> memory;
  std::unique_ptr<rocksdb::DB> db;
  std::vector<rocksdb::ColumnFamilyHandle*> families;
};

Database::Database(const std::optional<std::filesystem::path>& path, bool is_new, uint64_t cache_bytes)
    : rocks_(std::make_unique<Rocks>()) {
  rocksdb::DBOptions options = DatabaseOptions(is_new);
  if (!path) {
    rocks_->memory.reset(rocksdb::NewMemEnv(rocksdb::Env::Default()));
    options.env = rocks_->memory.get();
  }
  const std::vector<rocksdb::ColumnFamilyDescriptor> families{{rocksdb::kDefaultColumnFamilyName, MetaOptions()},
                                                              {"table_blocks", BlockOptions(cache_bytes)},
                                                              {"spool_blocks", BlockOptions(cache_bytes)}};
  rocksdb::DB* db = nullptr;
  ThrowIfFailed(rocksdb::DB::Open(options, path.value_or("/tdsim").string(), families, &rocks_->families, &db));
  rocks_->db.reset(db);

  if (rocks_->First(Family::kSpoolBlocks)->Valid()) {
    ThrowIfFailed(db->DeleteRange({}, (*rocks_)[Family::kSpoolBlocks], "", "\xFF"));
    ThrowIfFailed(db->CompactRange({}, (*rocks_)[Family::kSpoolBlocks], nullptr, nullptr));
  }
}

Database::~Database() = default;

void Database::Apply(std::span<const Write> writes, Durability durability) {
  rocksdb::WriteBatch batch;
  for (const auto& [family, key, value] : writes) {
    rocksdb::ColumnFamilyHandle* handle = (*rocks_)[family];
    ThrowIfFailed(value ? batch.Put(handle, key.Encode(), *value) : batch.Delete(handle, key.Encode()));
  }
  rocksdb::WriteOptions options;
  options.disableWAL = durability == Durability::kNone || rocks_->memory != nullptr;
  options.sync = durability == Durability::kSynced && !options.disableWAL;
  ThrowIfFailed(rocks_->db->Write(options, &batch));
}

void Database::Flush(Family family) {
  if (rocks_->memory != nullptr) return;
  rocksdb::FlushOptions options;
  options.allow_write_stall = true;  // or it would first wait for compaction
  ThrowIfFailed(rocks_->db->Flush(options, (*rocks_)[family]));
}

std::optional<std::string> Database::Find(Family family, const Key& key) const {
  std::string value;
  const rocksdb::Status status = rocks_->db->Get({}, (*rocks_)[family], key.Encode(), &value);
  if (status.IsNotFound()) return std::nullopt;
  ThrowIfFailed(status);
  return value;
}

std::string Database::Get(Family family, const Key& key) const {
  std::optional<std::string> value = Find(family, key);
  if (!value) throw RequestError(ErrorCode::kStorageFailure, "a block is missing");
  return *std::move(value);
}

void Database::ForEach(Family family, const std::function<void(const Key&, std::string_view)>& visit) const {
  const std::unique_ptr<rocksdb::Iterator> entry = rocks_->First(family);
  for (; entry->Valid(); entry->Next()) visit(Key::Decode(entry->key().ToStringView()), entry->value().ToStringView());
  ThrowIfFailed(entry->status());
}

}  // namespace tdsim::spool
