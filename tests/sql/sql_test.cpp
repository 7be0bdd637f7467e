// Runs every .test file on systems of very different shapes, and over TCP. No answer may depend on either.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/base/error.h"
#include "tests/sql/script.h"
#include "tests/support/folders.h"
#include "tests/support/settings.h"
#include "tools/system/system.h"

namespace tdsim::test {
namespace {

constexpr auto kSystemShapes = std::to_array<const char*>({
    "amps=8", "amps=1", "amps=3 threads=1", "amps=33 threads=5",
    "row_hash_bits=0",                   // every row collides with every other
    "amps=2 block_size=1 delta_rows=1",  // a block a row
    "amps=3 delta_rows=1 block_cache=0",
    "amps=3 spool_memory=0 work_memory=0",  // everything spills
    "amps=4 rewrites_off=all",
    "amps=4 hash_join_memory=1",  // merge joins, and hash joins of many partitions
});

Lines Observe(const Answer& answer, Expectation::Aspect aspect) {
  switch (aspect) {
    case Expectation::Aspect::kSuccess:
      return {"ok"};
    case Expectation::Aspect::kActivityCount:
      return {fmt::format("count {}", answer.activity_count)};
    case Expectation::Aspect::kRows:
      return answer.rows;
    case Expectation::Aspect::kSortedRows:
      return Sorted(answer.rows);
    case Expectation::Aspect::kColumns: {
      Lines columns;
      for (const Column& column : answer.columns) columns.push_back(column.name + " " + column.type.ToString());
      return columns;
    }
  }
  Panic("unknown aspect");
}

// How the request's outcome differs from the expected one; empty if it does not.
std::string Discrepancy(Client& client, const Expectation& expectation) {
  Lines actual;
  std::string error_text;
  try {
    actual = Observe(client.Run(expectation.sql), expectation.aspect);
  } catch (const RequestError& error) {
    actual = {fmt::format("error {}", static_cast<int>(error.code()))};
    error_text = error.what();
  }
  if (actual == expectation.expected) return "";
  return fmt::format("{}\n-- expected\n{}\n-- got\n{} {}", expectation.sql, Joined(expectation.expected),
                     Joined(actual), error_text);
}

// Whether the whole script passed.
bool RunScript(const std::filesystem::path& file, const std::string& shape, Route route = Route::kInProcess) {
  INFO("settings: ", shape, std::string(route == Route::kTcp ? ", over TCP" : ""));
  System system(ConfigWith(shape));
  bool passed = true;
  for (const ScriptSession& session : ReadScript(file)) {
    // A file does not know its users' passwords, so only DBC can log on over TCP.
    Client client = session.user == Logon().user ? Client(system, session.mode, route)
                                                 : Client(system.Admit({.mode = session.mode, .user = session.user}));
    for (const Expectation& expectation : session.expectations) {
      const std::string discrepancy = Discrepancy(client, expectation);
      if (discrepancy.empty()) continue;
      ADD_FAIL_CHECK_AT(file.c_str(), expectation.line, discrepancy);
      passed = false;
    }
  }
  return passed;
}

TEST_CASE("sql files") {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SourceFolder() / "tests/sql")) {
    if (entry.path().extension() == ".test") files.insert(entry.path());
  }
  REQUIRE_FALSE(files.empty());

  std::set<std::filesystem::path> names;
  for (const std::filesystem::path& file : files) {
    // Of two subcases with one name, doctest would run only the first.
    if (!names.insert(file.stem()).second) FAIL("two files are called ", file.filename().string());
    SUBCASE(file.stem().c_str()) {
      // Once a file has failed, the other shapes would only repeat its messages.
      CHECK((std::ranges::all_of(kSystemShapes, [&](const char* shape) { return RunScript(file, shape); }) &&
             RunScript(file, "amps=2", Route::kTcp)));
    }
  }
}

}  // namespace
}  // namespace tdsim::test
