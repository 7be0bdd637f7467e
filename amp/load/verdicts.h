#pragma once

#include "amp/rows/table_rules.h"

namespace tdsim::amp {

// The characters of a field's name that an error table keeps.
inline constexpr size_t kErrorFieldLength = 120;

// Why a row goes to an error table. `field` points into the step's rules.
struct Verdict {
  ErrorCode code{};
  std::string_view field;

  bool refuses() const { return code != ErrorCode{}; }
};

// Where SQL fails a whole request, a load refuses single rows. This keeps the first fault of each row of a batch.
class Verdicts {
 public:
  explicit Verdicts(size_t rows) : verdicts_(rows) {}

  const Verdict& operator[](size_t row) const { return verdicts_[row]; }
  void Refuse(size_t row, ErrorCode code, std::string_view field = {});

  Selection Passed() const { return RowsWhere(/*refused=*/false); }
  Selection Refused() const { return RowsWhere(/*refused=*/true); }

  // A row for which it fails gives NULL, and is refused unless `is_pardoned` says otherwise.
  using Pardon = std::function<bool(uint32_t row, ErrorCode)>;
  Vector Evaluate(const Expr& expr, const Rows& rows, std::string_view field, const Pardon& is_pardoned = {});

  // A value for each column of the table. Faults are put down to the column.
  Batch EvaluateRow(const ExprList& row, const Rows& rows, const Table& table);

  // For whole rows of the table: NOT NULL, and then CHECK.
  void CheckRules(const Rows& rows, const Table& table);

  // Where they belong. One that fits no partition is refused. The table must have a primary index.
  std::vector<RowKey> Place(const Rows& rows, const Table& table);

 private:
  Selection RowsWhere(bool refused) const;

  std::vector<Verdict> verdicts_;
};

// The lowest position that the expression reads, if it reads any.
std::optional<uint32_t> FirstColumnIn(const Expr& expr);

}  // namespace tdsim::amp
