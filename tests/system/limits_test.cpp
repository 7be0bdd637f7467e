// Past each stated limit a request fails with a numbered error, and the session goes on.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/client.h"
#include "tools/system/system.h"

namespace tdsim::test {
namespace {

// `count` copies of `pattern`, in which {0} is the number of the copy.
std::string Numbered(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

TEST_CASE("limits: a request that is too large") {
  System system;
  Client client(system);
  client.Run("CREATE TABLE t (a INTEGER, s VARCHAR(64000))");
  client.Run("INSERT INTO t VALUES (1, 'a')");
  for (const auto& [sql, number] : std::vector<std::pair<std::string, int>>{
           {"SELECT 1" + std::string(size_t{7} << 20U, ' '), 99002},
           {std::string(2'000'001, ';'), 3710},
           {"SELECT " + Numbered(201, "(") + "1" + Numbered(201, ")"), 3710},
           {"SELECT CONCAT(s" + Numbered(1001, ", s") + ") FROM t", 3710},
           {"SELECT " + Numbered(30, "NULLIF(") + "a" + Numbered(30, ", 1)") + " FROM t", 3710},
           {"SELECT 1 AS " + std::string(129, 'n'), 6724},
           {"SELECT '" + std::string(32'001, 'x') + "'", 99002},
           {"SELECT 1" + Numbered(2048, ", {0}"), 99002},
           {"SELECT 1 FROM t" + Numbered(128, ", t AS t{0}"), 99002},
           {"CREATE TABLE u (a INTEGER" + Numbered(2048, ", c{0} INTEGER") + ")", 3919},
           {"CREATE TABLE u (a VARCHAR(64001))", 3798},
           {"CREATE TABLE u (a INTEGER" + Numbered(17, ", c{0} CHAR(64000)") + ")", 3933},
           {"SELECT a" + Numbered(17, ", a (CHAR(64000))") + " FROM t", 9804},
       }) {
    CAPTURE(sql.substr(0, 60));
    CHECK(client.ErrorOf(sql) == number);
  }
  CHECK(client.Rows("SELECT a FROM t") == Lines{"1"});
}

TEST_CASE("limits: a regular expression that backtracks without end") {
  System system;
  Client client(system);
  // Each attempt is short, but there is one for every character.
  CHECK(client.ErrorOf("SELECT REGEXP_INSTR(RPAD('a', 30000, 'a') || '!b', '(a|a){1,14}b')") == 99002);
  CHECK(client.Rows("SELECT REGEXP_SIMILAR(RPAD('a', 30000, 'ab'), '(a|b)*')") == Lines{"1"});
}

TEST_CASE("limits: the trace of a recursive query stops growing, and its totals do not") {
  System system;
  Client client(system);
  client.Run("CREATE TABLE t (a INTEGER)");
  client.Run("INSERT INTO t VALUES (1)");
  const auto counting_to = [](int last) {
    return fmt::format(
        "WITH RECURSIVE r (n) AS (SELECT a FROM t UNION ALL SELECT n + 1 FROM r WHERE n < {}) SELECT SUM(n) FROM r",
        last);
  };
  CHECK(client.Rows(counting_to(1000)) == Lines{"500500"});
  CHECK(client.Run(counting_to(1000)).trace.size() == client.Run(counting_to(200)).trace.size());
  const auto steps = [&](int last) { return client.Cost(counting_to(last)).totals.steps; };
  CHECK(steps(1000) == steps(10) + 990 * (steps(11) - steps(10)));
  CHECK(PlanHas(client, "ANALYZE " + counting_to(1000), "in 1,000 rounds"));
}

}  // namespace
}  // namespace tdsim::test
