// The machine that runs a system must leave no mark on its answers or its counters.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>

#include "tests/system/shop.h"

namespace tdsim::test {
namespace {

// Every kind of step. Some queries leave their order open on purpose: even that must repeat.
constexpr auto kWorkload = std::to_array<const char*>({
    "SELECT * FROM sale WHERE amount = 3",
    "SELECT * FROM sale WHERE id = 77",
    "SELECT id, note FROM sale ORDER BY amount DESC",
    "SELECT TOP 50 id FROM sale ORDER BY amount",
    "SELECT TOP 50 id FROM sale",
    "SELECT DISTINCT amount, store_id FROM sale",
    "SELECT note, SUM(amount) FROM sale GROUP BY note ORDER BY note",
    "SELECT store_id, SUM(id / 7E0), COUNT(DISTINCT amount) FROM sale GROUP BY 1 ORDER BY 1",
    "SELECT s.id, r.amount FROM sale s JOIN refund r ON r.id = s.id ORDER BY 1",
    "SELECT s.id, r.id FROM sale s FULL JOIN refund r ON r.sale_id = s.id AND r.amount > 3 ORDER BY 1, 2",
    "SELECT name, SUM(amount) FROM sale JOIN store ON store.id = store_id GROUP BY 1 ORDER BY 1",
    "SELECT COUNT(*) FROM sale, store WHERE amount < store.id",
    "SELECT id FROM sale WHERE amount IN (SELECT amount FROM refund WHERE refund.id < sale.id + 3) AND id < 300",
    "SELECT id FROM sale WHERE id + 9 NOT IN (SELECT sale_id FROM refund) ORDER BY 1",
    "SELECT id, (SELECT STDDEV_SAMP(amount) FROM sale WHERE store_id < store.id) FROM store ORDER BY 1",
    "SELECT amount FROM sale EXCEPT ALL SELECT amount FROM refund WHERE id > 50 ORDER BY 1",
    "SELECT id, AVG(id / 7E0) OVER (PARTITION BY store_id ORDER BY amount ROWS 5 PRECEDING) FROM sale",
    "SELECT store_id, amount, COUNT(*) FROM sale GROUP BY ROLLUP (store_id, amount) ORDER BY 1, 2",
    "SELECT id, SAMPLEID, RANDOM(1, 99), RANDOM(1, 99) FROM sale SAMPLE 0.2, 0.1",
    "CREATE TABLE heap AS (SELECT store_id, note FROM sale) WITH DATA NO PRIMARY INDEX",
    "SELECT * FROM TDAMPCOPY(ON heap USING AMPList(1, 2)) AS part",
    "INSERT INTO sale VALUES (-1, 0, 0, 'one more')",
    "INSERT INTO sale SELECT id + 100000, store_id, amount, note FROM sale WHERE amount < 10",
    "UPDATE sale SET amount = amount + 1 WHERE store_id = 3",
    "UPDATE sale SET id = -id - 2 WHERE store_id = 4",
    "DELETE FROM sale WHERE sale.id = refund.sale_id AND refund.amount = 0",
    "SELECT * FROM sale",
});

// A line for each step's Parsing Engine and for each of its AMPs.
Lines DescribeTrace(const Trace& trace) {
  Lines lines;
  const auto add = [&](std::string line, const Counters& counters) {
    for (const auto& [name, field] : kCounterFields) {
      if (counters.*field != 0) line += fmt::format(" {}={}", name, counters.*field);
    }
    lines.push_back(std::move(line));
  };
  for (const StepCost& step : trace) {
    add(fmt::format("{} PE", step.name), step.pe);
    for (const AmpCost& amp : step.amps) add(fmt::format("{} AMP {}", step.name, Raw(amp.amp)), amp.counters);
  }
  return lines;
}

std::string FirstDifference(const Lines& a, const Lines& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  if (in_a == a.end() && in_b == b.end()) return "";
  return fmt::format("line {}: '{}' against '{}'", in_a - a.begin(), in_a == a.end() ? "" : *in_a,
                     in_b == b.end() ? "" : *in_b);
}

TEST_CASE("determinism: threads and memory budgets change no answer and no counter") {
  std::string simulated;
  SUBCASE("the BYNET keeps senders apart") { simulated = "amps=6 block_size=8KiB "; }
  SUBCASE("it mixes them") { simulated = "amps=33 block_size=8KiB "; }
  Shop reference(simulated + "threads=1");
  std::vector<Answer> expected;
  for (const char* sql : kWorkload) expected.push_back(reference.client.Run(sql));

  for (const std::string machine : {"threads=1", "threads=2", "threads=5", "spool_memory=0", "work_memory=0",
                                    "work_memory=200KiB spool_memory=200KiB", "block_cache=0"}) {
    CAPTURE(machine);
    Shop shop(simulated + machine);
    CHECK(FirstDifference(DescribeTrace(shop.load_trace), DescribeTrace(reference.load_trace)) == "");
    for (size_t request = 0; request < kWorkload.size(); ++request) {
      const std::string sql = kWorkload[request];
      CAPTURE(sql);
      const Answer answer = shop.client.Run(sql);
      CHECK(FirstDifference(answer.rows, expected[request].rows) == "");
      CHECK(FirstDifference(DescribeTrace(answer.trace), DescribeTrace(expected[request].trace)) == "");
    }
  }
}

TEST_CASE("determinism: a sort of more runs than can be merged at once is stable") {
  const std::string sql = "SELECT sale.id, store.id FROM sale, store WHERE store.id < 9 ORDER BY amount";
  const Lines in_memory = Shop("amps=1").client.Rows(sql);
  CHECK(FirstDifference(Shop("amps=1 work_memory=0").client.Rows(sql), in_memory) == "");
}

TEST_CASE("determinism: a warm cache makes a query no cheaper") {
  Shop shop;
  const std::string sql = "SELECT SUM(amount) FROM sale";
  const Trace first = shop.client.Run(sql).trace;
  CHECK(FirstDifference(DescribeTrace(shop.client.Run(sql).trace), DescribeTrace(first)) == "");
}

}  // namespace
}  // namespace tdsim::test
