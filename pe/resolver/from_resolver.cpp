#include "pe/resolver/from_resolver.h"

#include "engine/base/error.h"
#include "engine/expr/aggregate_function.h"
#include "pe/parser/parser.h"
#include "pe/resolver/changes/transitions.h"
#include "pe/resolver/named_queries.h"
#include "pe/resolver/normalize.h"
#include "pe/resolver/object_operators.h"
#include "pe/resolver/subquery_resolver.h"
#include "pe/resolver/view_resolver.h"
#include "pe/system/system_views.h"

namespace tdsim::pe {
namespace {

AmpGroup ListedAmps(const std::vector<int64_t>& numbers, int system_amps) {
  if (numbers.empty()) return AmpGroup::All(system_amps);
  std::vector<AmpId> amps;
  for (const int64_t number : numbers) {
    if (number < 0 || number >= system_amps) throw RequestError(ErrorCode::kNoSuchAmp, number, system_amps - 1);
    amps.push_back(static_cast<AmpId>(number));
  }
  return AmpGroup::Of(std::move(amps));
}

// EXPLAIN names the outermost view through which a table is read.
void NoteViewInTableNames(ExpandedView& view) {
  ForEachNode(view.query.root, [&](logical::Node& node) {
    auto* scan = node.As<logical::Scan>();
    if (scan == nullptr) return;
    scan->shown_name = fmt::format("{} in view {}.{}", scan->shown_name.substr(0, scan->shown_name.find(" in view ")),
                                   view.name.database, view.name.name);
  });
}

std::optional<ExpandedView> FindQueryNamed(const ast::TableName& name, ResolverContext& context) {
  if (NamedQueries* with = name.database.empty() ? context.names.with : nullptr) {
    if (std::optional<ResolvedQuery> named = with->Read(name.name)) return ExpandedView{name, *std::move(named)};
  }
  if (const Transitions* trigger = name.database.empty() ? context.names.transitions : nullptr) {
    if (std::optional<ResolvedQuery> rows = trigger->Read(name.name, context))
      return ExpandedView{name, *std::move(rows)};
  }
  if (std::optional<ExpandedView> built_in = ExpandSystemView(name, context)) return built_in;
  std::optional<ExpandedView> view = ExpandView(name, context);
  if (view) NoteViewInTableNames(*view);
  return view;
}

}  // namespace

void FromResolver::Add(const ast::FromItem& item) { Add(Resolve(item)); }

void FromResolver::Add(Part part) {
  scope_.Add(std::move(part.scope));
  trees_.push_back(std::move(part.tree));
}

void FromResolver::AddImplicit(const ast::TableName& qualifier, bool in_star) {
  if (qualifier.name.empty() || scope_.FindRelation(qualifier) != nullptr) return;
  if (context_.names.outer != nullptr && context_.names.outer->HasTable(qualifier)) return;
  if (trees_.size() >= kMaxJoinedTables)
    throw RequestError(ErrorCode::kLimitExceeded, "The number of joined tables", kMaxJoinedTables);
  Add(ResolvePart({qualifier}, !in_star));
}

void FromResolver::AddImplicit(const ast::Expression& expression) {
  if (const auto* column = expression.As<ast::ColumnName>()) AddImplicit(column->table);
  for (const ast::Expression& operand : expression.operands) AddImplicit(operand);
  const auto* call = expression.As<ast::AggregateCall>();
  if (call == nullptr || call->window == nullptr) return;
  if (FindAggregateFunction(call->function)->form == AggregateFunction::Form::kPercentile) {
    // Its order is one of its operands. To visit both would double the work with each level of nesting.
    for (const ast::Expression& key : call->window->partition) AddImplicit(key);
  } else {
    call->window->ForEachExpression([this](const ast::Expression& part) { AddImplicit(part); });
  }
}

logical::Node FromResolver::TakeTree() {
  if (trees_.empty()) return {logical::OneRow{}};
  if (trees_.size() == 1) return std::move(trees_.front());
  return {logical::Join{}, std::move(trees_)};
}

FromResolver::Part FromResolver::Resolve(const ast::FromItem& item) {
  return std::visit([&](const auto& node) { return ResolvePart(node); }, item.node);
}

FromResolver::Part FromResolver::ResolvePart(const ast::TableReference& reference, bool implicit) {
  context_.tables.Spend();
  if (std::optional<ExpandedView> view = FindQueryNamed(reference.table, context_)) {
    if (!reference.amps.empty()) throw RequestError(ErrorCode::kNotATable, reference.table.name);
    return Derive(std::move(view->query),
                  {view->name.database, reference.alias.empty() ? view->name.name : reference.alias, {}, implicit});
  }
  const TablePtr table = context_.TableNamed(reference.table);
  Relation relation{table->database, reference.alias.empty() ? table->name : reference.alias, {}, implicit};
  AmpGroup amps = ListedAmps(reference.amps, context_.environment.hash_map.amps());
  logical::Scan scan = logical::NewScan(table, relation.shown_name(), std::move(amps), context_.columns);
  for (auto value = scan.columns.begin(); const Column& column : table->columns) {
    relation.columns.push_back(
        {column.name, *value++, column.nullable, column.title, column.default_sql.value_or("NULL")});
  }
  relation.partitioning = &table->partitioning;
  relation.row_id = scan.columns.back();
  Part part{{std::move(scan)}};
  part.scope.Add(std::move(relation));
  return part;
}

FromResolver::Part FromResolver::ResolvePart(const ast::DerivedTable& derived) {
  context_.tables.Spend();
  const Temporarily<OuterQuery*> uncorrelated(context_.names.outer, nullptr);
  ResolvedQuery inner = ResolveSubquery(*derived.query, context_);
  inner.NameColumns(derived.column_names);
  return Derive(std::move(inner), {.name = derived.alias});
}

FromResolver::Part FromResolver::ResolvePart(const ast::NormalizedTable& table) {
  for (const ast::Expression& argument : table.arguments) {
    const auto* column = argument.As<ast::ColumnName>();
    if (column != nullptr && !column->table.name.empty() && scope_.FindRelation(column->table) != nullptr)
      throw NotSupported("A table function over a table of the same FROM clause");
  }
  const Temporarily<OuterQuery*> uncorrelated(context_.names.outer, nullptr);
  return Derive(ResolveNormalizedTable(table, context_), {.name = table.alias});
}

FromResolver::Part FromResolver::ResolvePart(const ast::ObjectOperator& call) {
  context_.tables.Spend();
  if (call.input == nullptr) return Derive(ResolveReadNos(call, context_), {.name = call.alias});
  Part input = Resolve(*call.input);
  ResolvedQuery written{std::move(input.tree)};
  for (const NamedColumn& column : input.scope.relations().front().columns)
    written.columns.push_back({column.name, column.name, column.value});
  return Derive(ResolveWriteNos(call, std::move(written), context_), {.name = call.alias});
}

FromResolver::Part FromResolver::Derive(ResolvedQuery inner, Relation relation) {
  logical::Project project;
  for (const OutputColumn& output : inner.columns) {
    const ExprPtr column = context_.columns.New(output.value->type, relation.name + "." + output.name);
    project.definitions.push_back({column, output.value});
    relation.columns.push_back({output.name, column, output.nullable, output.title});
  }
  logical::Node& core = inner.root.As<logical::Filter>() != nullptr ? inner.root.inputs.front() : inner.root;
  if (!core.inputs.empty() && core.As<logical::Join>() == nullptr && core.As<logical::Project>() == nullptr)
    core.materializes = relation.name;
  Part part{Above(std::move(inner.root), std::move(project))};
  part.scope.Add(std::move(relation));
  return part;
}

FromResolver::Part FromResolver::ResolvePart(const ast::JoinedTable& join) {
  using Kind = ast::JoinedTable::Kind;
  context_.layers.Spend();
  Part left = Resolve(*join.left);
  Part right = Resolve(*join.right);
  if (join.kind == Kind::kRight || join.kind == Kind::kFull) left.scope.MakeNullable();
  if (join.kind == Kind::kLeft || join.kind == Kind::kFull) right.scope.MakeNullable();
  left.scope.Add(std::move(right.scope));

  SelectStages refused(context_);
  ExpressionResolver expressions(context_, left.scope, &refused);
  logical::Join joining{.conditions = join.on ? Conjuncts(expressions.Resolve(*join.on)) : ExprList()};
  if (refused.aggregation.has_calls() || !refused.windowing.empty()) {
    throw RequestError(ErrorCode::kAggregateInJoin);
  }
  if (join.kind == Kind::kInner) {
    return {Filtered(Joined(std::move(left.tree), std::move(right.tree), {}), std::move(joining.conditions)),
            std::move(left.scope)};
  }
  joining.kind = join.kind == Kind::kFull ? logical::Join::Kind::kFull : logical::Join::Kind::kLeft;
  if (join.kind == Kind::kRight) std::swap(left.tree, right.tree);
  return {Joined(std::move(left.tree), std::move(right.tree), std::move(joining)), std::move(left.scope)};
}

}  // namespace tdsim::pe
