#include "amp/operators/aggregator.h"
#include "amp/operators/sorter.h"
#include "amp/rows/mail.h"
#include "amp/rows/source.h"
#include "amp/rows/target.h"
#include "amp/steps/runners.h"
#include "engine/cost/cylinder.h"

namespace tdsim::amp {
namespace {

// Aggregates often extend one another, as price * discount * tax does price * discount. This makes each input read such
// a part from the input before it, whose values are to be appended to the source's `columns`.
ExprList Chained(const ExprList& inputs, size_t columns) {
  ExprList chained = inputs;
  for (size_t i = 1; i < inputs.size(); ++i) {
    const Expr& before = *inputs[i - 1];
    if (before.arguments.empty() || IsVolatile(before)) continue;
    const ExprPtr computed = MakeColumn(columns + i - 1, before.type, "");
    chained[i] =
        Substitute(inputs[i], [&](const ExprPtr& part) { return SameExpr(*part, before) ? computed : nullptr; });
  }
  return chained;
}

// The two levels of a SUM step: each AMP's subtotals, and the totals of those.
class Totals {
 public:
  Totals(const step::SumStep& step, StepContext& context)
      : step_(step),
        source_(context, step.source()),
        inputs_(FromMessage(step.groups())),
        subtotal_types_(TypesOf(inputs_)),
        local_(subtotal_types_),
        global_(subtotal_types_),
        mixes_senders_(MixesSenders(context, context.amps())) {
    for (const step::Aggregate& aggregate : step.aggregates())
      Add(aggregate.function(), FromMessage(aggregate.argument()));
    inputs_ = Chained(inputs_, source_.types().size());
  }

  bool is_grouped() const { return !local_.keys.empty(); }
  RowFormat subtotal_format() const { return RowFormat::OfWorkSpool(subtotal_types_); }

  void SumLocally(const Task& task, const RowSink& sink) const {
    if (step_.reads_cylinder_index()) return sink(CountFromCylinderIndex(task));
    Aggregator aggregator(task, local_);
    source_.Read(task, [&](Batch rows) {
      if (is_grouped()) task.counters.rows_hashed += rows.rows;
      for (const ExprPtr& input : inputs_) rows.columns.push_back(Evaluate(*input, task.RowsOf(rows)));
      rows.columns.erase(rows.columns.begin(), rows.columns.end() - std::ssize(inputs_));
      aggregator.Add(rows);
    });
    aggregator.Finish(sink);
  }

  void SendSubtotals(const Task& task, bynet::Exchange& exchange) const {
    const HashMap& hash_map = task.step.environment().hash_map;
    SumLocally(task, [&](Batch rows) {
      std::vector<RowHash> hashes(rows.rows);
      for (const uint32_t key : local_.keys) hash_map.AddColumn(rows.columns[key], subtotal_types_[key], hashes);
      if (mixes_senders_) rows.columns.push_back(SenderKey(task, rows.rows));
      exchange.Send(task.amp.id, rows, is_grouped() ? OwnersOf(hashes, hash_map) : std::vector{task.step.amps()[0]});
    });
  }

  // Subtotals are added in the order of their senders, since a sum of FLOATs depends on its order.
  void SumGlobally(const Task& task, bynet::Exchange& exchange, const RowSink& sink) const {
    Aggregator aggregator(task, global_);
    const RowSink add = [&](const Batch& rows) {
      task.counters.spool_rows_read += rows.rows;
      if (is_grouped()) task.counters.rows_hashed += rows.rows;
      aggregator.Add(rows);
    };
    Sorter by_sender(task);
    exchange.Receive(task.amp.id, [&](const Batch& rows) {
      task.Pause();
      return mixes_senders_ ? by_sender.Add(rows) : add(rows);
    });
    by_sender.Finish(add);
    aggregator.Finish(sink);
  }

 private:
  Batch CountFromCylinderIndex(const Task& task) const {
    const Table table = FromMessage(step_.source().table().table());
    const RowFormat format = RowFormat::OfTable(table);
    const uint64_t blocks = task.amp.store.Read(table.id, format).end_slot();
    task.counters.blocks_read += DivideRoundingUp(blocks, kBlocksPerCylinder);
    const auto rows = static_cast<int64_t>(task.amp.store.CountRows(table.id, format));
    return {std::vector(local_.aggregates.size(), Vector::Repeat(rows, Physical::kInt64, 1)), 1};
  }

  void Add(step::Aggregate::Function function, const ExprPtr& argument) {
    local_.aggregates.push_back({function});
    if (argument != nullptr) {
      const auto same =
          std::ranges::find_if(inputs_, [&](const ExprPtr& input) { return SameExpr(*input, *argument); });
      local_.aggregates.back() = {function, static_cast<uint32_t>(same - inputs_.begin()), argument->type};
      if (same == inputs_.end()) inputs_.push_back(argument);
    }
    const Type subtotal = ResultType(function, argument);
    global_.aggregates.push_back(
        {FunctionOfSubtotals(function), static_cast<uint32_t>(subtotal_types_.size()), subtotal});
    subtotal_types_.push_back(subtotal);
  }

  const step::SumStep& step_;
  Source source_;
  ExprList inputs_;  // the group keys, then the aggregates' arguments
  std::vector<Type> subtotal_types_;
  Grouping local_;
  Grouping global_;
  bool mixes_senders_;
};

}  // namespace

void Run(const step::SumStep& step, StepContext& context) {
  const Totals totals(step, context);
  if (!step.global()) {
    BuildSpool(context, step.target(), context.amps(),
               [&](const Task& task, const RowSink& sink) { totals.SumLocally(task, sink); });
    return;
  }
  bynet::Exchange exchange = OpenExchange(context, totals.subtotal_format());
  context.OnAmps(context.amps(), [&](const Task& task) { totals.SendSubtotals(task, exchange); });
  BuildSpool(context, step.target(), exchange.Close(),
             [&](const Task& task, const RowSink& sink) { totals.SumGlobally(task, exchange, sink); });
}

}  // namespace tdsim::amp
