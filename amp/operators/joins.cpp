#include "amp/operators/joins.h"

#include "amp/operators/sorter.h"

namespace tdsim::amp {
namespace {

// Cuts a source into parts that fit the task's memory.
class Parts {
 public:
  Parts(RowSource& rows, size_t memory_bytes) : rows_(rows), memory_bytes_(memory_bytes), next_(rows.Next()) {}

  bool at_end() const { return !next_; }

  BatchBuilder Take() {
    constexpr size_t kJoinTableBytesPerRow = 48;
    BatchBuilder part;
    while (next_ &&
           (part.rows() < kVectorRows || part.memory_bytes() + part.rows() * kJoinTableBytesPerRow < memory_bytes_)) {
      part.Append(*next_);
      next_ = rows_.Next();
    }
    return part;
  }

 private:
  RowSource& rows_;
  size_t memory_bytes_;
  std::optional<Batch> next_;
};

// Makes a pass over the left rows for each part of the right, and merges the results into the order of a single pass.
class MultiPassJoin {
 public:
  MultiPassJoin(const Task& task, const JoinRules& rules, RowSource& left)
      : task_(task), rules_(rules), left_(task.step.blocks()), results_(task) {
    while (const std::optional<Batch> rows = left.Next()) left_.Append(*rows);
    left_.Seal();
    matched_.resize(left_.rows());
  }

  void Pass(const BatchBuilder& right, bool is_last) {
    const JoinTable table(rules_, right.View(), task_.step.environment());
    Matcher matcher(task_, rules_, table);
    const auto run = std::make_shared<spool::SpoolFile>(task_.step.blocks());
    for (size_t block = 0; block < left_.blocks(); ++block) {
      task_.Pause();
      const size_t first = block * kVectorRows;
      matcher.Match(
          left_.Load(block)->Decode(), std::span(matched_).subspan(first), is_last,
          [&](Batch rows, SelectionView left_rows) { run->Append(Placed(std::move(rows), first, left_rows)); });
    }
    matcher.EmitUnmatchedRight(
        [&](const Batch& rows) { run->Append(Placed(rows, left_.rows(), Selection(rows.rows, 0))); });
    run->Seal();
    results_.AddSorted(ReadAll(run), Physical::kInt128);
  }

  void Finish(const RowSink& sink) {
    results_.Finish([&](Batch rows) {
      rows.PopColumn();
      sink(rows);
    });
  }

 private:
  static Batch Placed(Batch rows, size_t first, SelectionView left_rows) {
    Vector& places = rows.columns.emplace_back(Physical::kInt128, rows.rows);
    std::ranges::transform(left_rows, places.mutable_values<Int128>().begin(),
                           [&](uint32_t row) { return first + row; });
    return rows;
  }

  const Task& task_;
  const JoinRules& rules_;
  spool::SpoolFile left_;
  std::vector<uint8_t> matched_;
  Sorter results_;
};

// Cuts a source that is in row id order at chosen row keys. Unless it keeps its unmatched rows, it passes over the
// blocks in which the other side has no key.
class RowKeyWindows {
 public:
  RowKeyWindows(RowSource& rows, bool keeps_unmatched) : rows_(rows), keeps_unmatched_(keeps_unmatched) {}

  bool at_end() const { return !next_; }
  bool MayYieldWith(const RowKeyWindows& other) const { return !at_end() && (keeps_unmatched_ || !other.at_end()); }

  // The key of the last row that is already read.
  RowKey horizon() const { return RowKeyOf(next_ ? ids().back() : RowIdRange().last); }

  // The lowest key from `key` on, which must be within the horizon. Empty at the end.
  std::optional<RowKey> FirstKeyFrom(RowKey key) const {
    if (at_end()) return std::nullopt;
    return RowKeyOf(*std::ranges::lower_bound(ids(), FirstRowId(key)));
  }

  // `wanted` is the other side's next key.
  void Read(std::optional<RowKey> wanted) {
    if (!keeps_unmatched_ && wanted) rows_.SkipTo(FirstRowId(*wanted));
    next_ = keeps_unmatched_ || wanted ? rows_.Next() : std::nullopt;
  }

  // In pieces, none of them empty.
  std::vector<Batch> TakeThrough(RowKey key, std::optional<RowKey> wanted) {
    std::vector<Batch> window;
    for (; next_; Read(wanted)) {
      const size_t count = std::ranges::upper_bound(ids(), LastRowId(key)) - ids().begin();
      if (count > 0) window.push_back(count == next_->rows ? *next_ : next_->Slice(0, count));
      if (count < next_->rows) {
        next_ = next_->Slice(count, next_->rows - count);
        break;
      }
    }
    return window;
  }

 private:
  std::span<const RowId> ids() const { return next_->columns.back().values<RowId>(); }

  RowSource& rows_;
  bool keeps_unmatched_;
  std::optional<Batch> next_;
};

size_t RowsIn(std::span<const Batch> pieces) {
  size_t rows = 0;
  for (const Batch& piece : pieces) rows += piece.rows;
  return rows;
}

Batch HashesOf(const Batch& rows) {
  Vector hashes(Physical::kInt64, rows.rows);
  std::ranges::transform(rows.columns.back().values<RowId>(), hashes.mutable_values<int64_t>().begin(),
                         [](RowId id) { return Raw(HashOf(id)); });
  return {{hashes}, rows.rows};
}

// The right rows of a window as one batch. If the left has far fewer, most of those that cannot match are left out.
Batch RightOfWindow(std::vector<Batch> right, std::span<const Batch> left, const JoinRules& rules) {
  if (!rules.keeps_unmatched_right && 4 * RowsIn(left) < RowsIn(right)) {
    KeyFilter filter(RowsIn(left));
    for (const Batch& piece : left) filter.Add(HashesOf(piece));
    for (Batch& piece : right) piece = piece.Keep(filter.RowsThatMayMatch(HashesOf(piece)));
  }
  return right.empty() ? Batch() : right.size() == 1 ? right.front() : Batch::Concatenate(right);
}

void MatchBatch(Matcher& matcher, const Batch& rows, const RowSink& sink) {
  std::vector<uint8_t> matched(rows.rows);
  matcher.Match(rows, matched, /*is_last_table=*/true, [&](const Batch& joined, SelectionView) { sink(joined); });
}

}  // namespace

void JoinWithTable(const Task& task, const JoinRules& rules, RowSource& left, const JoinTable& right,
                   const RowSink& sink) {
  Matcher matcher(task, rules, right);
  while (const std::optional<Batch> rows = left.Next()) MatchBatch(matcher, *rows, sink);
  matcher.EmitUnmatchedRight(sink);
}

void HashJoin(const Task& task, const JoinRules& rules, RowSource& left, RowSource& right, const RowSink& sink) {
  Parts parts(right, task.step.task_memory());
  BatchBuilder first = parts.Take();
  if (parts.at_end()) {
    JoinWithTable(task, rules, left, JoinTable(rules, first.View(), task.step.environment()), sink);
    return;
  }
  MultiPassJoin join(task, rules, left);
  join.Pass(std::exchange(first, {}), /*is_last=*/false);
  while (!parts.at_end()) {
    const BatchBuilder part = parts.Take();
    join.Pass(part, parts.at_end());
  }
  join.Finish(sink);
}

void MergeJoin(const Task& task, const JoinRules& rules, RowSource& left, RowSource& right, const RowSink& sink) {
  RowKeyWindows left_windows(left, rules.keeps_unmatched_left);
  RowKeyWindows right_windows(right, rules.keeps_unmatched_right);
  right_windows.Read(RowKey{0});
  left_windows.Read(right_windows.FirstKeyFrom(RowKey{0}));
  while (left_windows.MayYieldWith(right_windows) || right_windows.MayYieldWith(left_windows)) {
    const RowKey key = std::min(left_windows.horizon(), right_windows.horizon());
    const std::optional<RowKey> next_left = left_windows.FirstKeyFrom(key);
    const std::vector<Batch> left_rows = left_windows.TakeThrough(key, right_windows.FirstKeyFrom(key));
    const JoinTable table(rules, RightOfWindow(right_windows.TakeThrough(key, next_left), left_rows, rules),
                          task.step.environment());
    Matcher matcher(task, rules, table);
    for (const Batch& piece : left_rows) MatchBatch(matcher, piece, sink);
    matcher.EmitUnmatchedRight(sink);
  }
}

}  // namespace tdsim::amp
