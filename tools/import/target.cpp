#include "tools/import/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/types/text.h"
#include "engine/types/value.h"
#include "tools/import/import_error.h"

namespace tdsim::csv {
namespace {

std::string WithoutPunctuation(std::string name) {
  std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
  return name;
}

uint32_t MatchColumn(const std::string& name, const std::vector<Column>& columns) {
  if (const auto found = std::ranges::find_if(columns, [&](const Column& c) { return SameName(c.name, name); });
      found != columns.end()) {
    return found - columns.begin();
  }
  const auto is_near = [&](const Column& c) { return SameName(WithoutPunctuation(c.name), WithoutPunctuation(name)); };
  if (std::ranges::count_if(columns, is_near) == 1) return std::ranges::find_if(columns, is_near) - columns.begin();

  std::vector<std::string_view> names;
  for (const Column& column : columns) names.push_back(column.name);
  throw std::invalid_argument(
      fmt::format("{} is not one of the table's columns ({})", Cite(name), fmt::join(names, ", ")));
}

}  // namespace

std::vector<std::string> ColumnNames(const Layout& layout) {
  std::vector<std::string> names = layout.header;
  names.resize(layout.width);
  std::set<std::string> seen;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) names[i] = fmt::format("column_{}", i + 1);
    if (!seen.insert(ToUpper(names[i])).second) {
      throw ImportError(layout.header_line, "two columns are named {}", Cite(names[i]));
    }
  }
  return names;
}

std::vector<uint32_t> MatchColumns(std::span<const std::string> names, const std::vector<Column>& columns) {
  std::vector<uint32_t> positions;
  for (const std::string& name : names) {
    const uint32_t position = MatchColumn(name, columns);
    if (std::ranges::count(positions, position) > 0) {
      throw std::invalid_argument(fmt::format("column {} is named twice", columns[position].name));
    }
    positions.push_back(position);
  }
  return positions;
}

std::string CreateTableSql(std::string_view table, const std::vector<Column>& columns,
                           std::span<const uint32_t> primary_index) {
  std::vector<std::string> definitions;
  for (const Column& column : columns) {
    definitions.push_back(fmt::format("  {} {}", Quote(column.name, '"'), column.type.WithCharacterSet()));
  }
  std::vector<std::string> index;
  for (const uint32_t position : primary_index) index.push_back(Quote(columns[position].name, '"'));
  return fmt::format("CREATE MULTISET TABLE {} (\n{}\n) PRIMARY INDEX ({});", table, fmt::join(definitions, ",\n"),
                     fmt::join(index, ", "));
}

}  // namespace tdsim::csv
