#include "tools/utilities/fexp/reload_script.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "tools/utilities/common/log.h"

namespace tdsim::utilities::fexp {
namespace {

constexpr std::array kFormatWords{"FASTLOAD", "BINARY", "TEXT", "UNFORMAT"};

// Quoted so that the script language gives it back as it is.
std::string ScriptText(std::string_view text, char quote) {
  return absl::StrReplaceAll(Quote(text, quote), {{"&", "&&"}});
}

// `table` is the variable that holds the table's name, and `records` the import's FROM and THRU.
std::string ReloadTask(const Destination& destination, std::span<const Type> types, const FieldStyle& style,
                       std::string_view table, std::string_view records) {
  std::vector<std::string> columns;
  std::vector<std::string> values;
  std::string fields;
  for (size_t i = 0; i < types.size(); ++i) {
    const std::string name = fmt::format("COL{:03}", i + 1);
    columns.push_back(name + " " + types[i].WithCharacterSet());
    values.push_back(":" + name);
    fields += fmt::format(".FIELD {} * {};\n", name, FieldTypeOf(types[i], style).ToString());
  }
  return fmt::format(
      "\nCREATE MULTISET TABLE &DBASE_TARGETTABLE..&{table} (\n  {columns});\n"
      ".BEGIN IMPORT MLOAD TABLES &DBASE_TARGETTABLE..&{table};\n"
      ".LAYOUT {table}_LAYOUT{indicators};\n{fields}"
      ".DML LABEL INSERT_DML;\nINSERT INTO &DBASE_TARGETTABLE..&{table} VALUES (\n  {values});\n"
      ".IMPORT INFILE {file}{records} FORMAT {format} LAYOUT {table}_LAYOUT APPLY INSERT_DML;\n"
      ".END MLOAD;\n",
      fmt::arg("table", table), fmt::arg("columns", fmt::to_string(fmt::join(columns, ",\n  "))),
      fmt::arg("indicators", destination.has_indicators ? " INDICATORS" : ""), fmt::arg("fields", fields),
      fmt::arg("values", fmt::to_string(fmt::join(values, ",\n  "))),
      fmt::arg("file", ScriptText(destination.file, '\'')), fmt::arg("records", records),
      fmt::arg("format", kFormatWords.at(Raw(destination.format.format))));
}

}  // namespace

std::string ReloadScript(const Destination& destination, std::span<const Section> sections, const FieldStyle& style,
                         const SessionStatus& session) {
  const std::string stamp = ClockText("%H%M%S");
  std::string script = fmt::format(
      "/* Exported on {}. Run this with mload -c {}, and with the password in TDSIM_PASSWORD. */\n"
      "/* To load a table that exists, give TARGETTABLE its name and remove the CREATE TABLE. */\n"
      ".LOGTABLE LOGTABLE{};\n"
      ".ACCEPT PASSWORD FROM ENV TDSIM_PASSWORD;\n"
      ".LOGON {},&PASSWORD;\n{}"
      ".SET DBASE_TARGETTABLE TO {};\n",
      ClockText(), style.charset.name(), stamp, ScriptText(session.user, '"'),
      style.ansi_dates ? ".DATEFORM ANSIDATE;\n" : "", ScriptText(Quote(session.default_database, '"'), '\''));
  std::string tasks;
  uint64_t first = 1;
  for (size_t i = 0; i < sections.size(); ++i) {
    const std::string suffix = i == 0 ? "" : fmt::format("_{}", i + 1);
    script += fmt::format(".SET TARGETTABLE{0} TO 'TABLE{1}{0}';\n", suffix, stamp);
    const uint64_t last = first + sections[i].rows - 1;
    tasks += ReloadTask(destination, sections[i].types, style, "TARGETTABLE" + suffix,
                        sections.size() == 1 ? "" : fmt::format(" FROM {} THRU {}", first, last));
    first = last + 1;
  }
  return style.charset.ToLog(script + tasks + ".LOGOFF;\n");
}

}  // namespace tdsim::utilities::fexp
