#include "spool/store.h"

#include <map>

#include "engine/base/error.h"
#include "spool/bytes.h"

namespace tdsim::spool {
namespace {

constexpr Key kPlacementKey{.kind = Key::Kind::kPlacement};
constexpr Key kStartCountKey{.kind = Key::Kind::kStartCount};

}  // namespace

Store::Store(const Config& config, const std::optional<std::filesystem::path>& folder, Runtime& runtime,
             const FaultHook& fault_hook)
    : config_(config) {
  if (folder) folder_.emplace(*folder, config_);
  try {
    database_.emplace(folder_ ? std::optional(folder_->database_path()) : std::nullopt, !folder_ || folder_->is_new(),
                      config_.block_cache);
    if (folder_) folder_->FinishOpening();
    CheckPlacement();
    blocks_.emplace(*database_, runtime, config_, CountStart(), fault_hook);
    for (int amp = 0; amp < config_.amps; ++amp) amps_.emplace_back(static_cast<AmpId>(amp), *blocks_, config_);
    Recover();
  } catch (const RequestError& error) {
    throw UsageError(
        fmt::format("The data folder '{}' cannot be opened. {}", folder.value_or("").string(), error.what()));
  }
}

// The folder's description is text without a checksum, so the database keeps a copy.
void Store::CheckPlacement() {
  const Write wanted{.key = kPlacementKey,
                     .value = fmt::format("amps = {} and row_hash_bits = {}", config_.amps, config_.row_hash_bits)};
  const std::optional<std::string> stored = database_->Find(Family::kMeta, kPlacementKey);
  if (!stored) return database_->Apply({&wanted, 1}, Durability::kLogged);
  if (stored != wanted.value)
    throw RequestError(ErrorCode::kStorageFailure, "tdsim.toml has changed, and must say " + *stored);
}

uint64_t Store::CountStart() {
  const std::optional<std::string> earlier = database_->Find(Family::kMeta, kStartCountKey);
  const uint64_t count = earlier ? LoadAt<uint64_t>(earlier->data()) + 1 : 0;
  Write write{.key = kStartCountKey, .value = std::string()};
  AppendBytes(*write.value, count);
  database_->Apply({&write, 1}, Durability::kLogged);
  return count;
}

void Store::Recover() {
  std::map<std::pair<AmpId, SubtableKey>, std::pair<Directory, Delta>> subtables;
  database_->ForEach(Family::kMeta, [&](const Key& key, std::string_view value) {
    const std::pair subtable(key.subtable.amp, SubtableKey(key.subtable.table, key.subtable.number));
    const Key block{key.subtable, Key::Kind::kBlock, key.id};
    if (key.kind == Key::Kind::kDirectoryEntry) {
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): these are bytes of a known size, not text
      const auto summary = LoadAt<BlockSummary>(value.data());
      subtables[subtable].first.push_back(std::make_shared<TableBlock>(*blocks_, block, summary, true));
    } else if (key.kind == Key::Kind::kDeltaRow) {
      const char* values = value.data();
      const auto growth = Consume<int32_t>(values);
      subtables[subtable].second.emplace(key.id, DeltaRow{{values, value.end()}, growth});
    } else if (key.kind == Key::Kind::kDownAmp) {
      left_down_.push_back(key.subtable.amp);
    } else if (key.kind == Key::Kind::kUnclaimedBlock) {
      blocks_->Discard(Family::kTableBlocks, block);
    }
  });
  is_new_ = subtables.empty();
  for (auto& [id, contents] : subtables) {
    std::ranges::sort(contents.first, {}, [](const auto& block) { return block->summary().first_row; });
    amp(id.first).Recover(id.second, std::move(contents.first), std::move(contents.second));
  }
  blocks_->CollectGarbage();
}

Write MarkOfDownAmp(AmpId amp, bool is_down) {
  return {.key = {{amp}, Key::Kind::kDownAmp}, .value = is_down ? std::optional(std::string()) : std::nullopt};
}

}  // namespace tdsim::spool
