#pragma once

#include "engine/config/config.h"
#include "pe/optimizer/estimator.h"
#include "pe/resolver/logical_plan.h"

// Each rewrite turns a query into one with the same answer.
namespace tdsim::pe {

// What rewrites need in order to make new expressions, the settings that switch them off, and row estimates.
struct Rewriting {
  logical::ColumnFactory& columns;
  const Environment& environment;
  const Config& config;
  Estimator& estimator;
};

using SharedQueries = std::vector<std::shared_ptr<logical::SharedQuery>>;

// Applies all of the rewrites below, in their order, to the query and to the shared queries that it reads.
// Returns those, each after the ones that it reads itself.
SharedQueries Rewrite(logical::Query& query, const Rewriting& rewriting);

// Turns every subquery into a join. It does the shared queries too.
void UnnestSubqueries(logical::Query& query, const Rewriting& rewriting);

// Gives RANDOM a column of its own wherever a step would use its value twice, as in hashing a row and storing it.
void IsolateRandom(logical::Query& query, logical::ColumnFactory& columns);

// Turns an aggregate with DISTINCT into two: one that groups by the argument too, and one that finishes.
void SplitDistinctAggregates(logical::Node& node, const Rewriting& rewriting);

// Puts a derived table's expressions where its columns are used, so that its tables join the outer query's.
void FoldProjections(logical::Query& query);

// Turns (a AND b) OR (a AND c) into a AND (b OR c), which may bring a join's equality to light.
void FactorDisjunctions(logical::Node& node, const Environment& environment);

// Makes an outer join into an inner one, or a full one into a left one, if its padded rows are filtered out anyway.
void ConvertOuterJoins(logical::Node& node);

// Merges neighbouring inner joins, and moves each condition as near to its tables as it may go. Switched off, it still
// gives joins their equalities.
void PushDownPredicates(logical::Node& node, const Config& config);

// Copies comparisons with constants across the equalities of joins. They are then ready to be pushed down.
void CloseTransitively(logical::Node& node, const Environment& environment);

// Where groups are joined to a few rows of a table, sums only the groups that those rows can match.
void RestrictGroups(logical::Node& node, const Rewriting& rewriting);

// Notes on each node which columns are used above it, and drops the definitions and aggregates that are not. Switched
// off, it takes every column of a table as used.
void PruneColumns(logical::Query& query, const Config& config);

}  // namespace tdsim::pe
