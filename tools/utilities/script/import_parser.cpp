#include "engine/types/text.h"
#include "tools/utilities/script/task_parser.h"

namespace tdsim::utilities::script {
namespace {

void ParseTrim(Scanner& command, Delimiting& rules) {
  const std::optional<std::string> side = command.AcceptAny("NONE LEADING TRAILING BOTH");
  if (!side) throw command.Expected("NONE, LEADING, TRAILING or BOTH");
  rules.trims_leading = *side == "LEADING" || *side == "BOTH";
  rules.trims_trailing = *side == "TRAILING" || *side == "BOTH";
  rules.trimmed = command.AcceptString().value_or(" ");
}

void ParseQuote(Scanner& command, Delimiting& rules) {
  using enum Delimiting::Quoting;
  const std::optional<std::string> when = command.AcceptAny("NO OPTIONAL YES");
  if (!when) throw command.Expected("NO, OPTIONAL or YES");
  rules.quoting = *when == "NO" ? kNever : *when == "YES" ? kAlways : kOptional;
  rules.open_quote = command.AcceptString().value_or("\"");
  rules.close_quote = command.AcceptString().value_or(rules.open_quote);
}

void ParseFormat(Scanner& command, RecordFormat& format) {
  const std::string name = command.PeekWord();
  const std::optional<Format> named = FormatNamed(name);
  if (!named) throw command.Expected("FASTLOAD, BINARY, TEXT, UNFORMAT or VARTEXT");
  command.Expect(name);
  format.format = *named;
  if (*named != Format::kVarText) return;
  command.Accept("DELIMITER");
  format.delimiting.delimiter = command.AcceptString().value_or("|");
}

bool AcceptSource(Scanner& command, Import& import) {
  if (command.Accept("INFILE")) {
    command.Accept("=");
    import.file = command.ExpectRaw();
  } else if (command.Accept("INMOD")) {
    import.inmod = command.ExpectRaw();
    if (command.Accept("USING (")) {
      import.inmod_parameters = command.TakeUntil(")");
      command.Expect(")");
    }
  } else if (command.Accept("AXSMOD")) {
    const std::string module = command.ExpectRaw();
    if (!IsNamedPipeModule(module)) throw command.Unsupported("The access module " + module);
    command.AcceptString();
  } else {
    return command.AcceptAny("HOLD FREE").has_value();
  }
  return true;
}

bool AcceptFormatOption(Scanner& command, Import& import) {
  RecordFormat& format = import.options.format;
  if (command.Accept("FORMAT")) {
    ParseFormat(command, format);
  } else if (command.Accept("TRIM")) {
    ParseTrim(command, format.delimiting);
  } else if (command.Accept("QUOTE")) {
    ParseQuote(command, format.delimiting);
  } else if (command.Accept("DISPLAY ERRORS") || command.Accept("DISPLAY_ERRORS")) {
    import.displays_errors = true;
    if (command.Accept("EFILE")) import.error_file = command.ExpectRaw();
  } else if (command.Accept("NOSTOP")) {
    import.stops_at_errors = false;
  } else if (command.Accept("RECORDLENGTH")) {
    command.Accept("=");
    const std::optional<std::string> length = command.AcceptAny("MAX64 MAX1MB");
    if (!length) throw command.Expected("MAX64 or MAX1MB");
    format.has_long_lengths = *length == "MAX1MB";
  } else {
    return false;
  }
  return true;
}

Import::Apply ParseApply(Scanner& command, std::span<const DmlLabel> labels) {
  const std::string name = command.ExpectName();
  const auto label = std::ranges::find_if(labels, [&](const DmlLabel& each) { return SameName(each.name, name); });
  if (label == labels.end()) throw command.Error(fmt::format("no DML LABEL before this IMPORT is named {}.", name));
  Import::Apply apply{.label = static_cast<size_t>(label - labels.begin())};
  if (command.Accept("WHERE")) {
    apply.condition = command.TakeUntil("APPLY");
    if (apply.condition.empty()) throw command.Expected("a condition");
  }
  return apply;
}

}  // namespace

Import ParseImport(Scanner& command, const FieldStyle& style, std::span<const DmlLabel> labels,
                   const std::function<size_t(const std::string&)>& find_layout) {
  Import import{.place = command.place(),
                .options = {.charset = style.charset, .accepts_long_records = true, .reads_ahead = true}};
  ReadOptions& options = import.options;
  std::optional<int64_t> count;
  std::optional<size_t> layout;
  while (!command.AtEnd()) {
    if (command.Accept("FROM")) {
      options.first_record = command.ExpectInteger(1, INT64_MAX / 2);
    } else if (command.Accept("FOR")) {
      count = command.ExpectInteger(1, INT64_MAX / 2);
    } else if (command.Accept("THRU")) {
      options.last_record = command.ExpectInteger(1);
    } else if (command.Accept("LAYOUT")) {
      layout = find_layout(command.ExpectName());
    } else if (command.Accept("APPLY")) {
      import.applies.push_back(ParseApply(command, labels));
    } else if (!AcceptSource(command, import) && !AcceptFormatOption(command, import)) {
      throw command.Expected("an option of IMPORT");
    }
  }
  if (import.file.empty() && import.inmod.empty()) throw command.Error("IMPORT needs an INFILE or an INMOD.");
  if (!import.file.empty() && !import.inmod.empty()) throw command.Unsupported("An INMOD that filters an INFILE");
  if (!layout) throw command.Error("IMPORT needs a LAYOUT.");
  if (count && options.last_record != INT64_MAX) throw command.Error("IMPORT takes FOR or THRU, but not both.");
  if (count) options.last_record = options.first_record + *count - 1;
  if (options.last_record < options.first_record) throw command.Error("THRU is less than FROM.");
  import.layout = *layout;
  return import;
}

}  // namespace tdsim::utilities::script
