#include "tools/utilities/fexp/destination.h"

#include "tools/utilities/records/byte_streams.h"

namespace tdsim::utilities::fexp {
namespace {

void ReadAccessModule(Scanner& command) {
  const std::string module = command.ExpectRaw();
  if (!IsNamedPipeModule(module)) throw command.Unsupported("The access module " + module);
  command.AcceptString();
}

bool AcceptDestinationOption(Scanner& command, Destination& destination) {
  if (command.Accept("OUTFILE")) {
    destination.file = command.ExpectRaw();
  } else if (command.Accept("OUTMOD")) {
    destination.outmod = command.ExpectRaw();
  } else if (command.Accept("MLSCRIPT")) {
    destination.reload_script = command.ExpectRaw();
  } else if (command.Accept("AXSMOD")) {
    ReadAccessModule(command);
  } else if (command.Accept("MODE")) {
    const std::optional<std::string> mode = command.AcceptAny("RECORD INDICATOR");
    if (!mode) throw command.Expected("RECORD or INDICATOR");
    destination.has_indicators = mode == "INDICATOR";
  } else if (command.Accept("FORMAT")) {
    const std::optional<std::string> format = command.AcceptAny("FASTLOAD BINARY TEXT UNFORMAT");
    if (!format) throw command.Expected("FASTLOAD, BINARY, TEXT or UNFORMAT");
    destination.format.format = *FormatNamed(*format);
  } else if (command.Accept("OUTLIMIT")) {
    if (const int64_t rows = command.ExpectInteger(); rows > 0) destination.row_limit = rows;
  } else if (command.Accept("BLOCKSIZE")) {
    command.ExpectInteger(1);  // blocks have the system's size, and the file is the same with any
  } else {
    return false;
  }
  return true;
}

}  // namespace

Destination Destination::Read(Scanner& command) {
  const Place place = command.place();
  Destination destination;
  while (AcceptDestinationOption(command, destination)) {
  }
  command.ExpectEnd();
  if (destination.file.empty() && destination.outmod.empty())
    throw ScriptError(place, "EXPORT needs OUTFILE or OUTMOD.");
  if (destination.file.empty() && !destination.reload_script.empty())
    throw ScriptError(place, "MLSCRIPT needs OUTFILE.");
  return destination;
}

}  // namespace tdsim::utilities::fexp
