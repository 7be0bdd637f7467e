#pragma once

#include "amp/task.h"
#include "engine/steps/convert.h"
#include "engine/vector/sort_key.h"

namespace tdsim::amp {

// A stable sort by the last column, which is a sort key or a row id. Past the task's memory it spills sorted runs and
// merges them. It charges nothing.
class Sorter {
 public:
  explicit Sorter(const Task& task) : task_(task) {}

  void Add(const Batch& rows);

  // Rows that are in order already. It cannot follow Add, and they do not count as rows().
  void AddSorted(std::unique_ptr<RowSource> run, Physical key);

  uint64_t rows() const { return rows_; }

  // The sorter is empty afterwards.
  std::unique_ptr<RowSource> Finish();
  void Finish(const RowSink& sink);

 private:
  static constexpr size_t kFewestMergedRuns = 8;

  std::unique_ptr<RowSource> Spill(RowSource& sorted) const;

  const Task& task_;
  BatchBuilder unsorted_;
  std::vector<std::unique_ptr<RowSource>> runs_;
  size_t most_merged_ = kFewestMergedRuns;  // at once
  Physical key_ = Physical::kBytes;
  uint64_t rows_ = 0;
};

// An ORDER BY list.
class Ordering {
 public:
  explicit Ordering(const Repeated<step::SortKey>& keys);

  bool empty() const { return keys_.empty(); }
  std::vector<SortColumn> Evaluate(const Rows& rows) const;

 private:
  const Repeated<step::SortKey>& keys_;
  ExprList values_;
};

}  // namespace tdsim::amp
