#include "tools/cli/demo.h"

#include <fmt/format.h>

#include <iostream>
#include <list>

#include "tools/bench/sample_table.h"
#include "tools/cli/extract_report.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/quantities.h"
#include "tools/cli/request.h"
#include "tools/client/new_table.h"

namespace tdsim::cli {
namespace {

constexpr bench::SalesShape kDemoSales = {.rows = 400'000, .stores = 50, .customers = 200'000};

// The other two tables are made from the sales, so that every sale finds its store and its customer.
constexpr auto kDemoTables = std::to_array<std::array<const char*, 3>>({
    {"store", "CREATE MULTISET TABLE store (store_id INTEGER, region VARCHAR(5)) PRIMARY INDEX (store_id)",
     "INSERT INTO store SELECT store_id, CASE WHEN store_id <= 30 THEN 'north' ELSE 'south' END FROM sale GROUP BY 1"},
    {"customer", "CREATE MULTISET TABLE customer (customer_id INTEGER, first_seen DATE) PRIMARY INDEX (customer_id)",
     "INSERT INTO customer SELECT customer_id, MIN(sold_on) FROM sale GROUP BY 1"},
});

class Tour {
 public:
  explicit Tour(client::Connector& system) : system_(system), session_(system_.Connect(SessionMode::kTera)) {
    for (const char* name : {"sale", "store", "customer"}) {
      if (const std::optional<Table> table = client::FindTable(*session_, name)) {
        throw UsageError(fmt::format("the demo makes a table {}, but there is one already", table->qualified_name()));
      }
    }
  }

  void LoadTables() {
    Chapter("Rows are spread over AMPs",
            fmt::format("An AMP is a worker with a disk of its own, and this system has {}. We load {}.\n"
                        "A hash of each row's primary index, here sale_id, picks its AMP.",
                        FormatCount(session_->config().amps), FormatCount(kDemoSales.rows, "sale")));
    const std::string create_sales = bench::CreateSalesSql("sale");
    Echo(create_sales);
    tables_.emplace_back(*session_, "sale", create_sales);
    bench::LoadSales(*session_, "sale", kDemoSales);
    for (const auto& [name, create, fill] : kDemoTables) {
      tables_.emplace_back(*session_, name, create);
      session_->Execute(fill)->Finish();
    }
    Show(
        "SELECT TOP 8 HASHAMP(HASHBUCKET(HASHROW(sale_id))) AS its_amp, COUNT(*) AS sales\n"
        "FROM sale GROUP BY 1 ORDER BY 1;");
  }

  void ExplainJoins() {
    Chapter("A small table is duplicated",
            fmt::format("Rows can only be joined on the same AMP. There are just {}, so every AMP gets\n"
                        "a copy of them in spool, its scratch space, and the sales stay where they are.",
                        FormatCount(kDemoSales.stores, "store")));
    Explain("SELECT sale_id, region FROM sale JOIN store ON sale.store_id = store.store_id;");
    Chapter("A large table is redistributed",
            "There are too many customers to copy to every AMP. Instead each sale travels over the BYNET,\n"
            "the network between the AMPs, to the AMP that holds its customer.");
    Explain("SELECT sale_id, first_seen FROM sale JOIN customer ON sale.customer_id = customer.customer_id;");
  }

  bool CompareExtracts() {
    Chapter("Three ways to read a table in parallel",
            "One connection is slow, so connectors split a table among several sessions. A split by WHERE\n"
            "makes every session scan every row. Giving each session its own AMPs does not.");
    const bench::ExtractReport report = [&] {
      ProgressBar bar;
      return bench::CompareExtracts(system_, "sale", bench::SqlExtractStrategies(), {1, 2, 4, 8},
                                    [&](double done) { bar.Show("Extracting", done); });
    }();
    PrintExtractTable(report, style_, std::cout);
    return report.is_consistent();
  }

 private:
  void Chapter(std::string_view title, std::string_view story) {
    std::cout << style_.Bold(fmt::format("{}. {}", ++chapter_, title)) << "\n\n" << story << "\n\n" << std::flush;
  }

  void Echo(std::string_view sql) { std::cout << style_.Cyan(sql) << "\n\n"; }

  void Show(std::string_view sql) {
    Echo(sql);
    RunRequest(*session_, sql, *MakeTablePrinter(std::cout, style_, /*with_cost=*/true));
  }

  // Prints the plan, and then what it costs to run.
  void Explain(std::string_view sql) {
    const std::string explain = fmt::format("EXPLAIN {}", sql);
    Echo(explain);
    const auto plan = session_->Execute(explain);
    while (const auto lines = plan->results().front().rows->Next()) {
      for (const auto line : lines->columns.front().values<std::string_view>()) std::cout << line << '\n';
    }
    plan->Finish();
    const Counters work = Summarize(session_->Execute(sql)->Finish(), session_->config()).totals;
    std::cout << fmt::format("\nWhen it runs, this join moves {} between the AMPs.\n\n", FormatBytes(work.bynet_bytes));
  }

  client::Connector& system_;
  std::unique_ptr<client::Session> session_;
  std::list<client::NewTable> tables_;
  Style style_ = Style::Of(stdout);
  int chapter_ = 0;
};

}  // namespace

ExitStatus RunDemo(SystemOptions system_options) {
  system_options.data_folder.reset();
  const auto system = OpenSystem(system_options);
  Tour tour(*system);
  tour.LoadTables();
  tour.ExplainJoins();
  if (!tour.CompareExtracts()) return ExitStatus::kFailure;
  std::cout << "\nNext: `tdsim sql` opens a shell, and `tdsim import` loads a CSV file of your own.\n";
  return ExitStatus::kSuccess;
}

}  // namespace tdsim::cli
