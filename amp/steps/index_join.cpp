// The joins that look rows up instead of scanning for them. Both are inner joins.
#include <algorithm>

#include "amp/indexes/index_access.h"
#include "amp/operators/joins.h"
#include "amp/rows/source.h"
#include "amp/rows/target.h"
#include "amp/steps/runners.h"

namespace tdsim::amp {
namespace {

template <typename T>
std::vector<T> AscendingAndDistinct(std::vector<T> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

class IndexJoin {
 public:
  IndexJoin(const step::JoinStep& step, StepContext& context)
      : step_(step),
        context_(context),
        left_(context, step.left()),
        right_(context, step.right()),
        rules_(step, left_.types(), right_.types()) {}

  // The left rows are on the AMPs that have their entries, or their right rows.
  void RunLocally() const {
    BuildSpool(context_, step_.target(), context_.amps(), [&](const Task& task, const RowSink& sink) {
      RangeSeeker seeker = right_.index().OpenSeeker(task);
      left_.Read(task, [&](const Batch& rows) {
        const Batch found = right_.index().Fetch(seeker, RangesFor(task, rows));
        task.counters.rows_scanned += found.rows;
        Match(task, rows, found, sink);
      });
    });
  }

  // The few left rows are on one AMP, which asks others for the right rows.
  void RunAcrossAmps() const {
    Require(context_.amps().size() == 1, "a nested join asks other AMPs for rows on behalf of several");
    BatchBuilder left_rows;
    std::vector<RowHash> hashes;
    context_.OnAmps(context_.amps(), [&](const Task& task) {
      left_.Read(task, [&](const Batch& rows) { left_rows.Append(rows); });
      if (left_rows.rows() > 0) hashes = HashesFor(task, left_rows.View());
    });
    const Batch right_rows = right_.index().FetchByHashes(context_, hashes, context_.amps()[0]);
    BuildSpool(context_, step_.target(), context_.amps(),
               [&](const Task& task, const RowSink& sink) { Match(task, left_rows.View(), right_rows, sink); });
  }

 private:
  std::vector<RowHash> HashesFor(const Task& task, const Batch& left) const {
    task.counters.rows_hashed += left.rows;
    return AscendingAndDistinct(EvaluateRowHashes(rules_.left_keys, task.RowsOf(left)));
  }

  RowIdRanges RangesFor(const Task& task, const Batch& left) const {
    if (step_.method() == step::JoinStep::ROW_ID) {
      const Vector column = Evaluate(*rules_.left_keys.front(), task.RowsOf(left));
      const auto ids = column.values<RowId>();
      return RangesOf(AscendingAndDistinct(std::vector(ids.begin(), ids.end())));
    }
    RowIdRanges ranges;
    for (const RowHash hash : HashesFor(task, left)) ranges.push_back(EntriesWithKeys(Raw(hash), Raw(hash)));
    return ranges;
  }

  void Match(const Task& task, const Batch& left, const Batch& candidates, const RowSink& sink) const {
    const Batch right = candidates.rows == 0 ? candidates : right_.KeepMatching(candidates, task);
    if (right.rows == 0) return;
    const JoinTable table(rules_, right, task.environment);
    BatchSource streamed(left);
    JoinWithTable(task, rules_, streamed, table, rules_.Filtering(task, sink));
  }

  const step::JoinStep& step_;
  StepContext& context_;
  Source left_;
  Source right_;
  JoinRules rules_;
};

}  // namespace

void RunIndexJoin(const step::JoinStep& step, StepContext& context) {
  const IndexJoin join(step, context);
  if (step.method() == step::JoinStep::ROW_ID || step.right().table().index().covers()) return join.RunLocally();
  join.RunAcrossAmps();
}

}  // namespace tdsim::amp
