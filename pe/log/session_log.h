#pragma once

#include <memory>

#include "pe/log/query_band.h"

namespace tdsim::pe {

// The declared length of both bands as text.
inline constexpr int kQueryBandTextLength = 6160;

// All clients count as one host.
inline constexpr int64_t kLogicalHost = 1;

// Teradata numbers its Parsing Engines from here down.
inline constexpr int kFirstParsingEngineVproc = 30719;

// The real time, as a TIMESTAMP in UTC.
int64_t TimestampOfNow();

struct Requester;
class RequestRecorder;

// What the query log needs to know of one session.
struct SessionLog {
  // The pairs in force: the session's, and over them the transaction's.
  QueryBand band() const { return session_band.Updated(transaction_band); }

  // What GetQueryBand() gives, such as '=T> step=2; =S> job=7;'.
  std::string band_text() const;

  QueryBand session_band;
  QueryBand transaction_band;
  std::optional<std::string> next_account;  // of SET SESSION ACCOUNT ... FOR REQUEST

  bool is_logged = true;  // false for the system's own sessions
  int parsing_engine = 0;
  int64_t logged_on_at = TimestampOfNow();
  int64_t requests = 0;
  std::shared_ptr<const Requester> requester;  // of the last request, for the next to share if nothing has changed
  RequestRecorder* recorder = nullptr;         // of the running request
};

}  // namespace tdsim::pe
