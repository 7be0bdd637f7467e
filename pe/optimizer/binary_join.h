#pragma once

#include "pe/optimizer/join_strategy.h"

namespace tdsim::pe {

// One input of a join, and what EXPLAIN WHY calls it.
struct JoinInput {
  Fragment rows;
  std::string name;
};

// The join of two fragments, planned and priced but not yet in the plan. They must outlive it, unchanged.
class BinaryJoin {
 public:
  // `needed` holds every column that the conditions or anything after the join uses. It must outlive the join too.
  BinaryJoin(JoinInput& left, JoinInput& right, const logical::Join& join, const logical::ColumnSet& needed,
             PlanBuilder& builder);

  const JoinStrategy& strategy() const { return strategies_.front(); }

  // The result, with enough about it to price the joins that would follow. Its step is an empty JOIN.
  Fragment Preview() const;

  // Adds the steps that bring the two sides together, and consumes the inputs.
  JoinInput Build();

 private:
  void SplitConditions(const ExprList& conditions);
  void NoteUselessRows();
  Cardinality EstimateSize() const;
  Distribution ResultDistribution() const;
  Fragment Prepare(size_t side);
  void DescribeMatching(step::JoinStep& join, const Fragment& left, const Fragment& joined) const;

  logical::Join::Kind kind_;
  ExprPtr marker_;
  std::array<JoinInput*, 2> inputs_;
  const logical::ColumnSet* needed_;
  PlanBuilder* builder_;
  JoinProblem problem_;
  bool nulls_match_ = false;  // among the keys
  ExprList other_conditions_;
  std::vector<JoinStrategy> strategies_;
};

}  // namespace tdsim::pe
