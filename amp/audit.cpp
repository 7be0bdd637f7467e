#include "amp/audit.h"

#include "amp/indexes/stored_subtables.h"
#include "amp/indexes/upkeep.h"
#include "engine/expr/partition_number.h"
#include "engine/vector/checksum.h"

namespace tdsim::amp {
namespace {

// Stands for some rows, in any order.
struct RowsDigest {
  uint64_t rows = 0;
  uint64_t checksum = 0;

  void Add(const Batch& batch) {
    rows += batch.rows;
    checksum += Checksum(batch);
  }
  bool operator==(const RowsDigest&) const = default;
};

bool KeepsFallback(const Table& table, const Config& config) { return table.has_fallback() && config.amps > 1; }

class TableAudit {
 public:
  TableAudit(const Table& table, Cluster& cluster)
      : table_(table),
        cluster_(cluster),
        environment_(PartitioningEnvironment(
            {HashMap(static_cast<int>(cluster.config.amps), static_cast<int>(cluster.config.row_hash_bits))})) {
    for (const SecondaryIndex& index : table.secondary_indexes) layouts_.emplace_back(table, index);
  }

  // Safe on all AMPs at once.
  void ReadAmp(AmpId amp) {
    for (const StoredSubtable& subtable : SubtablesOf(table_)) {
      Read(amp, subtable.key, subtable.format);
      if (KeepsFallback(table_, cluster_.config)) Read(amp, subtable.key.Fallback(), subtable.format);
    }
  }

  void Finish(AuditReport& report) && {
    for (const auto& [place, digest] : found_) expected_.try_emplace(place);
    for (const auto& [place, digest] : expected_) {
      // What follows from rows that cannot be read is not known.
      if (place.second == 0 || is_unreadable_ || found_[place] == digest) continue;
      const uint64_t rows = found_[place].rows;
      Note(place, rows == digest.rows ? "holds other values than it should"
                                      : fmt::format("has {} row(s), and should have {}", rows, digest.rows));
    }
    ++report.tables;
    report.rows += rows_;
    for (const auto& [place, fault] : faults_) {
      const auto [amp, number] = place;
      const std::string part = number < 2 ? "the table" : fmt::format("index {}", number & ~1);
      report.faults.push_back(fmt::format("{}, AMP {}: {}{} {}", table_.qualified_name(), Raw(amp),
                                          number % 2 == 1 ? "the fallback copy of " : "", part, fault));
    }
  }

 private:
  using Place = std::pair<AmpId, uint16_t>;  // and the number of a subtable

  void Read(AmpId amp, SubtableKey key, const RowFormat& format) {
    const Place place{amp, key.number};
    const spool::Snapshot snapshot = cluster_.store.amp(amp).Read(key, format);
    RowId previous = -1;
    for (size_t slot = 0; slot < snapshot.end_slot(); ++slot) {
      try {
        const Batch rows = snapshot.Read(slot).rows.Decode();
        const std::scoped_lock lock(mutex_);
        const auto block = snapshot.UnchangedBlock(slot);
        if (block != nullptr && block->summary().rows != rows.rows)
          Note(place, "has a block that its directory misdescribes");
        if (rows.rows == 0) continue;
        for (const RowId id : rows.columns.back().values<RowId>()) {
          if (std::exchange(previous, id) >= id) Note(place, "has rows that are out of order");
        }
        Count(place, rows);
      } catch (const RequestError& error) {
        const std::scoped_lock lock(mutex_);
        is_unreadable_ = true;
        Note(place, fmt::format("cannot be read. {}", error.what()));
      }
    }
  }

  void Count(Place place, const Batch& rows) {
    const auto [amp, number] = place;
    found_[place].Add(rows);
    if (number % 2 == 0 && KeepsFallback(table_, cluster_.config))
      expected_[{environment_.hash_map.Backup(amp), number + 1}].Add(rows);
    if (number != 0) return;
    rows_ += rows.rows;
    CheckPlaces(amp, rows);
    for (const IndexLayout& layout : layouts_) ExpectEntries(amp, layout, rows);
  }

  void CheckPlaces(AmpId amp, const Batch& rows) {
    const HashMap& hash_map = environment_.hash_map;
    std::vector<RowHash> hashes(rows.rows, table_.primary_index.empty() ? hash_map.HomeHash(amp) : RowHash{});
    for (const uint32_t column : table_.primary_index)
      hash_map.AddColumn(rows.columns[column], table_.columns[column].type, hashes);
    const std::vector<int64_t> partitions = PartitionsOf(table_.partitioning, {rows, environment_});
    for (size_t row = 0; const RowId id : rows.columns.back().values<RowId>()) {
      if (hash_map.Owner(hashes[row]) != amp) Note({amp, 0}, "has rows that belong to another AMP");
      if (RowKeyOf(id) != RowKey{partitions[row], hashes[row]})
        Note({amp, 0}, "has rows under the wrong hash or partition");
      ++row;
    }
  }

  void ExpectEntries(AmpId amp, const IndexLayout& layout, const Batch& rows) {
    const Batch entries = layout.EntriesOf(IndexedPart(rows, layout.index), environment_.hash_map);
    std::map<AmpId, Selection> by_owner;
    for (uint32_t row = 0; const RowId id : entries.columns.back().values<RowId>())
      by_owner[layout.index.unique ? environment_.hash_map.Owner(RowHash{KeyOfEntry(id)}) : amp].push_back(row++);
    for (const auto& [owner, owned] : by_owner) expected_[{owner, layout.subtable.number}].Add(entries.Keep(owned));
  }

  // The first fault of a subtable stands for all.
  void Note(Place place, const std::string& fault) { faults_.try_emplace(place, fault); }

  const Table& table_;
  Cluster& cluster_;
  const Environment environment_;
  std::vector<IndexLayout> layouts_;
  std::mutex mutex_;
  std::map<Place, RowsDigest> found_;
  std::map<Place, RowsDigest> expected_;
  std::map<Place, std::string> faults_;
  bool is_unreadable_ = false;
  uint64_t rows_ = 0;
};

// Any table may have a work area: that of a paused MultiLoad is in its work table, which nothing marks.
std::set<SubtableKey> SubtablesOwned(std::span<const std::shared_ptr<const Table>> tables, const Config& config) {
  std::set<SubtableKey> owned;
  for (const auto& table : tables) {
    owned.insert(WorkAreaOf(table->id));
    for (const StoredSubtable& subtable : SubtablesOf(*table)) {
      owned.insert(subtable.key);
      if (KeepsFallback(*table, config)) owned.insert(subtable.key.Fallback());
    }
  }
  return owned;
}

}  // namespace

void AuditTable(const Table& table, Cluster& cluster, Runtime& runtime, AuditReport& report) {
  TableAudit audit(table, cluster);
  runtime.ForEachAmp(AmpGroup::All(static_cast<int>(cluster.config.amps)), [&](AmpId amp) { audit.ReadAmp(amp); });
  std::move(audit).Finish(report);
}

void AuditLeftovers(std::span<const std::shared_ptr<const Table>> tables, bool has_snapshots, Cluster& cluster,
                    AuditReport& report) {
  const std::set<SubtableKey> owned = SubtablesOwned(tables, cluster.config);
  std::set<SubtableKey> orphans;
  uint64_t listed_blocks = 0;
  uint64_t unfinished = 0;
  for (const auto& amp : cluster.amps) {
    unfinished += amp->store.open_transactions();
    amp->store.ForEachSubtable([&](const spool::Subtable& subtable) {
      listed_blocks += subtable.committed().directory->size();
      const SubtableKey key(subtable.id().table, subtable.id().number);
      if (!owned.contains(key) && !subtable.is_unused()) orphans.insert(key);
    });
  }
  for (const auto& [table, number] : orphans)
    report.faults.push_back(
        fmt::format("subtable {} of table id {} has rows, and belongs to nothing", number, Raw(table)));
  const auto note = [&](uint64_t count, std::string_view what) {
    if (count > 0) report.faults.push_back(fmt::format("{} {}", count, what));
  };
  note(unfinished, "AMP(s) have changes of a transaction that never ended");
  spool::BlockStore& blocks = cluster.store.blocks();
  try {
    note(std::max(blocks.spool_blocks(), blocks.CountStored(spool::Family::kSpoolBlocks)),
         "block(s) of spool are left");
    // A snapshot keeps blocks that no directory lists.
    const uint64_t stored = has_snapshots ? 0 : blocks.CountStored(spool::Family::kTableBlocks);
    note(stored - std::min(stored, listed_blocks), "stored block(s) belong to no table");
  } catch (const RequestError& error) {
    report.faults.emplace_back(error.what());
  }
}

}  // namespace tdsim::amp
