#include "pe/optimizer/query_planner.h"

#include "engine/schema/row_format.h"
#include "engine/steps/table_read.h"
#include "pe/optimizer/access_path.h"
#include "pe/optimizer/binary_join.h"
#include "pe/optimizer/join_order.h"
#include "pe/optimizer/rewrites/rewrites.h"
#include "pe/optimizer/sequence_planner.h"
#include "pe/optimizer/summary_planner.h"
#include "pe/optimizer/supply_planner.h"

namespace tdsim::pe {
namespace {

using logical::Node;

// Where work goes that needs one AMP and has no reason to prefer any.
Distribution OnFirstAmp() { return Distribution(AmpGroup::Of({AmpId{0}})); }

// One more reading of a spool, whose columns it calls `names`.
Fragment ReadAs(const Fragment& spooled, const ExprList& names, const logical::ColumnSet& needed) {
  Fragment rows{.size = spooled.size, .seconds = spooled.seconds};
  *rows.source().mutable_spool() = spooled.source().spool();
  rows.ReadColumns(names, needed);
  ExprList keys;
  for (const size_t position : spooled.distribution.FindKeys(spooled.columns)) keys.push_back(names[position]);
  rows.distribution = Distribution(spooled.amps(), keys);
  return rows;
}

// What EXPLAIN WHY calls the rows of a node: the aliases of the tables behind them.
std::string AliasesIn(const Node& node) {
  if (const auto* scan = node.As<logical::Scan>()) {
    const std::string name = scan->shown_name.substr(0, scan->shown_name.find(" in view "));
    return name.substr(name.find('.') + 1);
  }
  if (node.inputs.empty()) return "spool";
  std::string aliases;
  for (const Node& input : node.inputs) aliases += (aliases.empty() ? "" : "+") + AliasesIn(input);
  return node.As<logical::Aggregate>() != nullptr ? "sum(" + aliases + ")" : aliases;
}

// Plans a tree from its leaves up.
class TreePlanner {
 public:
  explicit TreePlanner(PlanBuilder& builder) : builder_(builder) {}

  Fragment Plan(const Node& node) {
    Fragment rows = std::visit([&](const auto& op) { return Plan(op, node); }, node.op);
    if (node.materializes.empty()) return rows;
    if (!rows.is_stored()) {
      rows.materializes = node.materializes;
    } else if (rows.source().has_spool()) {
      builder_.NameSpool(rows.source().spool().spool(), node.materializes);
    }
    return rows;
  }

  // Must come before any tree that reads it.
  void SpoolShared(const logical::SharedQuery& shared) {
    std::vector<logical::Definition> definitions;
    for (const ExprPtr& output : shared.query.outputs) definitions.push_back(builder_.columns().Define(output));
    Fragment rows = Plan(shared.query.root);
    const bool is_ready = rows.is_stored() && rows.source().has_spool() && rows.conditions.empty() &&
                          rows.columns == shared.query.outputs &&
                          std::ranges::equal(rows.source().columns(), FirstRows(rows.columns.size()));
    shared_[&shared] = is_ready ? std::move(rows) : builder_.Spool(std::move(rows), definitions, Placement::Anywhere());
  }

 private:
  // The node's one input, in a table or a spool.
  Fragment PlanStoredInput(const Node& node) {
    const Node& input = node.inputs.front();
    return builder_.Enforce(Plan(input), input.needed, Placement::Anywhere());
  }

  static Fragment Plan(const logical::OneRow&, const Node&) {
    Fragment rows{.distribution = OnFirstAmp()};
    rows.source().mutable_one_row();
    return rows;
  }

  Fragment Plan(const logical::ClientRecords& records, const Node& node) {
    if (records.supply != nullptr) return PlanSupply(records, node.needed, {}, builder_);
    Fragment rows{.columns = records.columns, .distribution = OnFirstAmp(), .size = {.confidence = step::Estimate::NO}};
    for (const ExprPtr& column : records.columns) {
      rows.source().add_columns(rows.source().columns_size());
      *rows.source().mutable_client()->add_types() = ToMessage(column->type);
    }
    return rows;
  }

  static Fragment Plan(const logical::Series& series, const Node&) {
    Fragment rows{.columns = {series.column},
                  .distribution = OnFirstAmp(),
                  .size = {static_cast<double>(series.last - series.first + 1)}};
    rows.source().add_columns(0);
    rows.source().mutable_series()->set_first(series.first);
    rows.source().mutable_series()->set_last(series.last);
    return rows;
  }

  Fragment Plan(const logical::Scan& scan, const Node& node) {
    return PlanTableAccess(scan, node.needed, {}, builder_);
  }

  Fragment Plan(const logical::SharedRows& rows, const Node& node) {
    ExprList names;
    for (const size_t position : rows.source->wanted) names.push_back(rows.columns[position]);
    return ReadAs(shared_.at(rows.source.get()), names, node.needed);
  }

  static Fragment Plan(const logical::KeptRows& rows, const Node& node) { return ReadKeptRows(rows, node.needed); }

  Fragment Plan(const logical::PreviousRound& rows, const Node& node) {
    return ReadAs(previous_round_, rows.columns, node.needed);
  }

  Fragment Plan(const logical::Filter& filter, const Node& node) {
    const Node& input = node.inputs.front();
    if (const auto* scan = input.As<logical::Scan>())
      return PlanTableAccess(*scan, input.needed, filter.conditions, builder_);
    if (const auto* records = input.As<logical::ClientRecords>(); records != nullptr && records->supply != nullptr)
      return PlanSupply(*records, input.needed, filter.conditions, builder_);
    Fragment rows = input.As<logical::Join>() != nullptr ? Plan(input) : PlanStoredInput(node);
    std::ranges::copy(filter.conditions, std::back_inserter(rows.conditions));
    rows.size = builder_.estimator().OfFilter(rows.size, filter.conditions);
    return rows;
  }

  Fragment Plan(const logical::Project& project, const Node& node) {
    return builder_.Spool(Plan(node.inputs.front()), project.definitions, Placement::Anywhere());
  }

  Fragment Plan(const logical::Join& join, const Node& node) {
    // A subquery's steps come before those of the rows that it tests.
    const bool is_inner = join.kind == logical::Join::Kind::kInner;
    const bool right_first = !is_inner && join.kind != logical::Join::Kind::kLeft && !join.Pads(0);
    std::vector<JoinInput> inputs(node.inputs.size());
    for (size_t turn = 0; turn < inputs.size(); ++turn) {
      const size_t i = right_first ? 1 - turn : turn;
      inputs[i] = {Plan(node.inputs[i]), AliasesIn(node.inputs[i])};
    }
    if (is_inner) return PlanInnerJoins(std::move(inputs), join.conditions, node.needed, builder_);
    logical::ColumnSet kept = logical::ColumnsIn(join.conditions);
    kept.insert(node.needed.begin(), node.needed.end());
    return BinaryJoin(inputs[0], inputs[1], join, kept, builder_).Build().rows;
  }

  // Teradata numbers spools from the result downwards, and an aggregate takes a number that no step shows.
  Fragment Plan(const logical::Aggregate& aggregate, const Node& node) {
    const Node& input = node.inputs.front();
    builder_.NewSpool();
    const uint32_t reserved = input.As<logical::Join>() != nullptr ? builder_.NewSpool() : 0;
    Fragment rows = Plan(input);
    rows.reserved_spool = reserved;
    return PlanAggregate(aggregate, std::move(rows), input.needed, node.needed, builder_);
  }

  Fragment Plan(const logical::Top& top, const Node& node) {
    return PlanTop(top, Plan(node.inputs.front()), node.inputs.front().needed, builder_);
  }

  Fragment Plan(const logical::Window& window, const Node& node) {
    return PlanWindow(window, Plan(node.inputs.front()), node.inputs.front().needed, node.needed, builder_);
  }

  Fragment Plan(const logical::ObjectAccess& access, const Node& node) {
    Fragment rows{.columns = access.columns,
                  .distribution = Distribution(builder_.all_amps()),
                  .size = {std::max(access.rows, 1.0), step::Estimate::NO}};
    *rows.step.mutable_objects() = access.step;
    if (node.inputs.empty()) return rows;
    Fragment written = PlanStoredInput(node);
    rows.distribution = Distribution(written.amps());
    rows.size.rows = static_cast<double>(written.amps().size());
    rows.seconds = written.seconds;
    step::ObjectsStep::Write& write = *rows.step.mutable_objects()->mutable_write();
    *write.mutable_values() = RowLayout(written.columns).Locate(access.values);
    *write.mutable_source() = written.TakeSource();
    return rows;
  }

  Fragment Plan(const logical::Sample& sample, const Node& node) { return PlanSample(sample, PlanStoredInput(node)); }

  Fragment Plan(const logical::Union& all, const Node& node) {
    const size_t seeds = node.inputs.size() - all.recursive_inputs;
    Fragment rows = SpoolInputs(all, node, 0, seeds);
    if (all.recursive_inputs == 0) return rows;

    // Each round adds its rows to the result, and then replaces them by those that follow from them.
    previous_round_ = std::move(rows);
    previous_round_.distribution = Distribution(builder_.all_amps());
    Fragment result{.columns = all.columns};
    const size_t first_step = builder_.plan().steps.size();
    builder_.Append(previous_round_, all.columns, result);
    builder_.RepeatFrom(first_step, SpoolInputs(all, node, seeds, node.inputs.size()), previous_round_);
    result.size.confidence = step::Estimate::NO;
    return result;
  }

  Fragment SpoolInputs(const logical::Union& all, const Node& node, size_t begin, size_t end) {
    Fragment rows{.columns = all.columns};
    for (size_t i = begin; i < end; ++i) builder_.Append(Plan(node.inputs[i]), all.values[i], rows);
    return rows;
  }

  PlanBuilder& builder_;
  std::map<const logical::SharedQuery*, Fragment> shared_;
  Fragment previous_round_;
};

bool HasAtMostOneRow(const Fragment& rows) {
  return rows.source().has_one_row() || FindsOneRowAtMost(rows.source().table());
}

}  // namespace

Fragment PlanRows(logical::Query& query, PlanBuilder& builder) {
  TreePlanner planner(builder);
  const SharedQueries shared =
      Rewrite(query, {builder.columns(), builder.environment(), builder.config(), builder.estimator()});
  for (const auto& source : shared) builder.estimator().Study(source->query.root);
  builder.estimator().Study(query.root);
  for (const auto& source : shared) planner.SpoolShared(*source);
  return planner.Plan(query.root);
}

void PlanSelect(resolved::Select select, PlanBuilder& builder) {
  step::Target target;
  target.set_spool(builder.NewSpool());  // first, so that the answer is Spool 1
  Fragment rows = PlanRows(select.query, builder);
  const RowLayout layout(rows.columns);
  const bool is_direct = HasAtMostOneRow(rows);
  const bool is_sorted = !is_direct && !select.query.order.empty();
  target.set_role(is_direct ? step::Target::DIRECT : step::Target::ANSWER);
  *target.mutable_columns() = layout.Locate(select.query.outputs);
  if (is_sorted) {
    target.set_order(step::Target::SORT_KEY);
    *target.mutable_sort_keys() = layout.Locate(select.query.order);
  }

  step::Step& respond = builder.plan().respond.emplace();
  *respond.mutable_amps() = ToMessage(rows.amps());
  respond.mutable_respond()->set_spool(target.spool());
  respond.mutable_respond()->set_sorted(is_sorted);
  respond.set_folded(is_direct);

  const Volume answer{rows.size.rows, RowFormat::OfAnswerSpool(TypesOf(select.columns)).typical_row_bytes()};
  const Volume on_amp = answer.SharedBy(rows.amps().size());
  const double seconds =
      is_direct ? 0 : builder.cost().Write(on_amp) + builder.cost().Sort(is_sorted ? on_amp.rows : 0);
  builder.AddProducer(std::move(rows), std::move(target), answer, seconds);
  builder.plan().columns = std::move(select.columns);
}

}  // namespace tdsim::pe
