#include "pe/parser/parser.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "engine/base/error.h"

namespace tdsim::pe {
namespace {

std::optional<RequestError> ParseFailure(std::string_view sql) {
  try {
    ParseRequest(sql);
    return std::nullopt;
  } catch (const RequestError& error) {
    return error;
  }
}

int ParseErrorOf(std::string_view sql) {
  const std::optional<RequestError> error = ParseFailure(sql);
  return error ? static_cast<int>(error->code()) : 0;
}

// Operators in prefix form, and anything else as it was written.
std::string Shape(const ast::Expression& expression) {
  const auto* operation = expression.As<ast::Operation>();
  if (operation == nullptr) return std::string(expression.text);
  std::string shape = fmt::format("[{}", operation->function);
  for (const ast::Expression& operand : expression.operands) shape += " " + Shape(operand);
  return shape + "]";
}

std::string ShapeOfCondition(const std::string& condition) {
  const std::string sql = "SELECT 1 WHERE " + condition;
  return Shape(*std::get<ast::Select>(ParseRequest(sql).statements.front().As<ast::Query>()->body).where);
}

std::string Times(size_t count, std::string_view text) {
  std::string repeated;
  for (size_t i = 0; i < count; ++i) repeated += text;
  return repeated;
}

TEST_CASE("parser: operators bind as in Teradata, and all from left to right") {
  CHECK(Shape(ParseValueText("a + b * c MOD d")) == "[+ a [MOD [* b c] d]]");
  CHECK(Shape(ParseValueText("-a ** b ** c")) == "[** [** [NEGATE a] b] c]");
  CHECK(Shape(ParseValueText("a || b - c")) == "[|| a [- b c]]");
  CHECK(ShapeOfCondition("NOT a GE 1 AND b ^= 2 OR c IS NOT NULL") ==
        "[OR [AND [NOT [>= a 1]] [<> b 2]] [NOT [IS NULL c]]]");
}

TEST_CASE("parser: a literal takes the smallest type that holds it") {
  const auto type_of = [](std::string_view text) { return ParseValueText(text).As<ast::Literal>()->type.ToString(); };
  CHECK(type_of("127") == "BYTEINT");
  CHECK(type_of("-128") == "BYTEINT");
  CHECK(type_of("128") == "SMALLINT");
  CHECK(type_of("2147483648") == "DECIMAL(10,0)");
  CHECK(type_of("1.50") == "DECIMAL(3,2)");
  CHECK(type_of("1e3") == "FLOAT");
  CHECK(type_of("'O''Hara'") == "VARCHAR(6)");
  CHECK(type_of("'0A1'XB") == "BYTE(2)");
  CHECK(type_of("TIMESTAMP '2021-03-05 10:00:00.25'") == "TIMESTAMP(2)");
}

TEST_CASE("parser: semicolons in strings, names and comments do not end a statement") {
  CHECK(ParseRequest("SEL ';' AS \"a;b\" /* ; */ -- ;\n; ; SEL 2").statements.size() == 2);
  CHECK(ParseRequest(" -- nothing\n;").statements.empty());
}

TEST_CASE("parser: the rules for names apply after their Unicode escapes") {
  CHECK(ParseTableNameText("U&\"a#0020\" UESCAPE '#'").name == "a");
  CHECK(ParseTableNameText("U&\"" + Times(128, "#0061") + "\" UESCAPE '#'").name == Times(128, "a"));
  CHECK(ParseErrorOf("SELECT 1 AS U&\"#0020\" UESCAPE '#'") == 3706);
}

TEST_CASE("parser: a syntax error names the two tokens around it, and points at the second") {
  const RequestError error = ParseFailure("SELECT a FROM t LIMIT 5").value();
  CHECK(std::string(error.what()) == "Syntax error: expected something between the word 't' and the 'LIMIT' keyword.");
  CHECK(error.text_offset() == 16);
}

TEST_CASE("parser: what Teradata refuses is refused with its number") {
  for (const auto& [sql, number] : std::vector<std::pair<std::string, int>>{
           {"SELECT 1 WHERE a != 1", 3704},
           {"INSERT INTO t VALUES (1), (2)", 3706},
           {"SELECT IFNULL(a, 1) FROM t", 3706},
           {"SELECT (a = 1) FROM t", 3706},
           {"SELECT CAST(1 AS DECIMAL(39))", 3784},
           {"SELECT DATE '2021-02-29'", 3706},
           {"TRUNCATE TABLE t", 3706},
           {"DROP TABLE IF EXISTS t", 3707},
           {"SELECT 1 FROM t WHERE a", 3707},
           {"SELECT 1 FROM (SELECT 1 AS a)", 3707},
           {"SELECT 1 AS ct", 3707},
           {"SELECT 1 FROM t WHERE a = NULL", 3731},
           {"SELECT 'open", 3760},
           {"SELECT 1 /* open", 3776},
           {"SELECT '\xFF'", 6706},
           {"SELECT DISTINCT TOP 1 a FROM t", 6916},
       }) {
    CAPTURE(sql);
    CHECK(ParseErrorOf(sql) == number);
  }
}

TEST_CASE("parser: Teradata SQL that tdsim lacks is named as such") {
  for (const std::string sql : {
           "SELECT XMLAGG(a) FROM t",
           "CREATE TABLE t (a XML)",
           "CREATE TABLE t (a INTEGER) PARTITION BY COLUMN",
           "CREATE JOIN INDEX j AS SELECT a FROM t",
           "COLLECT DEMOGRAPHICS FOR t INTO q",
       }) {
    CAPTURE(sql);
    CHECK(ParseErrorOf(sql) == 99001);
  }
}

TEST_CASE("parser: no depth of nesting overflows the stack") {
  constexpr size_t kDeep = 100'000;
  for (const std::string& sql : {
           "SELECT " + Times(kDeep, "("),
           "SELECT " + Times(kDeep, "- "),
           "SELECT " + Times(kDeep, "ABS("),
           "SELECT " + Times(kDeep, "CASE "),
           "SELECT 1" + Times(kDeep, " + 1"),
           "SELECT 1" + Times(kDeep, " (INTEGER)"),
           "SELECT 1 WHERE " + Times(kDeep, "NOT "),
           "SELECT 1 FROM " + Times(kDeep, "("),
           Times(kDeep, "SELECT * FROM ("),
           Times(kDeep, "("),
       }) {
    CAPTURE(sql.substr(0, 40));
    CHECK(ParseErrorOf(sql) == 3710);
  }
  CHECK(ParseErrorOf("SELECT 1 FROM t" + Times(kDeep, " CROSS JOIN t")) == 99002);
}

TEST_CASE("parser: a long list is not a deep one") {
  CHECK(ParseErrorOf("SELECT 1 WHERE a = 1" + Times(10'000, " OR a = 1")) == 0);
  CHECK(ParseErrorOf("SELECT 1 WHERE a IN (1" + Times(10'000, ", 1") + ")") == 0);
}

TEST_CASE("parser: too many groups are refused before they are copied into each grouping set") {
  CHECK(ParseErrorOf("SELECT 1 FROM t GROUP BY CUBE (a, b)" + Times(2046, ", c")) == 0);
  CHECK(ParseErrorOf("SELECT 1 FROM t GROUP BY CUBE (a, b)" + Times(2047, ", c")) == 99002);
}

TEST_CASE("parser: every beginning of a request parses, or fails with a numbered error") {
  const std::string sql =
      "LOCK ROW FOR ACCESS SEL TOP 5 PERCENT WITH TIES x.*, TRIM(LEADING '0' FROM a (FORMAT '99')) AS b, CASE c WHEN 1 "
      "THEN DATE '2020-01-31' + INTERVAL '1' DAY END FROM TDAMPCOPY(ON d.\"t\" USING AMPList(0,1)) AS x LEFT JOIN (SEL "
      "1 "
      "AS e) y ON a NOT LIKE ALL ('%', '_') ESCAPE '!' GROUP BY 1 ORDER BY 2 DESC NULLS FIRST; CT t, NO FALLBACK (a "
      "DEC(9,2) NOT NULL DEFAULT -1.5e0 COMPRESS (1, 2), PRIMARY KEY (a)) NO PRIMARY INDEX; CD d AS PERM = 1e6, SPOOL "
      "= 1";
  CHECK(ParseErrorOf(sql) == 0);
  for (size_t length = 0; length < sql.size(); ++length) CHECK_NOTHROW(ParseFailure(sql.substr(0, length)));
}

}  // namespace
}  // namespace tdsim::pe
