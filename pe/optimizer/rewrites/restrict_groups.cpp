#include "pe/optimizer/rewrites/rewrites.h"

namespace tdsim::pe {
namespace {

// The restricting table is read a second time, so it must be the smaller one and lose most of its rows.
constexpr double kLargestRestrictingShare = 0.05;
constexpr double kLeastRowsPerRestrictingRow = 2;

logical::Node& WithoutFilter(logical::Node& node) {
  return node.As<logical::Filter>() != nullptr ? node.inputs.front() : node;
}

bool JoinsInner(const logical::Node& node) {
  const auto* join = node.As<logical::Join>();
  return join != nullptr && join->kind == logical::Join::Kind::kInner;
}

// A table with statistics, and the conditions on it.
struct FilteredTable {
  // Of `node` or, if that is an inner join, of its input that has the column.
  static std::optional<FilteredTable> Holding(const ExprPtr& column, logical::Node& node) {
    for (size_t i = 0; JoinsInner(node) && i < node.inputs.size(); ++i) {
      if (std::optional<FilteredTable> table = Holding(column, node.inputs[i])) return table;
    }
    const auto* scan = WithoutFilter(node).As<logical::Scan>();
    if (scan == nullptr || scan->table->statistics == nullptr) return std::nullopt;
    if (!logical::ColumnsIn(scan->columns).contains(column->column)) return std::nullopt;
    const auto* filter = node.As<logical::Filter>();
    return FilteredTable{node, *scan, filter != nullptr ? filter->conditions : ExprList()};
  }

  double RowsLeft(Estimator& estimator) const { return estimator.OfFilter(estimator.OfScan(scan), conditions).rows; }

  logical::Node& node;
  const logical::Scan& scan;
  ExprList conditions;
};

bool Pays(const FilteredTable& restricting, const FilteredTable& summed, Estimator& estimator) {
  const double rows = estimator.OfScan(restricting.scan).rows;
  return restricting.RowsLeft(estimator) <= kLargestRestrictingShare * rows &&
         summed.RowsLeft(estimator) >= kLeastRowsPerRestrictingRow * rows;
}

// `equality` is a condition of `join`, between the column of `group` and `partner`.
void RestrictGroup(logical::Node& join, logical::Node& summary, const logical::Definition& group,
                   const ExprPtr& equality, const ExprPtr& partner, const Rewriting& rewriting) {
  // A comparison that minds letter case would keep only a part of a group that does not.
  if (!group.value->is_column() || partner->type.case_specific > group.column->type.case_specific ||
      group.value->type != group.column->type)
    return;
  const std::optional<FilteredTable> restricting = FilteredTable::Holding(partner, join);
  const std::optional<FilteredTable> summed = FilteredTable::Holding(group.value, summary.inputs.front());
  if (!restricting || !summed || AnyVolatile(restricting->conditions)) return;
  if (!Pays(*restricting, *summed, rewriting.estimator)) return;

  const logical::Scan& first = restricting->scan;
  logical::Scan second = NewScan(first.table, first.shown_name, first.amps, rewriting.columns);
  logical::Replacements columns = logical::Pairing(first.columns, second.columns);
  columns[group.column->column] = group.value;
  ExprList conditions;
  for (const ExprPtr& condition : restricting->conditions) conditions.push_back(logical::Replace(condition, columns));
  summed->node = Joined(std::move(summed->node), logical::Filtered({std::move(second)}, std::move(conditions)),
                        {logical::Join::Kind::kInclusion, {logical::Replace(equality, columns)}});
}

void RestrictSummary(logical::Node& join, logical::Node& summary, const Rewriting& rewriting) {
  for (const ExprPtr& condition : join.As<logical::Join>()->conditions) {
    const ExprList& sides = condition->arguments;
    if (!condition->is_call("=") || !std::ranges::all_of(sides, &Expr::is_column)) continue;
    for (const logical::Definition& group : summary.As<logical::Aggregate>()->groups) {
      for (size_t side = 0; side < 2; ++side) {
        if (sides[side]->column == group.column->column)
          RestrictGroup(join, summary, group, condition, sides[1 - side], rewriting);
      }
    }
  }
}

}  // namespace

void RestrictGroups(logical::Node& node, const Rewriting& rewriting) {
  ForEachNode(node, [&](logical::Node& join) {
    if (!JoinsInner(join)) return;
    for (logical::Node& input : join.inputs) {
      logical::Node& summary = WithoutFilter(input);
      if (summary.As<logical::Aggregate>() != nullptr) RestrictSummary(join, summary, rewriting);
    }
  });
}

}  // namespace tdsim::pe
