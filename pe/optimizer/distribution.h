#pragma once

#include "engine/expr/expr.h"
#include "engine/runtime/amp_group.h"
#include "engine/schema/partitioning.h"
#include "engine/steps/step.pb.h"

namespace tdsim::pe {

// `expr` without the conversions that change neither its value nor its row hash.
const Expr& HashedPart(const Expr& expr);

// Where a step needs its rows to be.
struct Placement {
  step::Target::Geography geography = step::Target::LOCAL;
  ExprList keys;   // whose row hash decides
  ExprPtr row_id;  // decides instead of keys
  AmpId amp{};
  bool in_hash_order = false;

  // What a join may also ask of a spool.
  bool without_nulls = false;  // in the join's keys
  bool distinct = false;
  uint32_t fan_out = 0;  // hash join partitions; more than one takes a spool, wherever the rows are

  const Partitioning* partitioning = nullptr;  // with in_hash_order: rows are ordered by their partition first

  static Placement Anywhere() { return {}; }
  static Placement Duplicated() { return {step::Target::DUPLICATED}; }
  static Placement OnAmp(AmpId amp) { return {.geography = step::Target::ONE_AMP, .amp = amp}; }
  static Placement DealtFrom(AmpId amp) { return {.geography = step::Target::DEALT, .amp = amp}; }
  static Placement Hashed(ExprList keys, bool in_hash_order) {
    return {.geography = step::Target::REDISTRIBUTED, .keys = std::move(keys), .in_hash_order = in_hash_order};
  }
};

// Where rows are.
class Distribution {
 public:
  Distribution() = default;

  // With keys, each row is on the AMP that owns their row hash.
  explicit Distribution(AmpGroup amps, const ExprList& keys = {});

  // Those that may have rows.
  const AmpGroup& amps() const { return amps_; }
  bool on_one_amp() const { return amps_.size() == 1; }

  // Whether the rows need not move.
  bool Satisfies(const Placement& placement) const;

  // The distribution once they have.
  Distribution After(const Placement& placement, int system_amps) const;

  // For each key, the position of an equal expression among `exprs`. Empty unless there is one for every key, in which
  // case rows that agree on `exprs` are on one AMP.
  std::vector<size_t> FindKeys(const ExprList& exprs) const;

  // Notes that the two are equal in every row, so that one may stand for the other as a key.
  void AddEquality(const ExprPtr& a, const ExprPtr& b);
  void AddEqualitiesOf(const Distribution& other);

  void AddAmps(const AmpGroup& amps) { amps_ = amps_.Union(amps); }

 private:
  AmpGroup amps_;
  std::vector<ExprList> keys_;  // for each, all the expressions known to equal it
};

}  // namespace tdsim::pe
