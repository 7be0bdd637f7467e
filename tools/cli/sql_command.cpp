#include "tools/cli/sql_command.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <system_error>

#include "tools/cli/quantities.h"
#include "tools/cli/request.h"
#include "tools/cli/shell.h"

namespace tdsim::cli {
namespace {

std::unique_ptr<Printer> MakePrinter(const SqlOptions& options, bool interactive) {
  switch (options.format) {
    case OutputFormat::kTable:
      return MakeTablePrinter(std::cout, Style::Of(stdout), options.with_cost || interactive);
    case OutputFormat::kCsv:
      return MakeCsvPrinter(std::cout, {.formulas = !options.verbatim, .control_characters = IsTerminal(stdout)});
    case OutputFormat::kJson:
      return MakeJsonPrinter(std::cout);
  }
  Panic("unknown output format");
}

std::ifstream OpenScript(const std::string& file) {
  std::ifstream script(file);
  if (!script) throw UsageError(fmt::format("cannot read {}: {}", file, std::strerror(errno)));
  if (std::filesystem::is_directory(file)) throw UsageError(fmt::format("cannot read {}: it is a folder", file));
  return script;
}

// Runs scripts one after another in one session, each statement as soon as its semicolon has arrived.
class ScriptRunner {
 public:
  ScriptRunner(client::Session& session, Printer& printer, bool keep_going)
      : session_(session), printer_(printer), keep_going_(keep_going) {}

  void Run(std::istream& script, std::string_view file) {
    StatementSplitter splitter;
    for (std::string line; !is_stopped() && std::getline(script, line);) {
      for (const Statement& statement : splitter.Feed(line)) Run(statement, file);
    }
    // What is left may be half a statement. std::cin takes a failure for the end, so stdio has to be asked.
    if (script.bad() || (&script == &std::cin && std::ferror(stdin) != 0))
      throw std::system_error(errno, std::generic_category(), fmt::format("cannot read {}", file));
    if (const auto last = splitter.Finish()) Run(*last, file);
  }

  ExitStatus status() const { return has_failed_ ? ExitStatus::kFailure : ExitStatus::kSuccess; }

 private:
  bool is_stopped() const { return has_failed_ && !keep_going_; }

  void Run(const Statement& statement, std::string_view file) {
    if (is_stopped()) return;
    has_failed_ |= !RunStatement(session_, statement, file, printer_);
    // A program at the other end of a pipe may be waiting for this answer before it sends more.
    std::cout.flush();
  }

  client::Session& session_;
  Printer& printer_;
  bool keep_going_;
  bool has_failed_ = false;
};

void Greet(const SystemOptions& system_options, const Config& config) {
  std::string place = "in memory (--data DIR would keep your tables)";
  if (system_options.data_folder) place = "kept in " + Printable(*system_options.data_folder);
  if (system_options.server) place = "served at " + Printable(*system_options.server);
  std::cerr << fmt::format("tdsim with {}, {}.\nEnd a statement with a semicolon. Type help or quit.\n\n",
                           FormatCount(config.amps, "AMP"), place);
}

}  // namespace

ExitStatus RunSql(const SystemOptions& system_options, const SqlOptions& options) {
  const bool reads_input = options.file ? options.file == "-" : options.commands.empty();
  const bool interactive = reads_input && options.commands.empty() && IsTerminal(stdin);
  std::ifstream script = options.file && !reads_input ? OpenScript(*options.file) : std::ifstream();

  const auto system = OpenSystem(system_options);
  const auto session = system->Connect(options.mode);
  const auto printer = MakePrinter(options, interactive);
  if (interactive) {
    Greet(system_options, session->config());
    RunShell(*session, *printer);
    return ExitStatus::kSuccess;
  }

  ScriptRunner runner(*session, *printer, options.keep_going);
  for (const std::string& command : options.commands) {
    std::istringstream text(command);
    runner.Run(text, {});
  }
  if (script.is_open()) runner.Run(script, *options.file);
  if (reads_input) runner.Run(std::cin, "standard input");
  return runner.status();
}

}  // namespace tdsim::cli
