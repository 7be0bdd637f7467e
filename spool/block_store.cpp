#include "spool/block_store.h"

#include "engine/base/error.h"
#include "spool/bytes.h"

namespace tdsim::spool {
namespace {

constexpr unsigned kBlockNumberBits = 40;

// Beyond this, flushing new blocks for their commit costs less than writing them twice.
constexpr uint64_t kMostLoggedBlockBytes = uint64_t{2} << 20U;

Key WithKind(const Key& key, Key::Kind kind) { return {key.subtable, kind, key.id}; }
bool ListsBlock(const Write& write) { return write.key.kind == Key::Kind::kDirectoryEntry && write.value; }
BlockId IdOf(const Key& block) { return static_cast<BlockId>(block.id); }

}  // namespace

TableBlock::~TableBlock() {
  store_.cache_.Erase(IdOf(key_));
  if (!committed_) store_.Discard(Family::kTableBlocks, key_);
}

BlockPtr TableBlock::Load() const {
  if (BlockPtr cached = store_.cache_.Find(IdOf(key_))) return cached;
  BlockPtr block = store_.Read(Family::kTableBlocks, key_);
  store_.cache_.Insert(IdOf(key_), block);
  return block;
}

void TableBlock::Enter(Writes& writes) const {
  Write& entry = writes.emplace_back();
  entry.key = WithKind(key_, Key::Kind::kDirectoryEntry);
  AppendBytes(entry.value.emplace(), summary_);
  writes.emplace_back().key = WithKind(key_, Key::Kind::kUnclaimedBlock);
}

void TableBlock::Leave(Writes& writes) const {
  writes.emplace_back().key = WithKind(key_, Key::Kind::kDirectoryEntry);
  writes.push_back({.key = WithKind(key_, Key::Kind::kUnclaimedBlock), .value = std::string()});
}

SpoolBlock::SpoolBlock(BlockStore& store, const Batch& rows) : store_(store), resident_(Block::Encode(rows)) {
  const int64_t size = std::ssize(resident_->bytes());
  if (store.resident_spool_bytes_.fetch_add(size) + size > store.config_.spool_memory) {
    store.resident_spool_bytes_ -= size;
    key_ = store.NewKey({});
    const Write write{Family::kSpoolBlocks, key_, std::exchange(resident_, nullptr)->bytes()};
    store.Apply({&write, 1}, Durability::kNone, FaultPoint::kSpoolBlockWrite);
  }
  ++store.spool_blocks_;
}

SpoolBlock::~SpoolBlock() {
  --store_.spool_blocks_;
  if (resident_ != nullptr) {
    store_.resident_spool_bytes_ -= std::ssize(resident_->bytes());
  } else {
    store_.Discard(Family::kSpoolBlocks, key_);
  }
}

BlockPtr SpoolBlock::Load() const {
  if (resident_ != nullptr) return resident_;
  return store_.Read(Family::kSpoolBlocks, key_);
}

BlockStore::BlockStore(Database& database, Runtime& runtime, const Config& config, uint64_t start_count,
                       FaultHook fault_hook)
    : database_(database),
      runtime_(runtime),
      config_(config),
      fault_hook_(std::move(fault_hook)),
      cache_(config.block_cache),
      next_id_(start_count << kBlockNumberBits) {}

std::shared_ptr<TableBlock> BlockStore::WriteTableBlock(SubtableId subtable, const Batch& rows, uint64_t bytes) {
  const Key key = NewKey(subtable);
  BlockPtr block = Block::Encode(rows);
  const std::array writes{Write{.key = WithKind(key, Key::Kind::kUnclaimedBlock), .value = std::string()},
                          Write{Family::kTableBlocks, key, block->bytes()}};
  new_block_bytes_ += block->bytes().size();
  if (new_block_bytes_ <= kMostLoggedBlockBytes) {
    Apply(writes, Durability::kLogged, FaultPoint::kTableBlockWrite);
  } else {
    if (fault_hook_) fault_hook_(FaultPoint::kTableBlockWrite);
    runtime_.RunBlocking([&] {
      database_.Apply(std::span(writes).first(1), Durability::kLogged);  // or a crash could leave a block unmarked
      database_.Apply(std::span(writes).last(1), Durability::kNone);
    });
    ++unlogged_blocks_;
  }
  cache_.Insert(IdOf(key), std::move(block));
  const auto ids = rows.columns.back().values<RowId>();
  return std::make_shared<TableBlock>(*this, key, BlockSummary{ids.front(), ids.back(), rows.rows, bytes}, false);
}

void BlockStore::Commit(std::span<const Write> writes, FaultPoint purpose) {
  if (std::ranges::any_of(writes, ListsBlock)) FlushNewBlocks();
  Apply(writes, config_.fsync ? Durability::kSynced : Durability::kLogged, purpose);
  if (fault_hook_ && !writes.empty()) fault_hook_(FaultPoint::kAfterCommit);
}

void BlockStore::FlushNewBlocks() {
  new_block_bytes_ = 0;
  const uint64_t unlogged = unlogged_blocks_;
  if (unlogged <= flushed_blocks_) return;
  runtime_.RunBlocking([&] { database_.Flush(Family::kTableBlocks); });
  flushed_blocks_ = unlogged;
}

void BlockStore::CollectGarbage() {
  Writes garbage;
  {
    const std::scoped_lock lock(garbage_mutex_);
    garbage.swap(garbage_);
  }
  try {
    Apply(garbage, Durability::kLogged, FaultPoint::kGarbageCollection);
  } catch (const RequestError&) {
    const std::scoped_lock lock(garbage_mutex_);
    std::ranges::move(garbage, std::back_inserter(garbage_));
  }
}

uint64_t BlockStore::CountStored(Family family) {
  CollectGarbage();
  uint64_t count = 0;
  database_.ForEach(family, [&](const Key&, std::string_view) { ++count; });
  return count;
}

void BlockStore::Apply(std::span<const Write> writes, Durability durability, FaultPoint purpose) {
  if (writes.empty()) return;
  if (fault_hook_) fault_hook_(purpose);
  runtime_.RunBlocking([&] { database_.Apply(writes, durability); });
}

BlockPtr BlockStore::Read(Family family, const Key& key) const {
  if (fault_hook_)
    fault_hook_(family == Family::kTableBlocks ? FaultPoint::kTableBlockRead : FaultPoint::kSpoolBlockRead);
  return std::make_shared<const Block>(database_.Get(family, key));
}

void BlockStore::Discard(Family family, const Key& key) {
  const std::scoped_lock lock(garbage_mutex_);
  garbage_.push_back({family, key});
  if (family == Family::kTableBlocks) garbage_.push_back({.key = WithKind(key, Key::Kind::kUnclaimedBlock)});
}

}  // namespace tdsim::spool
