#include "pe/optimizer/rewrites/rewrites.h"

namespace tdsim::pe {
namespace {

using Readings = std::map<const logical::SharedQuery*, size_t>;

void ListShared(logical::Node& root, SharedQueries& listed, Readings& readings) {
  ForEachNode(root, [&](logical::Node& node) {
    const auto* rows = node.As<logical::SharedRows>();
    if (rows == nullptr || readings[rows->source.get()]++ > 0) return;
    ListShared(rows->source->query.root, listed, readings);
    listed.push_back(rows->source);
  });
}

// A shared query with a single reader needs no spool, and takes the reader's conditions like any derived table.
SharedQueries InlineUnshared(logical::Query& query) {
  SharedQueries shared;
  Readings readings;
  ListShared(query.root, shared, readings);
  const auto is_unshared = [&](const std::shared_ptr<logical::SharedQuery>& source) {
    const auto* all = source->query.root.As<logical::Union>();
    return readings[source.get()] == 1 && (all == nullptr || all->recursive_inputs == 0);
  };
  const auto inline_unshared = [&](logical::Node& node) {
    const auto* rows = node.As<logical::SharedRows>();
    if (rows == nullptr || !is_unshared(rows->source)) return;
    logical::Query& source = rows->source->query;
    logical::Project project;
    for (size_t i = 0; i < rows->columns.size(); ++i)
      project.definitions.push_back({rows->columns[i], source.outputs[i]});
    node = Above(std::move(source.root), std::move(project));
  };
  SharedQueries remaining;
  std::ranges::remove_copy_if(shared, std::back_inserter(remaining), is_unshared);
  for (const auto& source : shared) ForEachNode(source->query.root, inline_unshared);
  ForEachNode(query.root, inline_unshared);
  return remaining;
}

void RewriteAlone(logical::Query& query, const Rewriting& rewriting) {
  IsolateRandom(query, rewriting.columns);
  SplitDistinctAggregates(query.root, rewriting);
  const Config& config = rewriting.config;
  if (config.Allows(OptionalRewrite::kFoldProjections)) FoldProjections(query);
  if (config.Allows(OptionalRewrite::kFactorDisjunctions)) FactorDisjunctions(query.root, rewriting.environment);
  if (config.Allows(OptionalRewrite::kOuterToInner)) ConvertOuterJoins(query.root);
  PushDownPredicates(query.root, config);
  if (config.Allows(OptionalRewrite::kTransitiveClosure)) {
    CloseTransitively(query.root, rewriting.environment);
    PushDownPredicates(query.root, config);
  }
  if (config.Allows(OptionalRewrite::kRestrictGroups)) RestrictGroups(query.root, rewriting);
  PruneColumns(query, config);
}

}  // namespace

SharedQueries Rewrite(logical::Query& query, const Rewriting& rewriting) {
  UnnestSubqueries(query, rewriting);
  SharedQueries shared = InlineUnshared(query);
  RewriteAlone(query, rewriting);
  // Readers come first, to say which outputs they want.
  for (const auto& source : SharedQueries(shared.rbegin(), shared.rend())) {
    ExprList wanted;
    for (const size_t position : source->wanted) wanted.push_back(source->query.outputs[position]);
    source->query.outputs = std::move(wanted);
    RewriteAlone(source->query, rewriting);
  }
  return shared;
}

}  // namespace tdsim::pe
