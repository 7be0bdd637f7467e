// The functions that depend on the order of rows.
#include "engine/base/error.h"
#include "engine/expr/aggregate_function.h"
#include "engine/expr/conversion.h"

namespace tdsim {
namespace {

using step::WindowFunction;

WindowFunction::Frame FrameOf(std::optional<int64_t> first, std::optional<int64_t> last) {
  WindowFunction::Frame frame;
  if (first) frame.set_first(*first);
  if (last) frame.set_last(*last);
  return frame;
}

ExprPtr PositionOf(WindowFunction::Kind kind, const AggregateBinding& call) {
  WindowFunction function;
  function.set_kind(kind);
  return call.ordered(function, {});
}

// The rows of the partition, or those of them in which the one argument is not NULL.
ExprPtr CountPartition(const AggregateBinding& call, ExprList arguments = {}) {
  WindowFunction function;
  function.set_total(step::Aggregate::COUNT);
  return call.ordered(function, std::move(arguments));
}

ExprPtr NthValue(const AggregateBinding& call, int64_t nth, const WindowFunction::Frame& frame, ExprList arguments) {
  WindowFunction function;
  function.set_kind(WindowFunction::NTH_VALUE);
  function.set_nth(nth);
  function.set_ignores_nulls(call.ignores_nulls);
  *function.mutable_frame() = frame;
  return call.ordered(function, std::move(arguments));
}

ExprPtr ConvertedTo(const Type& type, const ExprPtr& value, const AggregateBinding& call) {
  return Implicitly(value, type, call.environment);
}

int64_t WidthIn(const ExprPtr& width, int64_t lowest) {
  const auto* value = width->type.is_integer() ? std::get_if<int64_t>(&width->constant) : nullptr;
  if (value == nullptr || *value < lowest || *value > kMaxFrameOffset) throw RequestError(ErrorCode::kBadWindowSize);
  return *value;
}

template <WindowFunction::Kind kKind>
ExprPtr BindPosition(AggregateBinding& call) {
  return ConvertedTo(Type::Of(TypeId::kInteger), PositionOf(kKind, call), call);
}

ExprPtr BindAverageRank(AggregateBinding& call) {
  const ExprPtr ends =
      call.Apply("+", {PositionOf(WindowFunction::RANK, call), PositionOf(WindowFunction::LAST_PEER, call)});
  return call.Apply("/", {AsFloat(ends, call.environment), MakeInteger(2)});
}

ExprPtr RowsBelow(const AggregateBinding& call) {
  return call.Apply("-", {PositionOf(WindowFunction::RANK, call), MakeInteger(1)});
}

ExprPtr BindPercentRank(AggregateBinding& call) {
  const ExprPtr others =
      call.Apply("NULLIF", {call.Apply("-", {CountPartition(call), MakeInteger(1)}), MakeInteger(0)});
  return call.Apply("COALESCE",
                    {call.Apply("/", {AsFloat(RowsBelow(call), call.environment), others}), MakeInteger(0)});
}

ExprPtr BindCumulativeShare(AggregateBinding& call) {
  return call.Apply("/",
                    {AsFloat(PositionOf(WindowFunction::LAST_PEER, call), call.environment), CountPartition(call)});
}

ExprPtr BindQuantile(AggregateBinding& call) {
  const ExprPtr scaled = call.Apply("*", {RowsBelow(call), AsBigInt(call.arguments[0], call.environment)});
  return ConvertedTo(Type::Of(TypeId::kInteger), call.Apply("/", {scaled, CountPartition(call)}), call);
}

template <int64_t kNth>
ExprPtr BindEndValue(AggregateBinding& call) {
  return NthValue(call, kNth, call.frame.value_or(FrameOf({}, {})), call.arguments);
}

// LAG looks backwards, and LEAD forwards.
template <int64_t kDirection>
ExprPtr BindNeighbour(AggregateBinding& call) {
  const int64_t distance = call.arguments.size() > 1 ? WidthIn(call.arguments[1], 0) : 1;
  ExprList arguments = {call.arguments[0]};
  if (call.arguments.size() > 2) arguments.push_back(ConvertedTo(arguments[0]->type, call.arguments[2], call));
  if (distance == 0) return NthValue(call, 1, FrameOf(0, 0), std::move(arguments));
  return NthValue(call, kDirection * distance, kDirection < 0 ? FrameOf({}, -1) : FrameOf(1, {}), std::move(arguments));
}

ExprPtr BindCumulativeSum(AggregateBinding& call) {
  call.frame = FrameOf({}, 0);
  return BindSum(call);
}

template <ExprPtr (*kBindTotal)(AggregateBinding&)>
ExprPtr BindMoving(AggregateBinding& call) {
  call.frame = FrameOf(1 - WidthIn(call.arguments[1], 1), 0);
  return kBindTotal(call);
}

ExprPtr BindMovingDifference(AggregateBinding& call) {
  WidthIn(call.arguments[1], 1);
  return call.Apply("-", {call.arguments[0], BindNeighbour<-1>(call)});
}

// The values in order, NULLs last, and the fraction of the way along them.
class Percentile {
 public:
  explicit Percentile(const AggregateBinding& call)
      : call_(call),
        value_(call.arguments.back()),
        fraction_(call.arguments.size() == 1 ? MakeConstant(int64_t{5}, Type::Decimal(1, 1)) : call.arguments[0]),
        row_(PositionOf(WindowFunction::ROW_NUMBER, call)),
        count_(CountPartition(call, {value_})) {
    const ExprPtr fraction = AsFloat(fraction_, call.environment);
    const auto* constant = std::get_if<double>(&fraction->constant);
    if (constant == nullptr || *constant < 0 || *constant > 1)
      throw RequestError(ErrorCode::kBadArgument, "PERCENTILE");
  }

  // The first value whose share of the rows reaches the fraction.
  ExprPtr Discrete() const {
    const ExprPtr place = call_.Apply("*", {count_, fraction_});
    const ExprPtr before = call_.Apply("-", {row_, MakeInteger(1)});
    const ExprPtr is_first =
        call_.Apply("OR", {call_.Apply("<", {before, place}), call_.Apply("=", {row_, MakeInteger(1)})});
    return ValueWhere(call_.Apply("AND", {call_.Apply(">=", {row_, place}), is_first}), value_);
  }

  ExprPtr Continuous() const {
    const ExprPtr place = call_.Apply("*", {call_.Apply("-", {count_, MakeInteger(1)}), fraction_});
    const ExprPtr whole = AsBigInt(place, call_.environment);
    const ExprPtr number = AsNumber(value_, call_.environment);
    const auto at = [&](int rows_on, const ExprPtr& value) {
      return ValueWhere(call_.Apply("=", {row_, call_.Apply("+", {whole, MakeInteger(rows_on)})}), value);
    };
    if (!value_->type.is_numeric()) throw NotSupported("An interpolated percentile of values other than numbers");
    // The gap between two exact values need not fit their type.
    const auto neighbour = [&](int rows_on) {
      const ExprPtr found = at(rows_on, number);
      return number->type.is_exact() ? AsDecimalFloat(found, call_.environment) : found;
    };
    const ExprPtr below = neighbour(1);
    const ExprPtr gap = call_.Apply("-", {call_.Apply("COALESCE", {neighbour(2), below}), below});
    const ExprPtr between = call_.Apply("+", {below, call_.Apply("*", {gap, at(1, call_.Apply("-", {place, whole}))})});
    return ConvertedTo(value_->type, between, call_);
  }

 private:
  ExprPtr ValueWhere(const ExprPtr& condition, const ExprPtr& value) const {
    return call_.total(step::Aggregate::MAX, call_.Apply("CASE", {condition, value, MakeConstant({}, value->type)}));
  }

  const AggregateBinding& call_;
  ExprPtr value_;
  ExprPtr fraction_;
  ExprPtr row_;
  ExprPtr count_;
};

ExprPtr BindDiscretePercentile(AggregateBinding& call) { return Percentile(call).Discrete(); }
ExprPtr BindContinuousPercentile(AggregateBinding& call) { return Percentile(call).Continuous(); }

using enum AggregateFunction::Form;

constexpr auto kOrderedAggregates = std::to_array<AggregateFunction>({
    {"ROW_NUMBER",
     kPosition,
     0,
     0,
     BindPosition<WindowFunction::ROW_NUMBER>,
     {"ROW_NUMBER() OVER (...)", "The row's place in its partition.", "ROW_NUMBER() OVER (ORDER BY y DESC)",
      "3, 2, 1"}},
    {"RANK",
     kPosition,
     0,
     0,
     BindPosition<WindowFunction::RANK>,
     {"RANK() OVER (... [WITH TIES LOW|HIGH|AVG|DENSE]); RANK(keys)",
      "The same, with equal rows sharing a place. The older form sorts in descending order.",
      "RANK() OVER (ORDER BY x / 3)", "1, 1, 3"}},
    {"RANK HIGH", kPosition, 0, 0, BindPosition<WindowFunction::LAST_PEER>},
    {"RANK AVG", kPosition, 0, 0, BindAverageRank},
    {"DENSE_RANK",
     kPosition,
     0,
     0,
     BindPosition<WindowFunction::DENSE_RANK>,
     {"DENSE_RANK() OVER (...)", "A rank without gaps.", "DENSE_RANK() OVER (ORDER BY x / 3)", "1, 1, 2"}},
    {"PERCENT_RANK",
     kPosition,
     0,
     0,
     BindPercentRank,
     {"PERCENT_RANK() OVER (...)", "The share of the other rows that rank lower.", "PERCENT_RANK() OVER (ORDER BY x)",
      "0, 0.5, 1"}},
    {"CUME_DIST",
     kPosition,
     0,
     0,
     BindCumulativeShare,
     {"CUME_DIST() OVER (...)", "The share of the rows that rank no higher.", "3 * CUME_DIST() OVER (ORDER BY x / 3)",
      "2, 2, 3"}},
    {"FIRST_VALUE",
     kValue,
     1,
     1,
     BindEndValue<1>,
     {"FIRST_VALUE(x [IGNORE NULLS]) OVER (...)", "The first value of the frame.", "FIRST_VALUE(y) OVER (ORDER BY x)",
      "2, 2, 2"}},
    {"LAST_VALUE",
     kValue,
     1,
     1,
     BindEndValue<-1>,
     {"LAST_VALUE(x [IGNORE NULLS]) OVER (...)",
      "The last value of the frame, which with ORDER BY and no ROWS ends at the row itself.",
      "LAST_VALUE(y) OVER (ORDER BY x)", "2, 6, 7"}},
    {"LAG",
     kValue,
     1,
     3,
     BindNeighbour<-1>,
     {"LAG(x [, n [, default]]) [IGNORE NULLS] OVER (...)", "The value n rows earlier.",
      "LAG(y, 1, 0) OVER (ORDER BY x)", "0, 2, 6"}},
    {"LEAD",
     kValue,
     1,
     3,
     BindNeighbour<1>,
     {"LEAD(x [, n [, default]]) [IGNORE NULLS] OVER (...)", "The value n rows later.",
      "LEAD(y, 2, 0) OVER (ORDER BY x)", "7, 0, 0"}},
    {"MEDIAN",
     kPercentile,
     1,
     1,
     BindContinuousPercentile,
     {"MEDIAN(x)", "The middle value, in the type of x.", "MEDIAN(y)", "6"}},
    {"PERCENTILE_CONT",
     kPercentile,
     2,
     2,
     BindContinuousPercentile,
     {"PERCENTILE_CONT(p) WITHIN GROUP (ORDER BY x)",
      "The value a fraction p of the way along, interpolated, in the type of x.",
      "PERCENTILE_CONT(0.75) WITHIN GROUP (ORDER BY x)", "4"}},
    {"PERCENTILE_DISC",
     kPercentile,
     2,
     2,
     BindDiscretePercentile,
     {"PERCENTILE_DISC(p) WITHIN GROUP (ORDER BY x)", "The first value at least that far along.",
      "PERCENTILE_DISC(0.75) WITHIN GROUP (ORDER BY x)", "6"}},
    {"CSUM", kLegacy, 1, 1, BindCumulativeSum, {"CSUM(x, keys)", "A running sum.", "CSUM(y, x)", "2, 8, 15"}},
    {"MSUM",
     kLegacy,
     2,
     2,
     BindMoving<BindSum>,
     {"MSUM(x, n, keys)", "The sum of the last n values.", "MSUM(y, 2, x)", "2, 8, 13"}},
    {"MAVG", kLegacy, 2, 2, BindMoving<BindAverage>, {"MAVG(x, n, keys)", "Their mean.", "MAVG(y, 2, x)", "2, 4, 6.5"}},
    {"MDIFF",
     kLegacy,
     2,
     2,
     BindMovingDifference,
     {"MDIFF(x, n, keys)", "The value less the one n rows earlier.", "COALESCE(MDIFF(y, 1, x), 0)", "0, 4, 1"}},
    {"QUANTILE",
     kLegacy,
     1,
     1,
     BindQuantile,
     {"QUANTILE(n, keys)", "Which of n equal parts the row is in, from 0 for the lowest keys.", "QUANTILE(2, x)",
      "0, 0, 1"}},
});

}  // namespace

std::span<const AggregateFunction> OrderedAggregates() { return kOrderedAggregates; }

}  // namespace tdsim
