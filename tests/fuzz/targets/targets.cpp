#include "tests/fuzz/targets/targets.h"

#include <sys/socket.h>

#include <fstream>
#include <sstream>

#include "engine/types/text.h"
#include "pe/parser/parser.h"
#include "tests/tools/utilities/record_support.h"
#include "tools/gateway/conversation.h"
#include "tools/gateway/front_door.h"
#include "tools/import/import.h"
#include "tools/import/import_error.h"
#include "tools/postgres/conversation.h"
#include "tools/postgres/front_door.h"
#include "tools/utilities/common/job_error.h"
#include "tools/utilities/common/programs.h"

namespace tdsim::test::fuzz {
namespace {

// Takes the first byte, by which an input chooses among variants.
uint8_t TakeChoice(std::string_view& input) {
  const uint8_t choice = input.empty() ? 0 : input.front();
  input.remove_prefix(input.empty() ? 0 : 1);
  return choice;
}

bool ReadSql(Sandbox& sandbox, std::string_view sql) try {
  if (IsValidUtf8(sql)) pe::ParseRequest(sql);  // most inputs end here, without the time of a logon
  const auto session = sandbox.Connect(sql.size() % 4 == 0 ? SessionMode::kAnsi : SessionMode::kTera);
  const auto response = session->Execute(sql);
  for (client::StatementResult& result : response->results()) {
    const Batch rows = result.rows->Next().value_or(Batch());
    for (size_t column = 0; column < rows.columns.size(); ++column) {
      if (const Value value = rows.columns[column].Get(0); !IsNull(value))
        ToDriverText(value, result.columns[column].type);
    }
  }
  return true;
} catch (const RequestError&) {
  return false;
}

void WriteFreshFiles(std::string_view input) {
  for (const auto& entry : std::filesystem::directory_iterator(".")) std::filesystem::remove_all(entry);
  std::ofstream("input") << input;
  std::ofstream("rows.txt") << "1|oak|2020-01-31\n2|elm|\n2|ash|x\n";
}

template <int (*Program)(utilities::Surroundings&)>
bool RunScript(Sandbox& sandbox, std::string_view script) try {
  WriteFreshFiles(script);
  std::istringstream in{std::string(script)};
  std::ostringstream log;
  std::vector<std::string> arguments;
  if (Program == utilities::RunTBuild) arguments = {"-f", "input", "-r", ".", "-L", "."};
  utilities::Surroundings run(in, log, log, arguments, {{"TDSIM_NO_OS", "1"}, {"HOME", "."}}, &sandbox);
  constexpr int kWarning = 4;
  return Program(run) <= kWarning;
} catch (const utilities::JobError&) {
  return false;
} catch (const UsageError&) {
  return false;
} catch (const RequestError&) {
  return false;
}

bool ReadRecords(Sandbox& /*sandbox*/, std::string_view input) {
  static const auto kLayouts = std::to_array({
      LayoutOf("a VARCHAR(5), b VARCHAR(20), c VARCHAR(3)"),
      LayoutOf("a INTEGER, b VARCHAR(9), c DATE, d DECIMAL(20,2), e FLOAT, f CHAR(2)"),
      LayoutOf("a NUMBER, b VARBYTE(4), c PERIOD(DATE), d DECIMAL(3,1), e BYTEINT"),
      LayoutOf("a PERIOD(TIMESTAMP(2) WITH TIME ZONE), b PERIOD(TIME(0)), c TIMESTAMP(0), d INTERVAL DAY TO SECOND"),
  });
  const uint8_t shape = TakeChoice(input);
  const uint8_t flags = TakeChoice(input);
  utilities::Layout layout = kLayouts.at(shape / 5 % kLayouts.size());
  layout.has_indicators = (flags & 1) != 0;
  utilities::ReadOptions options{
      .format = {static_cast<utilities::Format>(shape % 5), (flags & 2) != 0},
      .charset = utilities::Charset::Named(std::array{"ASCII", "UTF8", "UTF16"}.at(shape / 20 % 3))};
  utilities::Delimiting& delimiting = options.format.delimiting;
  delimiting.quoting = static_cast<utilities::Delimiting::Quoting>((flags >> 2) % 3);
  delimiting.trims_leading = delimiting.trims_trailing = delimiting.cuts_long_items = (flags & 32) != 0;
  if ((flags & 64) != 0) delimiting.delimiter_escape = delimiting.quote_escape = "\\";
  if ((flags & 128) != 0) delimiting.delimiter = "é|";
  try {
    const std::string whole = RecordsIn(std::string(input), layout, options);
    Require(whole == RecordsIn(std::string(input), layout, options, 3), "a pipe gave other records than a file");
    return whole.starts_with("1[");
  } catch (const utilities::JobError&) {
    return false;  // the format cannot hold the layout
  }
}

bool ImportCsv(Sandbox& sandbox, std::string_view input) try {
  WriteFreshFiles(input);
  return csv::Import(*sandbox.Connect(SessionMode::kTera), {.file = "input", .table = "imported"},
                     [](csv::Pass, double) {})
             .rows > 0;
} catch (const csv::ImportError&) {
  return false;
} catch (const UsageError&) {
  return false;
} catch (const RequestError&) {
  return false;
}

// Sends the input and hangs up. Returns whether the server's side ended by itself.
bool Converse(std::string_view input, const std::function<void(gateway::Connection&)>& serve) {
  std::array<int, 2> sockets{};
  Require(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()) == 0, "there is no socket to spare");
  const std::jthread client([input, socket = sockets[0]] {
    gateway::Connection connection(socket, "server");
    send(socket, input.data(), input.size(), MSG_NOSIGNAL);
    shutdown(socket, SHUT_WR);
    for (std::array<char, 4096> ignored{}; recv(socket, ignored.data(), ignored.size(), 0) > 0;) {
    }
  });
  try {
    gateway::Connection connection(sockets[1], "client");
    serve(connection);
    return true;
  } catch (const gateway::ConnectionClosed&) {
    return false;
  } catch (const RequestError&) {
    return false;
  }
}

// No input could pass the password check, so the first byte chooses between what comes before it and what after.
bool SpeakOwnProtocol(Sandbox& sandbox, std::string_view input) {
  const bool is_logged_on = TakeChoice(input) != 0;
  return Converse(input, [&](gateway::Connection& connection) {
    if (!is_logged_on) return gateway::Serve(sandbox.system(), connection);
    gateway::Conversation(connection, sandbox.Connect(SessionMode::kTera), protocol::COST_DETAIL_STEPS).Run({});
  });
}

bool SpeakPostgres(Sandbox& sandbox, std::string_view input) {
  const bool is_logged_on = TakeChoice(input) != 0;
  return Converse(input, [&](gateway::Connection& connection) {
    if (!is_logged_on) return postgres::FrontDoor(sandbox.system()).Serve(connection);
    postgres::CancelKeys keys;
    postgres::Conversation(*sandbox.Connect(SessionMode::kTera), connection, keys).Hold({});
  });
}

}  // namespace

const std::map<std::string, Target>& Targets() {
  static const std::map<std::string, Target> kTargets = {{"sql", ReadSql},
                                                         {"bteq", RunScript<utilities::RunBteq>},
                                                         {"fastload", RunScript<utilities::RunFastLoad>},
                                                         {"mload", RunScript<utilities::RunMultiLoad>},
                                                         {"tpump", RunScript<utilities::RunTPump>},
                                                         {"fexp", RunScript<utilities::RunFastExport>},
                                                         {"tbuild", RunScript<utilities::RunTBuild>},
                                                         {"records", ReadRecords},
                                                         {"csv", ImportCsv},
                                                         {"protocol", SpeakOwnProtocol},
                                                         {"postgres", SpeakPostgres}};
  return kTargets;
}

}  // namespace tdsim::test::fuzz
