#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "engine/types/text.h"
#include "tools/cli/printer.h"
#include "tools/cli/quantities.h"

namespace tdsim::cli {
namespace {

// Columns are measured on this many rows before any is written. A wider value further down widens its column there.
constexpr size_t kMeasuredRows = 1000;

constexpr std::string_view kNullCell = "NULL";
constexpr std::string_view kColumnGap = "  ";

using Cells = std::vector<std::optional<std::string>>;

// One answer on its way to the stream.
class AlignedTable {
 public:
  AlignedTable(const std::vector<Column>& columns, std::ostream& out, Style style)
      : columns_(columns), out_(out), style_(style), widths_(columns.size()) {
    for (const Column& column : columns) titles_.emplace_back(Printable(column.name));
    Measure(titles_);
  }

  void Add(const Batch& batch) {
    for (size_t row = 0; row < batch.rows; ++row) Measure(held_.emplace_back(CellsOf(batch, row)));
    if (held_.size() >= kMeasuredRows) Flush();
  }

  void Flush() {
    if (!std::exchange(has_header_, true)) {
      Cells rules;
      for (const size_t width : widths_) rules.emplace_back(std::string(width, '-'));
      out_ << style_.Bold(Line(titles_)) << '\n' << style_.Dim(Line(rules)) << '\n';
    }
    for (const Cells& cells : held_) out_ << Line(cells) << '\n';
    held_.clear();
  }

 private:
  static size_t WidthOf(const std::optional<std::string>& cell) {
    return cell ? DisplayWidth(*cell) : kNullCell.size();
  }

  Cells CellsOf(const Batch& batch, size_t row) const {
    Cells cells(columns_.size());
    for (size_t i = 0; i < cells.size(); ++i) {
      if (batch.columns[i].is_null(row)) continue;
      cells[i] = Printable(TrimTrailing(ToDriverText(batch.columns[i].Get(row), columns_[i].type)));
    }
    return cells;
  }

  void Measure(const Cells& cells) {
    for (size_t i = 0; i < cells.size(); ++i) widths_[i] = std::max(widths_[i], WidthOf(cells[i]));
  }

  std::string Line(const Cells& cells) const {
    std::string line;
    for (size_t i = 0; i < cells.size(); ++i) {
      const size_t padding = widths_[i] - WidthOf(cells[i]);
      const bool flush_right = columns_[i].type.is_numeric();
      line.append(flush_right ? padding : 0, ' ');
      line += cells[i] ? *cells[i] : style_.Dim(kNullCell);
      line.append(flush_right ? 0 : padding, ' ');
      line += kColumnGap;
    }
    line.resize(TrimTrailing(line).size());
    return line;
  }

  const std::vector<Column>& columns_;
  std::ostream& out_;
  Style style_;
  std::vector<size_t> widths_;
  Cells titles_;
  std::vector<Cells> held_;
  bool has_header_ = false;
};

class TablePrinter final : public Printer {
 public:
  TablePrinter(std::ostream& out, Style style, bool with_cost) : out_(out), style_(style), with_cost_(with_cost) {}

  void PrintResult(client::StatementResult& result) override {
    const std::string rows = FormatCount(result.activity_count, "row");
    if (result.columns.empty()) {
      out_ << (result.activity_count == 0 ? "OK" : "OK, " + rows) << '\n';
      return;
    }
    if (result.kind.starts_with("SHOW") && result.columns.size() == 1) return PrintDefinitions(result);
    AlignedTable table(result.columns, out_, style_);
    while (const auto batch = result.rows->Next()) table.Add(*batch);
    table.Flush();
    out_ << '(' << rows << ")\n";
  }

  void PrintSuccess(const CostSummary& cost, double wall_seconds) override {
    if (with_cost_) out_ << style_.Dim(FormatCost(cost, wall_seconds)) << "\n\n";
  }

 private:
  // Ready to be pasted. As in Teradata, the lines of a definition end in carriage returns.
  void PrintDefinitions(client::StatementResult& result) {
    while (const auto batch = result.rows->Next()) {
      for (size_t row = 0; row < batch->rows; ++row) {
        const Value value = batch->columns.front().Get(row);
        if (IsNull(value)) continue;
        const std::string text =
            absl::StrReplaceAll(ToDriverText(value, result.columns.front().type), {{"\r\n", "\r"}, {"\t", " "}});
        for (const auto line : absl::StrSplit(text, absl::ByAnyChar("\r\n")))
          out_ << Printable(std::string(line)) << '\n';
      }
    }
  }

  std::ostream& out_;
  Style style_;
  bool with_cost_;
};

}  // namespace

std::unique_ptr<Printer> MakeTablePrinter(std::ostream& out, Style style, bool with_cost) {
  return std::make_unique<TablePrinter>(out, style, with_cost);
}

}  // namespace tdsim::cli
