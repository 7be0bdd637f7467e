#include <absl/strings/escaping.h>
#include <doctest/doctest.h>

#include "engine/records/record_encoding.h"
#include "tests/tools/utilities/record_support.h"
#include "tools/utilities/records/field_expression.h"
#include "tools/utilities/records/record_writer.h"

namespace tdsim::utilities {
namespace {

using test::LayoutOf;
using test::RecordsIn;

std::string FromHex(std::string digits) {
  std::erase(digits, ' ');
  return absl::HexStringToBytes(digits);
}

// One record of these SQL values.
std::string RecordOf(std::initializer_list<std::string_view> values, const WriteOptions& options) {
  std::vector<Type> types;
  std::vector<std::vector<Value>> rows(1);
  for (const std::string_view sql : values) {
    const FieldExpression value = FieldExpression::OfValue(sql, {});
    types.push_back(value.type());
    rows[0].push_back(value.Constant());
  }
  std::string bytes;
  RecordWriter writer(SinkInto(bytes), types, options);
  writer.Write(Batch::FromValues(types, rows));
  writer.Close();
  return bytes;
}

std::string FieldOf(std::string_view value, const FieldStyle& style = {}) {
  return RecordOf({value}, {.format = {Format::kUnformat}, .style = style});
}

std::string ItemsIn(std::string text, const Delimiting& rules = {}, const Charset& charset = {}) {
  return RecordsIn(std::move(text), LayoutOf("a VARCHAR(6), b VARCHAR(6)"),
                   {.format = {.format = Format::kVarText, .delimiting = rules}, .charset = charset});
}

TEST_CASE("records: each format frames the same fields") {
  const auto framed = [](const RecordFormat& format) {
    return RecordOf({"7 (INTEGER)", "'ab'", "NULL (DATE)"}, {.format = format, .has_indicators = true});
  };
  const std::string fields = FromHex("20 07000000 02006162 00000000");
  CHECK(framed({Format::kFastLoad}) == FromHex("0D00") + fields + "\n");
  CHECK(framed({Format::kFastLoad, true}) == FromHex("0D000000") + fields + "\n");
  CHECK(framed({Format::kBinary}) == FromHex("0D00") + fields);
  CHECK(framed({Format::kText}) == fields + "\n");
  CHECK(framed({Format::kUnformat}) == fields);
  CHECK(framed({Format::kVarText}) == "7|ab|\n");
}

TEST_CASE("records: the bytes of each type") {
  CHECK(FieldOf("DATE '2024-03-15'") == FromHex("FBEC1200"));
  CHECK(FieldOf("DATE '2024-03-15'", {.ansi_dates = true}) == "2024-03-15");
  CHECK(FieldOf("-1.5 (DECIMAL(4,2))") == FromHex("6AFF"));
  CHECK(FieldOf("1 (DECIMAL(19,0))").size() == 16);
  CHECK(FieldOf("1 (DECIMAL(19,0))", {.decimal_digits = 18}) == FromHex("01000000 00000000"));
  CHECK_THROWS_AS(FieldOf("1E18 (DECIMAL(19,0))", {.decimal_digits = 18}), RequestError);
  CHECK(FieldOf("1E0") == FromHex("00000000 0000F03F"));
  CHECK(FieldOf("0 (NUMBER)") == FromHex("00"));
  CHECK(FieldOf("1.28 (NUMBER)") == FromHex("04 0200 8000"));
  CHECK(FieldOf("TIME '01:02:03.5+01:00'") == "01:02:03.5+01:00");
  CHECK(FieldOf("NULL (TIMESTAMP(0))") == std::string(19, ' '));
  CHECK(FieldOf("PERIOD '(1900-01-01, 2024-03-15)'") == FromHex("65000000 FBEC1200"));
  CHECK(FieldOf("'é€' (CHAR(3))") == "\xE9\x80 ");
  CHECK(FieldOf("'é' (CHAR(2))", {Charset::Named("utf8")}) == "é    ");
  CHECK(FieldOf("'é' (CHAR(2))", {Charset::Named("utf16")}) == FromHex("E900 2000"));
  CHECK(FieldOf("'日' (CHAR(1))") == "\x1A");
  CHECK_THROWS_AS(RecordOf({"'' (CHAR(40000), CHARACTER SET LATIN)", "'' (CHAR(30000), CHARACTER SET LATIN)"}, {}),
                  JobError);
}

TEST_CASE("records: an error table shows a record as it was sent, valid or not") {
  const std::vector<Type> types = {Type::Char(3), Type::Char(4, CharacterSet::kUnicode),
                                   Type::Varchar(1, CharacterSet::kUnicode), Type::Of(TypeId::kSmallInt)};
  const std::vector<std::vector<Value>> rows = {{"é  ", "é   ", "\xFF\xFF", Value()}};
  CHECK(EncodeRecord(Batch::FromValues(types, rows), 0, types, true) == FromHex("10 E92020 C3A92020 0200FFFF 0000"));
}

TEST_CASE("records: a binary record that does not fit is bad, and one that cannot be found ends the input") {
  const Layout layout = LayoutOf("n BYTEINT, t VARCHAR(1)");
  CHECK(RecordsIn(FromHex("0400 FF010061 0D  0100 41 0A  0300 020000 0A"), layout, {}) == "1[-1][a]2!A;3[2][]");
  CHECK(RecordsIn(FromHex("0400 01000041 0A"), layout, {.accepts_long_records = true}) == "1[1][]");
  CHECK(RecordsIn(FromHex("0500 0102004141 0A"), layout, {}).starts_with("1!"));
  CHECK(RecordsIn(FromHex("0300 010000 0A  0300 0100"), layout, {}) == "1[1][]lost");
  CHECK(RecordsIn(FromHex("0300 010000 41"), layout, {}) == "lost");
  CHECK(RecordsIn("ab\r\nc\nde", LayoutOf("t CHAR(2)"), {.format = {Format::kText}}) == "1[ab]2!c;3[de]");
  CHECK(RecordsIn(std::string(3 * kMaxRecordBytes, 'x'), layout, {.format = {Format::kText}}) == "lost");
  CHECK(RecordsIn("AAAAAAAA", LayoutOf("p PERIOD(DATE)"), {.format = {Format::kUnformat}}) == "1!AAAAAAAA;");
}

TEST_CASE("records: VARTEXT by default") {
  CHECK(ItemsIn("a|b\n|\n\"c\"| d\r\ne|f|surplus") == "1[a][b]2??3[\"c\"][ d\r]4[e][f]");
  CHECK(ItemsIn("a\n\n1234567|b\na|b\n") == "1!a;2!;3!1234567|b;4[a][b]");
  CHECK(ItemsIn("a|~|b|c\n", {.delimiter = "|~|"}) == "1[a][b|c]");
  CHECK(ItemsIn("\xE9|\x80\n") == "1[é][€]");
  CHECK(ItemsIn("\xEF\xBB\xBFé|\xE9\n", {}, Charset::Named("UTF8")) == "1[é][\xE9]");
  // The first character ends in the byte of a bar, and the second begins with a zero.
  CHECK(ItemsIn(FromHex("FFFE 417C 0001 7C00 6100 0A00"), {}, Charset::Named("UTF16")) == "1[籁Ā][a]");
  CHECK_THROWS_AS(CheckLayout(LayoutOf("n INTEGER"), {.format = {Format::kVarText}}), JobError);
  CHECK_THROWS_AS(ItemsIn("", {.delimiter = ""}), JobError);
}

TEST_CASE("records: the options of VARTEXT") {
  using enum Delimiting::Quoting;
  CHECK(ItemsIn("a|b|\n", {.accepts_surplus_items = false}) == "1!a|b|;");
  CHECK(ItemsIn("a\n", {.accepts_missing_items = true}) == "1[a]?");
  CHECK(ItemsIn("1234567|\n", {.cuts_long_items = true, .empty_is_null = false}) == "1[123456][]");
  CHECK(ItemsIn("a\\|b|\\\\\\x\n", {.delimiter_escape = "\\"}) == "1[a|b][\\\\x]");
  CHECK(ItemsIn(" a |  \n", {.trims_leading = true, .trims_trailing = true}) == "1[a]?");
  CHECK(ItemsIn("\"a|\"\"\"|\"\"\r\n5\"|\n\"a\"b|c\n\"a|b\n", {.quoting = kOptional}) ==
        "1[a|\"][]2[5\"]?3!\"a\"b|c;4!\"a|b;");
  CHECK(ItemsIn("<a>|b\n<a>>>|\n", {.quoting = kAlways, .open_quote = "<", .close_quote = ">"}) == "1!<a>|b;2[a>]?");
}

TEST_CASE("records: only those of the range are read") {
  RecordReader reader(SourceOfBytes("bad\nb\nc\nbad"), LayoutOf("t CHAR(1)"),
                      {.format = {Format::kText}, .first_record = 2, .last_record = 3});
  const Records records = reader.Next().value();
  CHECK((records.first_number == 2 && records.last_number() == 3 && !records.bad && reader.skipped() == 1));
  CHECK(!reader.Next());
}

TEST_CASE("records: positions, DROP, expressions, NULLIF and CONTINUEIF") {
  Layout layout = LayoutOf("tail CHAR(3), head CHAR(2), twice INTEGER");
  layout.fields[0].position = 3;
  layout.fields[0].dropped_trailing = ' ';
  layout.fields[0].null_if = "head = 'no' OR tail = 'X'";
  layout.fields[1].position = 1;
  layout.fields[1].null_if = "head = 'no'";
  layout.fields[2].expression = "2 * CAST(:head AS INTEGER)";
  const ReadOptions text{.format = {Format::kText}};
  CHECK(RecordsIn("21x  \nnoabc\n 4X  \n", layout, text) == "1[x][21][42]2!noabc;3?[ 4][8]");
  layout.fields.pop_back();
  layout.continuation = {1, "+"};
  CHECK(RecordsIn("+no\n abc\n 12a  \n+1", layout, text) == "1??2[a][12]lost");
  layout.fields[0].null_if = "nothing = 1";
  CHECK_THROWS_AS(CheckLayout(layout, text), RequestError);
}

TEST_CASE("records: a condition can ask whether a date or a time is absent") {
  Layout layout = LayoutOf("d DATE, t TIME(0)");
  layout.fields[0].null_if = "d = 0";
  layout.fields[1].null_if = "t = '' OR EXTRACT(YEAR FROM d) = 2024";
  const std::string bytes = FromHex("00000000") + "        " + FromHex("FBEC1200") + "10:00:00";
  CHECK(RecordsIn(bytes, layout, {.format = {Format::kUnformat}}) == "1??2[1240315]?");
  for (const char* sql : {"(SELECT 1)", "SUM(1)", "RANDOM(1, 2)", "?", "DEFAULT(d)", "t.d"}) {
    CHECK_THROWS_AS(FieldExpression::OfValue(sql, RecordShape::Of(layout, {})), RequestError);
  }
}

}  // namespace
}  // namespace tdsim::utilities
