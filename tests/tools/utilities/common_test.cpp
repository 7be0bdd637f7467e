#include <doctest/doctest.h>

#include <sstream>

#include "tests/support/folders.h"
#include "tools/system/system.h"
#include "tools/utilities/common/charset.h"
#include "tools/utilities/common/flags.h"
#include "tools/utilities/common/scanner.h"
#include "tools/utilities/common/script_reader.h"
#include "tools/utilities/common/waiting.h"

namespace tdsim::utilities {
namespace {

struct RunInMemory {
  explicit RunInMemory(const std::string& script, Surroundings::Variables variables = {})
      : in(script), run(in, out, out, {}, std::move(variables)) {}

  std::istringstream in;
  std::ostringstream out;
  Surroundings run;
};

std::string LinesLeftIn(ScriptReader& script) {
  std::string found;
  while (const std::optional<ScriptLine> line = script.Next())
    found += fmt::format("{}[{}]", line->place.line, line->text);
  return found;
}

std::string LinesOfScript(const std::string& text) {
  RunInMemory world(text);
  ScriptReader script(world.run);
  return LinesLeftIn(script);
}

TEST_CASE("utilities: flags") {
  const std::vector<std::string> arguments = {"-bcUTF8", "job", "-M", "4", "-M", "5"};
  const Flags flags(arguments, "bc:M:v");
  CHECK((flags.Has('b') && !flags.Has('v') && flags.Text('c') == "UTF8" && flags.Number('M') == 5));
  CHECK(flags.others() == std::vector<std::string>{"job"});
  CHECK_THROWS_AS(flags.Number('c'), UsageError);
  CHECK_THROWS_AS(Flags(arguments, "bc:"), UsageError);
  CHECK_THROWS_AS(Flags(std::vector<std::string>{"-c"}, "c:"), UsageError);
}

TEST_CASE("utilities: the lines of a script") {
  CHECK(LinesOfScript("\xEF\xBB\xBF"
                      "a\r\n\r\n\xE9\n\x1A") == "1[a]2[]3[\xE9]");
  CHECK(LinesOfScript(std::string("\xFF\xFE"
                                  "a\0\r\0\n\0\xE9\0",
                                  10)) == "1[a]2[é]");
  CHECK(LinesOfScript(std::string("\xFE\xFF\0a\0\n\0b", 8)) == "1[a]2[b]");
  CHECK(Charset::Named("UTF8").FromScript("é\xE9") == "éé");
  CHECK_THROWS_AS(Charset::Named("KANJISJIS_0S"), JobError);
}

TEST_CASE("utilities: RUN files return or chain, and do not nest for ever") {
  const test::TemporaryFolder folder;
  const std::string file = folder.Write("run.txt", "x\ny\n");
  RunInMemory world("main");
  ScriptReader script(world.run);
  script.Run(file);
  script.Run(file);
  script.Chain(file, 1);
  CHECK(LinesLeftIn(script) == "2[y]1[x]2[y]1[main]");
  for (size_t i = 0; i < kMaxRunDepth; ++i) script.Run(file);
  CHECK_THROWS_AS(script.Run(file), JobError);
  CHECK_THROWS_AS(ReadScriptFile(world.run, file + ".absent"), JobError);
}

TEST_CASE("utilities: Windows paths are mapped by their longest prefix") {
  const RunInMemory world("", {{"TDSIM_PATH_MAP", R"(C:=/c;c:\Data\=/srv;\\nas\in=in)"}});
  CHECK(world.run.LocalPath(R"(C:\DATA\day\a.txt)") == "/srv/day/a.txt");
  CHECK(world.run.LocalPath(R"(C:\database\a.txt)") == "/c/database/a.txt");
  CHECK(world.run.LocalPath(R"(\\nas\in\a)") == "in/a");
  CHECK(world.run.LocalPath(R"(D:\a)") == R"(D:\a)");
}

TEST_CASE("utilities: the scanner reads tokens, raw text, types and SQL") {
  Scanner in("file=c:\\a--b.txt /* ; */ \"a b\".t.* a*varchar(02)\n x = ';' and (y > 1) APPLY (a, b) c, 'it''s' 12",
             {.line = 7});
  CHECK((!in.Accept("FIL") && in.Accept("FILE =")));
  CHECK(in.ExpectRaw() == "c:\\a--b.txt");
  CHECK(in.ExpectTable() == "\"a b\".t");
  CHECK((in.Accept(". *") && in.ExpectName() == "a" && in.Accept("*")));
  CHECK(in.ExpectType() == Type::Varchar(2));
  CHECK(in.TakeUntil("APPLY") == "x = ';' and (y > 1)");
  CHECK(in.TakeUntil(",") == "APPLY (a, b) c");
  CHECK_THROWS_WITH(in.ExpectInteger(), "line 8: expected a number, but found ','");
  CHECK((in.Accept(",") && in.ExpectString() == "it's" && in.ExpectInteger() == 12 && in.AtEnd()));
  CHECK(FindSemicolon("';' -- ;\n/*;*/;") == 14);
}

TEST_CASE("utilities: logon strings") {
  const auto parts = [](std::string_view text) {
    const Credentials logon = ParseLogonString(text);
    return fmt::format("{} {} {} {}", logon.tdpid, logon.user, logon.password, logon.account);
  };
  CHECK(parts(" 10.0.0.1/etl, p--/w ;") == "10.0.0.1 etl p--/w ");
  CHECK(parts("etl,\"a;\"\",b\",'$M'; /* x */") == " etl a;\",b $M");
  CHECK_THROWS_WITH(parts("h/,secret"), "A logon string must be [tdpid/]user,password[,'account'].");
}

TEST_CASE("utilities: a log shows no password") {
  CHECK(HidePassword(".logon h/etl,\n secret;") == ".logon h/etl,");
  CHECK(HidePassword(".SET WIDTH 9; .LOGON h/etl,secret") == ".SET WIDTH 9; .LOGON h/etl,");
  CHECK(HidePassword("/* .LOGON h/etl,secret\n*/ QUIT;") == "/* .LOGON h/etl,\n*/ QUIT;");
  CHECK(HidePassword(".LOGDATA etl@@secret") == ".LOGDATA ");
  CHECK(HidePassword("CREATE USER a AS PASSWORD = \"se cret\", PERM = 0") ==
        "CREATE USER a AS PASSWORD = ****** , PERM = 0");
  CHECK(HidePassword("GRANT LOGON ON ALL TO a, b") == "GRANT LOGON ON ALL TO a, b");
}

TEST_CASE("utilities: a busy system is asked again until the sleeps add up to the tenacity") {
  Config config = Config::Default();
  config.Set("wait_scale=0");
  const auto attempts = [&](const Patience& patience, ErrorCode code) {
    int count = 0;
    CHECK_THROWS_AS(RetryWhileBusy(patience, config,
                                   [&] {
                                     ++count;
                                     throw RequestError(code);
                                   }),
                    RequestError);
    return count;
  };
  CHECK(attempts({}, ErrorCode::kNoLoadSlot) == 1);
  CHECK(attempts({.sleep_minutes = 6, .tenacity_hours = 4}, ErrorCode::kNoLoadSlot) == 41);
  CHECK(attempts({.tenacity_hours = 4}, ErrorCode::kBadLogon) == 1);
}

TEST_CASE("utilities: data sessions are as many as the AMPs and the free sessions allow") {
  Config config = Config::Default();
  for (const char* setting : {"amps=4", "parsing_engines=1", "sessions_per_pe=6"}) config.Set(setting);
  System system(config);
  const SessionFactory log_on = [&] { return system.Connect(SessionMode::kTera); };
  CHECK(LogOnDataSessions(log_on, {.most = 3}, {}, config).size() == 3);
  const auto first = LogOnDataSessions(log_on, {.most = 9, .least = 9}, {}, config);
  CHECK(first.size() == 4);
  CHECK(LogOnDataSessions(log_on, {}, {}, config).size() == 2);
  CHECK_THROWS_AS(LogOnDataSessions(log_on, {.least = 3}, {}, config), RequestError);
}

}  // namespace
}  // namespace tdsim::utilities
