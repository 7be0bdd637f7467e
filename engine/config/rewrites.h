#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace tdsim {

// What the optimizer does only to save work. Switching one off changes plans and costs, never an answer.
enum class OptionalRewrite : uint8_t {
  kFoldProjections,
  kFactorDisjunctions,
  kOuterToInner,
  kPushDownPredicates,
  kTransitiveClosure,
  kRestrictGroups,
  kPruneColumns,
  kDeriveNotNull,
  kDistinctSubqueries,
  kAggregateEarly,
  kExhaustiveJoinOrder,
};

// As the setting `rewrites_off` spells them, in the same order.
inline constexpr auto kRewriteNames = std::to_array<std::string_view>(
    {"fold_projections", "factor_disjunctions", "outer_to_inner", "push_down_predicates", "transitive_closure",
     "restrict_groups", "prune_columns", "derive_not_null", "distinct_subqueries", "aggregate_early",
     "exhaustive_join_order"});

using RewriteSet = std::bitset<kRewriteNames.size()>;

}  // namespace tdsim
