// What is written in any format is read back the same.
#include <doctest/doctest.h>

#include "tests/support/property.h"
#include "tests/tools/utilities/record_support.h"
#include "tools/utilities/records/field_expression.h"
#include "tools/utilities/records/record_writer.h"

namespace tdsim::utilities {
namespace {

using test::Draw;
using test::DrawFrom;
using test::Expect;

struct TypeWithValues {
  std::string_view type;
  std::vector<std::string_view> literals;
};

// 10 and 2570 have line ends among their bytes.
const std::vector<TypeWithValues> kRoundTripTypes = {
    {"BYTEINT", {"-128", "127", "10"}},
    {"SMALLINT", {"-32768", "32767", "2570"}},
    {"INTEGER", {"-2147483648", "2147483647", "0", "10"}},
    {"BIGINT", {"-9223372036854775808", "9223372036854775807"}},
    {"FLOAT", {"-1.5E300", "0.1", "0"}},
    {"DECIMAL(2,1)", {"-9.9", "0.1"}},
    {"DECIMAL(4,4)", {"-.9999", ".0001"}},
    {"DECIMAL(9,2)", {"-9999999.99", "12.50"}},
    {"DECIMAL(18,0)", {"-999999999999999999", "7"}},
    {"DECIMAL(38,5)", {"-999999999999999999999999999999999.99999", "1.5"}},
    {"NUMBER", {"0", "-128", "128", "1E100", "-0.00000125", "99999999999999999999999999999999999999"}},
    {"NUMBER(6,2)", {"-1234.5", "100"}},
    {"DATE", {"DATE '0001-01-01'", "DATE '1899-12-31'", "DATE '9999-12-31'"}},
    {"TIME(0)", {"TIME '23:59:59'"}},
    {"TIME(3) WITH TIME ZONE", {"TIME '01:02:03.456-05:30'"}},
    {"TIMESTAMP(6)", {"TIMESTAMP '2024-02-29 10:00:00.000001'", "TIMESTAMP '0001-01-01 00:00:00'"}},
    {"TIMESTAMP(0) WITH TIME ZONE", {"TIMESTAMP '2024-03-15 10:00:00+14:00'"}},
    {"INTERVAL YEAR(4) TO MONTH", {"INTERVAL -'9999-11' YEAR TO MONTH", "INTERVAL '0-01' YEAR TO MONTH"}},
    {"INTERVAL DAY(2) TO SECOND(2)", {"INTERVAL -'3 04:05:06.07' DAY TO SECOND"}},
    {"PERIOD(DATE)", {"PERIOD '(1899-01-01, 2024-03-15)'"}},
    {"PERIOD(TIMESTAMP(0))", {"PERIOD '(2024-01-01 00:00:00, 2024-03-15 10:00:00)'"}},
    {"CHAR(4)", {"''", "'a|\"'", "'é'", "'abcd'"}},
    {"VARCHAR(12)", {"''", "' a|b '", "'\"x\"'", "'0123456789'", "'ÿ\\'"}},
    {"CHAR(3) CHARACTER SET UNICODE", {"'é'", "'ÄÖÜ'"}},
    {"BYTE(3)", {"'00FF7C'XB", "'01'XB"}},
    {"VARBYTE(4)", {"''XB", "'227C0000'XB"}},
};

struct DrawnTable {
  std::vector<Column> columns;
  std::vector<std::vector<Value>> rows;
};

DrawnTable DrawTable(bool has_nulls) {
  DrawnTable table{.rows = std::vector<std::vector<Value>>(Draw(0, 5))};
  for (int64_t i = Draw(1, 10); i > 0; --i) {
    const TypeWithValues drawn = DrawFrom(kRoundTripTypes);
    const auto cast = [&](std::string_view literal) {
      return FieldExpression::OfValue(fmt::format("CAST({} AS {})", literal, drawn.type), {});
    };
    table.columns.push_back({fmt::format("c{}", i), cast("NULL").type()});
    for (std::vector<Value>& row : table.rows) {
      row.push_back(has_nulls && Draw(0, 3) == 0 ? Value() : cast(DrawFrom(drawn.literals)).Constant());
    }
  }
  return table;
}

std::string Written(const DrawnTable& table, const WriteOptions& options) {
  std::string bytes;
  const std::vector<Type> types = TypesOf(table.columns);
  RecordWriter writer(SinkInto(bytes), types, options);
  writer.Write(Batch::FromValues(types, table.rows));
  Expect(writer.Close() == table.rows.size());
  return bytes;
}

// Each field is converted to its column's type, as a load would.
std::vector<std::vector<Value>> ReadBack(std::string bytes, const Layout& layout, const WriteOptions& written,
                                         std::span<const Column> columns) {
  RecordReader reader(std::make_unique<test::TricklingSource>(std::move(bytes), Draw(1, 200)), layout,
                      {.format = written.format, .charset = written.style.charset, .reads_ahead = Draw(0, 1) == 1});
  std::vector<std::vector<Value>> rows;
  while (const std::optional<Records> records = reader.Next()) {
    Expect(!records->bad && records->first_number == std::ssize(rows) + 1);
    rows.resize(records->last_number());
    for (const Column& column : columns) {
      const std::string cast = fmt::format("CAST({} AS {}{})", column.name, column.type.ToString(),
                                           column.type.id == TypeId::kDate ? " FORMAT 'YYYY-MM-DD'" : "");
      std::vector<FieldExpression::Failure> failures;
      const Vector values = FieldExpression::OfValue(cast, reader.shape()).Evaluate(records->batch, failures);
      Expect(failures.empty());
      for (size_t row = 0; row < values.size(); ++row) rows[records->first_number - 1 + row].push_back(values.Get(row));
    }
  }
  return rows;
}

WriteOptions DrawWriteOptions(Format format) {
  return {.format = {format, Draw(0, 1) == 1},
          .style = {Charset::Named(DrawFrom(std::array{"ASCII", "UTF8", "UTF16", "LATIN9_0A"})), Draw(0, 1) == 1},
          .writes_behind = Draw(0, 1) == 1};
}

TEST_CASE("records: every type comes back from every binary format") {
  test::CheckProperty([] {
    using enum Format;
    WriteOptions options = DrawWriteOptions(DrawFrom(std::array{kFastLoad, kBinary, kText, kUnformat}));
    options.has_indicators = Draw(0, 1) == 1;
    const DrawnTable table = DrawTable(options.has_indicators);
    const Layout layout{FieldsOf(table.columns, options.style), options.has_indicators};
    Expect(ReadBack(Written(table, options), layout, options, table.columns) == table.rows);
  });
}

TEST_CASE("records: every type comes back from VARTEXT with quotes") {
  test::CheckProperty([] {
    WriteOptions options = DrawWriteOptions(Format::kVarText);
    Delimiting& rules = options.format.delimiting;
    rules = {.delimiter = DrawFrom(std::array{"|", ",", "||", "é"}),
             .quoting = DrawFrom(std::array{Delimiting::Quoting::kOptional, Delimiting::Quoting::kAlways}),
             .quote_escape = DrawFrom(std::array{"", "\\"}),
             .accepts_surplus_items = false};
    DrawnTable table = DrawTable(/*has_nulls=*/true);
    Layout layout;
    for (const Column& column : table.columns) {
      if (column.type.is_bytes()) options.style.charset = {};  // an odd number of bytes is no UTF-16
      layout.fields.push_back({column.name, column.type.is_bytes() ? Type::Varbyte(100) : Type::Varchar(400)});
    }
    Expect(ReadBack(Written(table, options), layout, options, table.columns) == table.rows);
  });
}

TEST_CASE("records: any bytes give the same records however they arrive") {
  test::CheckProperty([] {
    const ReadOptions options{.format = {.format = static_cast<Format>(Draw(0, 4)),
                                         .delimiting = {.quoting = static_cast<Delimiting::Quoting>(Draw(0, 2)),
                                                        .delimiter_escape = DrawFrom(std::array{"", "\\"}),
                                                        .trims_leading = Draw(0, 1) == 1}},
                              .charset = Charset::Named(DrawFrom(std::array{"ASCII", "UTF8", "UTF16"})),
                              .first_record = Draw(1, 2)};
    const bool is_delimited = options.format.format == Format::kVarText;
    Layout layout = test::LayoutOf(is_delimited ? "a VARCHAR(3), b VARCHAR(2)" : "a VARCHAR(3), b NUMBER, c CHAR(2)");
    layout.has_indicators = !is_delimited && Draw(0, 1) == 1;
    layout.fields[0].null_if = "a = 'a'";
    std::string bytes(Draw(0, 60), '\0');
    for (char& byte : bytes) byte = DrawFrom(std::string_view("\0\0\0\1\2\5\n\n|\"\\ a\xC3\xFF", 15));
    Expect(test::RecordsIn(bytes, layout, options) == test::RecordsIn(bytes, layout, options, Draw(1, 7)));
  });
}

}  // namespace
}  // namespace tdsim::utilities
