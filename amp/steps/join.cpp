#include "amp/operators/joins.h"
#include "amp/rows/source.h"
#include "amp/rows/target.h"
#include "amp/steps/runners.h"
#include "engine/schema/row_id.h"

namespace tdsim::amp {
namespace {

// Charges a join for each row that it takes from one side: for hashing it, or for comparing its hash in a merge.
class JoinInput final : public RowSource {
 public:
  JoinInput(const Source& source, const Task& task, step::JoinStep::Method method)
      : rows_(source.Open(task)), counters_(task.counters), method_(method) {}

  std::optional<Batch> Next() override {
    std::optional<Batch> batch = rows_->Next();
    if (batch && method_ == step::JoinStep::HASH) counters_.rows_hashed += batch->rows;
    if (batch && method_ == step::JoinStep::MERGE) counters_.rows_compared += batch->rows;
    return batch;
  }

  void SkipTo(RowId id) override { rows_->SkipTo(id); }

 private:
  std::unique_ptr<RowSource> rows_;
  Counters& counters_;
  step::JoinStep::Method method_;
};

// The join table of a duplicated spool, built once for all AMPs, and what building it costs each of them.
struct SharedTable {
  std::optional<JoinTable> table;
  Counters cost;
};

SharedTable ShareIfPossible(const step::JoinStep& step, const Source& right, const JoinRules& rules,
                            StepContext& context) {
  SharedTable shared;
  if (step.method() == step::JoinStep::MERGE || right.spool() == nullptr || !right.spool()->is_duplicated ||
      right.spool()->shares.front().bytes > context.task_memory()) {
    return shared;
  }
  context.OnAmps(AmpGroup::Of({context.amps()[0]}), [&](const Task& first) {
    const Task task = first.ChargedTo(shared.cost);
    JoinInput input(right, task, step.method());
    BatchBuilder rows;
    while (const std::optional<Batch> batch = input.Next()) rows.Append(*batch);
    shared.table.emplace(rules, rows.View(), context.environment());
  });
  return shared;
}

// Has the left source drop most rows that cannot match before it decodes their other columns. They cost the same.
void SiftLeftRows(Source& left, const step::JoinStep& step, const JoinRules& rules, const JoinTable& table) {
  if (!table.filter() || step.method() != step::JoinStep::HASH || rules.keeps_unmatched_left ||
      rules.left_condition != nullptr || !std::ranges::all_of(rules.left_keys, &Expr::is_column))
    return;
  Source::Sieve sieve;
  for (const ExprPtr& key : rules.left_keys) sieve.positions.push_back(key->column);
  sieve.keep = [&filter = *table.filter()](const Task& task, const Batch& keys) {
    Selection kept = filter.RowsThatMayMatch(keys);
    task.counters.rows_hashed += keys.rows - kept.size();
    return kept;
  };
  left.set_sieve(std::move(sieve));
}

}  // namespace

void Run(const step::JoinStep& step, StepContext& context) {
  if (step.method() == step::JoinStep::NESTED || step.method() == step::JoinStep::ROW_ID) {
    return RunIndexJoin(step, context);
  }
  Source left(context, step.left());
  const Source right(context, step.right());
  const JoinRules rules(step, left.types(), right.types());
  const SharedTable shared = ShareIfPossible(step, right, rules, context);
  if (shared.table) SiftLeftRows(left, step, rules, *shared.table);

  BuildSpool(context, step.target(), context.amps(), [&](const Task& task, const RowSink& sink) {
    const RowSink filter = rules.Filtering(task, sink);
    JoinInput left_rows(left, task, step.method());
    if (shared.table) {
      task.counters += shared.cost;
      return JoinWithTable(task, rules, left_rows, *shared.table, filter);
    }
    JoinInput right_rows(right, task, step.method());
    (step.method() == step::JoinStep::MERGE ? MergeJoin : HashJoin)(task, rules, left_rows, right_rows, filter);
  });
}

}  // namespace tdsim::amp
