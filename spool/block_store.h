#pragma once

#include <atomic>

#include "engine/base/fault_points.h"
#include "engine/config/config.h"
#include "engine/runtime/runtime.h"
#include "engine/schema/row_id.h"
#include "spool/block_cache.h"
#include "spool/database.h"

namespace tdsim::spool {

class BlockStore;

// What a directory knows of a block without reading it. Stored as it is.
struct BlockSummary {
  RowId first_row;
  RowId last_row;
  uint64_t rows;
  uint64_t bytes;  // in Teradata's row format
};
static_assert(sizeof(BlockSummary) == 48);

// A block of a table. Unless a committed directory lists it, it is deleted after its last holder lets go.
class TableBlock {
 public:
  TableBlock(BlockStore& store, const Key& key, const BlockSummary& summary, bool committed)
      : store_(store), key_(key), summary_(summary), committed_(committed) {}
  TableBlock(const TableBlock&) = delete;
  ~TableBlock();

  const BlockSummary& summary() const { return summary_; }
  BlockPtr Load() const;

  // The writes that put the block in the committed directory, or take it out.
  void Enter(Writes& writes) const;
  void Leave(Writes& writes) const;

  // Once those writes are applied.
  void set_committed(bool committed) { committed_ = committed; }

 private:
  BlockStore& store_;
  Key key_;
  BlockSummary summary_;
  bool committed_;
};

// A block of spool: in memory while `spool_memory` allows, and in RocksDB beyond that.
class SpoolBlock {
 public:
  // May suspend.
  SpoolBlock(BlockStore& store, const Batch& rows);
  SpoolBlock(const SpoolBlock&) = delete;
  ~SpoolBlock();

  BlockPtr Load() const;

 private:
  BlockStore& store_;
  BlockPtr resident_;
  Key key_;
};

// Keeps the blocks of all AMPs. Safe to use from any thread.
class BlockStore {
 public:
  // No two stores on one database may have the same `start_count`: it makes block ids unique.
  BlockStore(Database& database, Runtime& runtime, const Config& config, uint64_t start_count, FaultHook fault_hook);

  // `rows` are in order of their last column, the row id. May suspend.
  std::shared_ptr<TableBlock> WriteTableBlock(SubtableId subtable, const Batch& rows, uint64_t bytes);

  // Applies `writes` atomically, and durably if the profile says so. May suspend.
  void Commit(std::span<const Write> writes, FaultPoint purpose = FaultPoint::kCommit);

  // Notes a block for deletion. It does not suspend, so destructors may call it.
  void Discard(Family family, const Key& key);

  // Deletes the discarded blocks. If that fails, the next call tries again. May suspend.
  void CollectGarbage();

  // The spool blocks that exist, in memory or not.
  uint64_t spool_blocks() const { return spool_blocks_; }

  // In RocksDB, after the discarded ones have been deleted. It reads them all.
  uint64_t CountStored(Family family);

 private:
  friend class TableBlock;
  friend class SpoolBlock;

  Key NewKey(SubtableId subtable) { return {subtable, Key::Kind::kBlock, next_id_++}; }
  void Apply(std::span<const Write> writes, Durability durability, FaultPoint purpose);
  void FlushNewBlocks();
  BlockPtr Read(Family family, const Key& key) const;

  Database& database_;
  Runtime& runtime_;
  const Config& config_;
  FaultHook fault_hook_;
  BlockCache cache_;
  std::atomic<uint64_t> next_id_;
  std::atomic<uint64_t> new_block_bytes_ = 0;  // since the last commit that listed any
  std::atomic<uint64_t> unlogged_blocks_ = 0;  // ever
  std::atomic<uint64_t> flushed_blocks_ = 0;   // at least so many of those
  std::atomic<uint64_t> spool_blocks_ = 0;
  std::atomic<int64_t> resident_spool_bytes_ = 0;
  std::mutex garbage_mutex_;
  Writes garbage_;
};

}  // namespace tdsim::spool
