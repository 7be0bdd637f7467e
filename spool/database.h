#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "spool/keys.h"

namespace tdsim::spool {

// The column families. Everything in kMeta is also held in memory.
enum class Family : uint8_t { kMeta, kTableBlocks, kSpoolBlocks };

struct Write {
  Family family = Family::kMeta;
  Key key;
  std::optional<std::string> value;  // empty to delete the key
};
using Writes = std::vector<Write>;

enum class Durability : uint8_t {
  kNone,    // until its family is flushed
  kLogged,  // survives the process; and the machine, once a later write is synced
  kSynced,
};

// The system's one RocksDB. Safe to use from any thread; calls block. Failures throw error 99003.
class Database {
 public:
  // Without a path it lives in memory. Unless it `is_new`, it must exist and be whole.
  // Spool blocks left by an earlier process are dropped. Its buffers are sized in step with the block cache.
  Database(const std::optional<std::filesystem::path>& path, bool is_new, uint64_t cache_bytes);
  ~Database();

  // All or nothing.
  void Apply(std::span<const Write> writes, Durability durability);

  // Makes all earlier writes to the family survive the machine.
  void Flush(Family family);

  std::optional<std::string> Find(Family family, const Key& key) const;

  // The key must exist.
  std::string Get(Family family, const Key& key) const;

  // In key order.
  void ForEach(Family family, const std::function<void(const Key&, std::string_view value)>& visit) const;

 private:
  struct Rocks;
  std::unique_ptr<Rocks> rocks_;
};

}  // namespace tdsim::spool
