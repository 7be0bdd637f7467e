#include "amp/rows/admission.h"

#include <numeric>

namespace tdsim::amp {
namespace {

// Any unique index refuses a duplicate row by itself.
bool HasUniqueIndex(const Table& table) { return table.unique || table.has_unique_secondary_index(); }

// The rows that might equal another. A row that differs in some integer from the few others of its row key cannot, and
// is spared the comparison of its text. The last row key may go on in the next batch, so all its rows count.
Selection PossibleDuplicates(const Batch& rows, size_t columns, std::span<const RowKey> row_keys) {
  constexpr size_t kFewRows = 16;
  std::vector<uint64_t> digests(rows.rows);
  for (const Vector& column : std::span(rows.columns).first(columns)) {
    if (column.physical() != Physical::kInt64) continue;
    for (size_t row = 0; const int64_t value : column.values<int64_t>()) {
      digests[row] = (digests[row] + static_cast<uint64_t>(value)) * 0x9E37'79B9'7F4A'7C15U;
      ++row;
    }
  }
  Selection possible;
  for (uint32_t begin = 0, end = 0; begin < rows.rows; begin = end) {
    while (end < rows.rows && row_keys[end] == row_keys[begin]) ++end;
    const auto run = std::span(digests).subspan(begin, end - begin);
    for (uint32_t row = begin; row < end; ++row) {
      if (end == rows.rows || run.size() > kFewRows || std::ranges::count(run, digests[row]) > 1)
        possible.push_back(row);
    }
  }
  return possible;
}

}  // namespace

Admission::Admission(const Task& task, const TableRules& rules, RowIdRange range, bool skips_duplicate_rows)
    : task_(task),
      rules_(rules),
      skips_duplicate_rows_(skips_duplicate_rows),
      compares_rows_(!rules.table.multiset && (skips_duplicate_rows || !HasUniqueIndex(rules.table))),
      seeker_(task.amp.store.Read(rules.table.id, rules.format, range), task.counters, task.step.config().block_size),
      seen_rows_(rules.whole_row),
      seen_keys_(rules.primary_index) {
  if (rules.table.primary_index.empty()) {
    const RowHash home = task.step.environment().hash_map.HomeHash(task.amp.id);
    last_id_ = std::max(FirstRowId(home), task.amp.store.HighestRowId(rules.table.id));
  }
}

Batch Admission::Admit(const Batch& rows, std::span<const RowKey> row_keys) {
  rules_.Check(task_.RowsOf(rows));
  Batch admitted = rows.Pick(rules_.all_columns);
  if (rules_.table.primary_index.empty()) {
    const auto ids = admitted.columns.emplace_back(Physical::kInt128, rows.rows).mutable_values<RowId>();
    std::iota(ids.begin(), ids.end(), last_id_ + 1);
    last_id_ += rows.rows;
    return admitted;
  }

  // Partition 0 stands for none, and comes first.
  if (!rules_.table.partitioning.empty() && row_keys.front().partition == 0) {
    Refuse(ErrorCode::kPartitionViolation, rows, {});
  }

  // Only rows of one row key can clash, so all that is remembered of earlier batches is their last one.
  const size_t continuing =
      last_id_ == 0 ? 0 : std::ranges::upper_bound(row_keys, RowKeyOf(last_id_)) - row_keys.begin();
  Selection kept;
  VectorBuilder ids(Physical::kInt128);
  if (continuing > 0) Check(rows.Slice(0, continuing), row_keys.first(continuing), 0, kept, ids);
  if (continuing < rows.rows) {
    StartRowKeys(row_keys.subspan(continuing));
    Check(rows.Slice(continuing, rows.rows - continuing), row_keys.subspan(continuing), continuing, kept, ids);
  }
  admitted = admitted.Keep(kept);
  admitted.columns.push_back(ids.View());
  return admitted;
}

void Admission::StartRowKeys(std::span<const RowKey> row_keys) {
  std::vector<RowKey> distinct;
  std::ranges::unique_copy(row_keys, std::back_inserter(distinct));
  const Table& table = rules_.table;
  const SelectionView columns = compares_rows_ ? rules_.all_columns
                                : table.unique ? table.primary_index
                                               : SelectionView();
  stored_ = seeker_.Fetch(distinct, columns);
  next_stored_ = 0;
  seen_rows_ = KeyTable(rules_.whole_row);
  seen_keys_ = KeyTable(rules_.primary_index);
  if (stored_.rows == 0) return;
  if (compares_rows_) seen_rows_.Insert(stored_);
  if (table.unique) seen_keys_.Insert(compares_rows_ ? stored_.Pick(table.primary_index) : stored_);
}

void Admission::Check(const Batch& rows, std::span<const RowKey> row_keys, size_t offset, Selection& kept,
                      VectorBuilder& ids) {
  Selection fresh = compares_rows_ ? FindNewRows(rows, row_keys) : FirstRows(rows.rows);
  if (fresh.size() < rows.rows && !skips_duplicate_rows_) Refuse(ErrorCode::kDuplicateRow, rows, fresh);
  if (rules_.table.unique) fresh = KeepNewKeys(rows, fresh);

  auto next_fresh = fresh.begin();
  for (uint32_t row = 0; row < rows.rows; ++row) {
    if (last_id_ == 0 || row_keys[row] != RowKeyOf(last_id_)) EnterRowKey(row_keys[row]);
    // Teradata compares a new row with every row that has its row key.
    if (compares_rows_ || rules_.table.unique) task_.counters.rows_compared += rows_of_key_;
    if (next_fresh == fresh.end() || *next_fresh != row) continue;
    ++next_fresh;
    ++rows_of_key_;
    kept.push_back(offset + row);
    ids.Push(++last_id_);
  }
}

Selection Admission::FindNewRows(const Batch& rows, std::span<const RowKey> row_keys) {
  if (stored_.rows > 0) return seen_rows_.InsertNew(rows);
  const Selection possible = PossibleDuplicates(rows, rules_.all_columns.size(), row_keys);
  Selection firsts = seen_rows_.InsertNew(rows.Keep(possible));
  for (uint32_t& row : firsts) row = possible[row];
  Selection repeats;
  std::ranges::set_difference(possible, firsts, std::back_inserter(repeats));
  Selection fresh;
  std::ranges::set_difference(FirstRows(rows.rows), repeats, std::back_inserter(fresh));
  return fresh;
}

Selection Admission::KeepNewKeys(const Batch& rows, SelectionView fresh) {
  const Batch candidates = rows.Keep(fresh);
  Selection kept = seen_keys_.InsertNew(candidates.Pick(rules_.table.primary_index));
  if (kept.size() < candidates.rows) {
    if (!divert_) Refuse(ErrorCode::kDuplicateKey, candidates, kept);
    Selection repeats;
    std::ranges::set_difference(FirstRows(candidates.rows), kept, std::back_inserter(repeats));
    divert_(candidates.Gather(repeats));
  }
  for (uint32_t& row : kept) row = fresh[row];
  return kept;
}

void Admission::EnterRowKey(RowKey key) {
  last_id_ = FirstRowId(key);
  rows_of_key_ = 0;
  for (; next_stored_ < stored_.rows; ++next_stored_, ++rows_of_key_) {
    const RowId id = stored_.columns.back().values<RowId>()[next_stored_];
    if (RowKeyOf(id) != key) break;
    last_id_ = id;
  }
}

void Admission::Refuse(ErrorCode code, const Batch& rows, SelectionView fresh) const {
  const RequestError error(code, rules_.table.qualified_name());
  if (rows.columns.size() == rules_.all_columns.size()) throw RequestError(error);
  uint32_t row = 0;
  while (row < fresh.size() && fresh[row] == row) ++row;
  throw error.AtRecord(rows.columns.back().values<int64_t>()[row]);
}

void UpdatedRows::Add(std::span<const RowId> ids) {
  // A unique primary index, which stays as it is, keeps rows apart by itself.
  if (rules_.table.multiset || rules_.table.unique) return;
  for (const RowId id : ids) {
    if (row_keys_.empty() || row_keys_.back() != RowKeyOf(id)) row_keys_.push_back(RowKeyOf(id));
  }
}

void UpdatedRows::CheckDiffer(const Task& task) const {
  const std::span row_keys(row_keys_);
  if (row_keys.empty()) return;
  Counters already_paid;
  const RowIdRange range{FirstRowId(row_keys.front()), LastRowId(row_keys.back())};
  HashSeeker seeker(task.amp.store.Read(rules_.table.id, rules_.format, range), already_paid,
                    task.step.config().block_size);
  for (size_t begin = 0; begin < row_keys.size(); begin += kVectorRows) {
    task.Pause();
    const Batch rows =
        seeker.Fetch(row_keys.subspan(begin, std::min(kVectorRows, row_keys.size() - begin)), rules_.all_columns);
    if (KeyTable(rules_.whole_row).InsertNew(rows).size() < rows.rows) {
      throw RequestError(ErrorCode::kDuplicateRow, rules_.table.qualified_name());
    }
    const auto ids = rows.columns.back().values<RowId>();
    for (size_t row = 0, first_of_key = 0; row < rows.rows; ++row) {
      if (RowKeyOf(ids[row]) != RowKeyOf(ids[first_of_key])) first_of_key = row;
      task.counters.rows_compared += row - first_of_key;
    }
  }
}

}  // namespace tdsim::amp
