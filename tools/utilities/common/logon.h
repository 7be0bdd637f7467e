#pragma once

#include "tools/utilities/common/surroundings.h"

namespace tdsim::utilities {

struct Credentials {
  std::string tdpid;  // never resolved or contacted
  std::string user;
  std::string password;
  std::string account;
};

// Reads `[tdpid/]user,password[,'account']`, with or without a last semicolon. User and password may be in double
// quotes. Without a comma the password is empty. Throws JobError, with code 8, whose text does not quote the string.
Credentials ParseLogonString(std::string_view text);

// A LOGON or LOGDATA command as a log may show it: `.LOGON sim/etl,` for `.LOGON sim/etl,secret;`. Any other text stays
// as it is, but for the password in a CREATE USER or MODIFY USER.
std::string HidePassword(std::string_view command);

// Logs on one more session each time that it is called. Throws RequestError and UsageError.
using SessionFactory = std::function<std::unique_ptr<client::Session>()>;

// `application` is what the query log shows, such as FASTLOAD.
SessionFactory SessionsOf(Surroundings& run, Credentials credentials, std::string application,
                          SessionMode mode = SessionMode::kTera);

}  // namespace tdsim::utilities
