// GROUP BY. ROLLUP and CUBE are spelled out as the grouping sets that they stand for.
#include "engine/schema/table.h"
#include "pe/parser/query_grammar.h"

namespace tdsim::pe {
namespace {

constexpr size_t kMaxGroupingSets = 256;

class GroupByParser {
 public:
  explicit GroupByParser(TokenCursor& in) : in_(in) {}

  ast::GroupBy Parse() {
    Sets sets = {{}};
    do sets = Combine(std::move(sets), ParseElement());
    while (in_.Accept(","));
    return {std::move(values_), std::move(sets)};
  }

 private:
  using Set = std::vector<size_t>;
  using Sets = std::vector<Set>;

  static void CheckCount(size_t sets) {
    if (sets > kMaxGroupingSets)
      throw RequestError(ErrorCode::kLimitExceeded, "The number of grouping sets", kMaxGroupingSets);
  }

  // Each set of the one together with each of the other.
  static Sets Combine(Sets firsts, const Sets& seconds) {
    CheckCount(firsts.size() * seconds.size());
    Sets combined;
    for (Set& first : firsts) {
      const size_t begin = combined.size();
      combined.insert(combined.end(), seconds.size() - 1, first);
      combined.push_back(std::move(first));
      for (size_t i = 0; i < seconds.size(); ++i)
        std::ranges::copy(seconds[i], std::back_inserter(combined[begin + i]));
    }
    return combined;
  }

  Sets ParseElement() {
    const TokenCursor::Nesting nesting(in_);
    const bool is_cube = in_.Accept("CUBE (");
    const bool is_rollup = !is_cube && in_.Accept("ROLLUP (");
    if (!is_cube && !is_rollup && !in_.Accept("GROUPING SETS (")) return {ParseSet()};
    Sets sets(is_cube || is_rollup ? 1 : 0);
    do {
      if (is_cube) {
        sets = Combine(std::move(sets), {ParseSet(), {}});
      } else {
        std::ranges::move(is_rollup ? Combine({sets.back()}, {ParseSet()}) : ParseElement(), std::back_inserter(sets));
      }
      CheckCount(sets.size());
    } while (in_.Accept(","));
    in_.Expect(")");
    return sets;
  }

  Set ParseSet() {
    if (in_.Accept("( )")) return {};
    ast::Expression value = ParseValue(in_);
    Set set;
    for (ast::Expression& part :
         value.As<ast::ValueList>() != nullptr ? std::move(value.operands) : Operands(std::move(value))) {
      set.push_back(values_.size());
      values_.push_back(std::move(part));
    }
    // The resolver would refuse them too, but only once every set has its copy.
    if (values_.size() > kMaxColumns)
      throw RequestError(ErrorCode::kLimitExceeded, "The number of groups and sort keys", kMaxColumns);
    return set;
  }

  TokenCursor& in_;
  std::vector<ast::Expression> values_;
};

}  // namespace

ast::GroupBy ParseGroupBy(TokenCursor& in) { return GroupByParser(in).Parse(); }

}  // namespace tdsim::pe
