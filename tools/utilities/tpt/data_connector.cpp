#include "tools/utilities/tpt/data_connector.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include "tools/utilities/records/gzip_streams.h"

namespace tdsim::utilities::tpt {
namespace {

std::string DelimiterOf(const Attributes& attributes, const Charset& charset) {
  if (const std::optional<std::string> hex = attributes.Text("TextDelimiterHex")) {
    if (hex->size() % 2 != 0 || !std::ranges::all_of(*hex, absl::ascii_isxdigit)) {
      throw attributes.Error("TextDelimiterHex", "must be pairs of hexadecimal digits");
    }
    const std::string bytes = absl::HexStringToBytes(*hex);
    return charset.is_utf16() ? charset.Decode(bytes) : charset.FromScript(bytes);
  }
  const std::string text = attributes.Text("TextDelimiter").value_or("|");
  return absl::EqualsIgnoreCase(text, "TAB") ? "\t" : charset.FromScript(text);
}

Delimiting DelimitingOf(const Attributes& attributes, const Charset& charset) {
  const auto text = [&](std::string_view name, const std::string& if_absent) {
    return attributes.Has(name) ? charset.FromScript(*attributes.Text(name)) : if_absent;
  };
  Delimiting rules{.delimiter = DelimiterOf(attributes, charset), .accepts_surplus_items = false};
  const std::string_view quoting = attributes.Choice("QuotedData", {"No", "Yes", "Optional"});
  if (quoting != "No") rules.quoting = quoting == "Yes" ? Delimiting::Quoting::kAlways : Delimiting::Quoting::kOptional;
  rules.open_quote = text("OpenQuoteMark", "\"");
  rules.close_quote = text("CloseQuoteMark", rules.open_quote);
  rules.quote_escape = text("EscapeQuoteDelimiter", "");
  if (rules.quote_escape == rules.close_quote) rules.quote_escape.clear();
  rules.delimiter_escape = text("EscapeTextDelimiter", "");

  const std::string_view trimming = attributes.Choice("TrimColumns", {"None", "Leading", "Trailing", "Both"});
  rules.trims_leading = trimming == "Leading" || trimming == "Both";
  rules.trims_trailing = trimming == "Trailing" || trimming == "Both";
  rules.trimmed = text("TrimChar", " ");
  rules.empty_is_null = attributes.Flag("NullColumns", true);
  return rules;
}

bool IsGzip(const std::filesystem::path& path) {
  if (path.extension() == ".zip") throw JobError(kUserError, NotSupported("A .zip file").what());
  return path.extension() == ".gz";
}

}  // namespace

FileSettings::FileSettings(const OperatorUse& use, const Surroundings& run, const Charset& charset) {
  const Attributes& attributes = use.attributes;
  const std::optional<std::string> module = attributes.Text("AccessModuleName");
  if (module && !IsNamedPipeModule(*module)) {
    throw Unsupported(attributes.place("AccessModuleName"), "The access module " + *module);
  }
  if (attributes.Choice("ValidUTF8", {"No", "Yes", "UTF8", "UTF8BMP"}) != "No") {
    throw Unsupported(attributes.place("ValidUTF8"), "ValidUTF8");
  }
  if (!attributes.Has("FileName")) {
    throw ScriptError(use.place, fmt::format("the operator {} needs a value for FileName", use.name));
  }
  file_name = *attributes.Text("FileName");
  directory = run.LocalPath(attributes.Text("DirectoryPath").value_or(""));

  const std::string_view name = attributes.Choice(
      "Format", {"Delimited", "Formatted", "Formatted4", "Binary", "Binary4", "Text", "Unformatted", "VarText"});
  format.has_long_lengths = name.ends_with('4');
  format.format = *FormatNamed(name.substr(0, name.find('4')));
  format.delimiting = DelimitingOf(attributes, charset);
  has_indicators = attributes.Flag("IndicatorMode") && !is_delimited();
}

std::filesystem::path FileSettings::PathOf(std::string_view name, const Surroundings& run) const {
  return std::filesystem::path(directory) / run.LocalPath(name);
}

std::unique_ptr<ByteSource> OpenDataFile(const Surroundings& run, const std::filesystem::path& path) {
  return IsGzip(path) ? Gunzip(OpenInput(run, path.string()), path.string()) : OpenInput(run, path.string());
}

std::unique_ptr<ByteSink> CreateDataFile(const Surroundings& run, const std::filesystem::path& path, WriteMode mode) {
  return IsGzip(path) ? Gzip(OpenOutput(run, path.string(), mode)) : OpenOutput(run, path.string(), mode);
}

}  // namespace tdsim::utilities::tpt
