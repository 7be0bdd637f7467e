// The command line: options in, exit status out.
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <map>

#include "tools/cli/advise_command.h"
#include "tools/cli/bench_command.h"
#include "tools/cli/bench_load_command.h"
#include "tools/cli/bench_run_command.h"
#include "tools/cli/check_command.h"
#include "tools/cli/demo.h"
#include "tools/cli/import_command.h"
#include "tools/cli/lesson_command.h"
#include "tools/cli/request.h"
#include "tools/cli/serve_command.h"
#include "tools/cli/sql_command.h"
#include "tools/utilities/common/programs.h"
#include "tools/version.h"

// jemalloc would give each large buffer back to the system at once, and the next sort would fault its pages in again.
extern "C" {
const char* malloc_conf = "oversize_threshold:0";  // NOLINT(*-avoid-non-const-global-variables)
}

namespace tdsim::cli {
namespace {

// Adds an option that takes one of a few words and stores what the word stands for.
template <typename Choice, typename Target>
void AddChoice(CLI::App& command, const std::string& name, Target& target, const std::string& help,
               const std::vector<std::pair<std::string, Choice>>& choices) {
  std::vector<std::string> words;
  for (const auto& [word, choice] : choices) words.push_back(word);
  const auto store = [&target, meanings = std::map(choices.begin(), choices.end())](const std::string& word) {
    target = meanings.at(word);
  };
  command.add_option_function<std::string>(name, store, help)
      ->transform(CLI::IsMember(words, CLI::ignore_case).description(""))
      ->type_name(fmt::to_string(fmt::join(words, "|")));
}

CLI::Validator AtLeast(int64_t least) {
  const auto complain = [least](const std::string& text) {
    int64_t number = 0;
    if (absl::SimpleAtoi(text, &number) && number >= least) return std::string();
    return fmt::format("'{}' is not a whole number of {} or more", text, least);
  };
  return {complain, ""};
}

void AddProfileOptions(CLI::App& command, SystemOptions& options) {
  const std::string group = "The system";
  const std::string profiles = fmt::to_string(fmt::join(ShippedProfiles(), ", "));
  command.add_option("--amps", options.amps, "AMPs, 1 to 4096 (default 8)")->type_name("N")->group(group);
  command.add_option("--config", options.profile, "A profile: a TOML file, or one of " + profiles)
      ->type_name("FILE")
      ->group(group);
  command.add_option("--set", options.settings, "One setting of the profile; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->group(group);
}

void AddDataOption(CLI::App& command, SystemOptions& options) {
  command.add_option("--data", options.data_folder, "Keep the system in this folder (or TDSIM_DATA), not in memory")
      ->type_name("DIR")
      ->group("The system");
}

void AddLogonOptions(CLI::App& command, SystemOptions& options) {
  command.add_option("--server", options.server, "Use a running tdsim serve (or TDSIM_SERVER)")
      ->type_name("HOST:PORT")
      ->group("The system");
  command.add_option("--user", options.user, "Log on as this user (default dbc), with TDSIM_PASSWORD")
      ->type_name("NAME")
      ->group("The system");
}

void AddPort(CLI::App& command, const std::string& name, auto& port, const std::string& help) {
  command.add_option(name, port, help)->type_name("N")->check(CLI::Range(0, UINT16_MAX).description(""));
}

CLI::App* AddServe(CLI::App& app, ServeOptions& options) {
  CLI::App* serve = app.add_subcommand("serve", "Let clients log on over TCP");
  AddPort(*serve, "--port", options.address.port, "For tdsim's own protocol (default 1025); 0 picks a free one");
  AddPort(*serve, "--pg-port", options.postgres_port, "Also serve PostgreSQL's clients, on this port");
  AddPort(*serve, "--http-port", options.http_port, "Also serve the web console, on this port of 127.0.0.1");
  serve->add_option("--listen", options.address.host, "The address to listen on (default 127.0.0.1)")
      ->type_name("HOST");
  return serve;
}

CLI::App* AddSql(CLI::App& app, SqlOptions& options) {
  CLI::App* sql = app.add_subcommand("sql", "Run SQL from a file, from -c, or in an interactive shell");
  sql->add_option("file", options.file, "A script, or - for standard input")->type_name("FILE");
  sql->add_option("-c,--command", options.commands, "Statements to run; may be repeated")
      ->type_name("SQL")
      ->allow_extra_args(false);
  AddChoice<SessionMode>(*sql, "--mode", options.mode, "The session mode (default tera)",
                         {{"tera", SessionMode::kTera}, {"ansi", SessionMode::kAnsi}});
  AddChoice<OutputFormat>(
      *sql, "--format", options.format, "How to print answers (default table)",
      {{"table", OutputFormat::kTable}, {"csv", OutputFormat::kCsv}, {"json", OutputFormat::kJson}});
  sql->add_flag("--continue", options.keep_going, "Go on after a statement fails");
  sql->add_flag("--cost", options.with_cost, "Print each request's cost under its table, as the shell does");
  sql->add_flag("--verbatim", options.verbatim, "In CSV, put no ' before text that looks like a formula");
  return sql;
}

CLI::App* AddImport(CLI::App& app, csv::ImportRequest& request) {
  csv::FileOptions& options = request.options;
  CLI::App* command = app.add_subcommand("import", "Load a CSV file into a new or existing table");
  command->add_option("file", request.file, "A CSV file in UTF-8")->type_name("FILE")->required();
  command->add_option("--table", request.table, "The table, named as in SQL")->type_name("NAME")->required();
  command->add_option("--primary-index", request.primary_index, "Of a new table (default: its first column)")
      ->type_name("COLS")
      ->delimiter(',')
      ->allow_extra_args(false);
  const auto set_delimiter = [&options](const std::string& text) { options.delimiter = ParseDelimiter(text); };
  command->add_option_function<std::string>("--delimiter", set_delimiter, "The separator, if not , ; | or tab")
      ->type_name("C");
  command->add_flag_callback("--no-header", [&options] { options.has_header = false; }, "The first line is data");
  command->add_option("--skip", options.skipped_lines, "Lines to ignore at the top of the file")
      ->type_name("N")
      ->check(AtLeast(0));
  command->add_option("--null", options.null_words, "Text that stands for NULL, such as NA; may be repeated")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  AddChoice<csv::DecimalMark>(*command, "--decimal", options.decimal_mark, "How to read 1,234 and 1.234",
                              {{"point", csv::DecimalMark::kPoint}, {"comma", csv::DecimalMark::kComma}});
  AddChoice<csv::DateOrder>(*command, "--date-order", options.date_order, "How to read 03/04/2024",
                            {{"dmy", csv::DateOrder::kDayFirst}, {"mdy", csv::DateOrder::kMonthFirst}});
  return command;
}

void AddReportFormat(CLI::App& command, OutputFormat& format) {
  AddChoice<OutputFormat>(command, "--format", format, "How to print the results (default table)",
                          {{"table", OutputFormat::kTable}, {"json", OutputFormat::kJson}});
}

CLI::App* AddBenchExtract(CLI::App& bench, ExtractOptions& options) {
  CLI::App* extract = bench.add_subcommand("extract", "Compare ways to read a table, or the answer of a query");
  CLI::Option* table = extract->add_option("--table", options.table, "Read this table of yours")->type_name("NAME");
  extract->add_option("--query", options.query, "Read the answer of this join or aggregate")
      ->type_name("SQL")
      ->excludes(table);
  extract->add_option("--rows", options.rows, "Read a generated table of this many rows (default 1000000)")
      ->type_name("N")
      ->check(AtLeast(0))
      ->excludes(table);
  extract->add_option("--sessions", options.sessions, "The numbers of sessions to try (default 1,2,4,8,16)")
      ->type_name("N,N")
      ->delimiter(',')
      ->check(AtLeast(1));
  AddReportFormat(*extract, options.format);
  return extract;
}

CLI::App* AddBenchLoad(CLI::App& bench, BenchLoadOptions& options) {
  CLI::App* load = bench.add_subcommand("load", "Compare six ways to load a table");
  load->add_option("--rows", options.rows, "The sizes to try (default 1000,100000; with --nightly 200,500000)")
      ->type_name("N,N")
      ->delimiter(',')
      ->check(AtLeast(0));
  const std::vector<std::string> names = LoadStrategyNames();
  CLI::Option* strategies =
      load->add_option("--strategies", options.strategies, fmt::format("Some of {}", fmt::join(names, ", ")))
          ->type_name("NAME,NAME")
          ->delimiter(',')
          ->transform(CLI::IsMember(names, CLI::ignore_case).description(""));
  load->add_option("--sessions", options.sessions, "That carry a utility's rows (default 8)")
      ->type_name("N")
      ->check(AtLeast(1));
  CLI::Option* nightly =
      load->add_flag("--nightly", options.nightly, "Run small and large loads through the load slots, in two ways")
          ->excludes(strategies);
  load->add_option("--jobs", options.jobs, "The night's small and large loads (default 100,4)")
      ->type_name("N,N")
      ->delimiter(',')
      ->check(AtLeast(0))
      ->needs(nightly);
  AddReportFormat(*load, options.format);
  return load;
}

CLI::App* AddBenchRequests(CLI::App& bench, RequestsOptions& options) {
  CLI::App* command = bench.add_subcommand("requests", "Time one session's single-row lookups and inserts");
  command->add_option("--rows", options.rows, "In the table at the start (default 100000)")
      ->type_name("N")
      ->check(AtLeast(1));
  command->add_option("--requests", options.requests, "Of each kind (default 20000)")
      ->type_name("N")
      ->check(AtLeast(1));
  AddReportFormat(*command, options.format);
  return command;
}

CLI::App* AddBenchRun(CLI::App& bench, BenchRunOptions& options) {
  CLI::App* run = bench.add_subcommand("run", "Run a scenario, and compare its costs with a baseline");
  run->add_option("scenario", options.scenario, "A TOML file")->type_name("FILE")->required();
  CLI::Option* save = run->add_flag("--save", options.saves, "Write the baseline");
  CLI::Option* check =
      run->add_flag("--check", options.checks, "Fail if a cost or a plan differs from the baseline")->excludes(save);
  run->add_option("--baseline", options.baseline, "Its file (default: the scenario's name, with .baseline.json)")
      ->type_name("FILE");
  run->add_option("--html", options.html, "Also write a report with charts")->type_name("FILE");
  const auto project = [&options](const std::string& size) { options.projected_bytes = ParseProjectedSize(size); };
  run->add_option_function<std::string>("--project", project, "Scale the run to a size such as 10TB, on 1,000 AMPs")
      ->type_name("SIZE")
      ->excludes(save, check);
  AddChoice<ScenarioFormat>(*run, "--format", options.format, "How to print the results (default table)",
                            {{"table", ScenarioFormat::kTable},
                             {"json", ScenarioFormat::kJson},
                             {"markdown", ScenarioFormat::kMarkdown},
                             {"junit", ScenarioFormat::kJUnit}});
  return run;
}

CLI::App* AddAdvise(CLI::App& app, AdviseOptions& options) {
  CLI::App* advise = app.add_subcommand("advise", "Name wasteful jobs in a server's query log");
  advise->add_option("--break-even", options.break_even_rows, "Name FastLoads of fewer rows (default 100000)")
      ->type_name("N")
      ->check(AtLeast(0));
  AddReportFormat(*advise, options.format);
  return advise;
}

ExitStatus Run(int argc, char** argv) {
  CLI::App app("tdsim: a Teradata-like parallel database that counts what its work would cost.", "tdsim");
  app.set_version_flag("--version", "tdsim " TDSIM_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);

  SystemOptions system;
  SqlOptions sql_options;
  csv::ImportRequest import_request;
  ServeOptions serve_options;
  ExtractOptions extract_options;
  BenchLoadOptions load_options;
  RequestsOptions requests_options;
  BenchRunOptions run_options;
  AdviseOptions advise_options;
  CLI::App* demo = app.add_subcommand("demo", "Take a tour of a few seconds");
  std::optional<std::string> lesson_choice;
  CLI::App* lesson = app.add_subcommand("lesson", "Learn how the system works, by watching it");
  lesson->add_option("lesson", lesson_choice, "A number, a name or a file; none lists them")->type_name("WHICH");
  CLI::App* console = app.add_subcommand("console", "Explore a system with sample tables in a browser");
  AddPort(*console, "--http-port", serve_options.http_port, "On 127.0.0.1 (default 8025); 0 picks a free one");
  AddProfileOptions(*console, system);
  CLI::App* sql = AddSql(app, sql_options);
  CLI::App* import_file = AddImport(app, import_request);
  CLI::App* serve = AddServe(app, serve_options);
  CLI::App* bench = app.add_subcommand("bench", "Compare ways to do a job")->require_subcommand(1);
  CLI::App* extract = AddBenchExtract(*bench, extract_options);
  CLI::App* load = AddBenchLoad(*bench, load_options);
  CLI::App* requests = AddBenchRequests(*bench, requests_options);
  CLI::App* run = AddBenchRun(*bench, run_options);
  AddProfileOptions(*run, system);
  CLI::App* advise = AddAdvise(app, advise_options);
  CLI::App* check = app.add_subcommand("check", "Read all of a data folder, and look for damage");
  check->add_option("--data", system.data_folder, "The folder (or TDSIM_DATA)")->type_name("DIR");
  for (CLI::App* command : {demo, sql, import_file, serve, extract, load, requests, advise}) {
    if (command != demo) AddDataOption(*command, system);
    if (command != serve) AddLogonOptions(*command, system);
    AddProfileOptions(*command, system);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::kSuccess : ExitStatus::kUsage;
  }
  system.ApplyEnvironment();
  if (demo->parsed()) return RunDemo(system);
  if (lesson->parsed()) return RunLesson(lesson_choice);
  if (console->parsed()) return RunConsole(system, serve_options.http_port);
  if (sql->parsed()) return RunSql(system, sql_options);
  if (import_file->parsed()) return RunImport(system, import_request);
  if (serve->parsed()) return RunServe(system, serve_options);
  if (extract->parsed()) return RunBenchExtract(system, extract_options);
  if (load->parsed()) return RunBenchLoad(system, load_options);
  if (requests->parsed()) return RunBenchRequests(system, requests_options);
  if (run->parsed()) return RunBenchRun(system, run_options);
  if (check->parsed()) return RunCheck(system);
  if (advise->parsed()) return RunAdvise(system, advise_options);
  std::cerr << app.help();
  return ExitStatus::kUsage;
}

ExitStatus RunAndReport(int argc, char** argv) {
  try {
    const ExitStatus status = Run(argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const RequestError& error) {
    std::cerr << "tdsim: " << DescribeError(error) << '\n';
  } catch (const UsageError& error) {
    std::cerr << "tdsim: " << Printable(error.what()) << '\n';
    return ExitStatus::kUsage;
  } catch (const std::bad_alloc&) {
    std::cerr << "tdsim: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "tdsim: " << Printable(error.what()) << '\n';
  }
  return ExitStatus::kFailure;
}

}  // namespace
}  // namespace tdsim::cli

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files is then an error, like a full disk
  if (const std::optional<int> code = tdsim::utilities::RunUtilityByName(argc, argv)) return *code;
  return static_cast<int>(tdsim::cli::RunAndReport(argc, argv));
}
