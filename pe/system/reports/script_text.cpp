#include "engine/types/text.h"
#include "pe/parser/grammar.h"
#include "pe/parser/sql_text.h"
#include "pe/system/reports/definition_text.h"

namespace tdsim::pe {

std::string DefinitionOf(const Script& script) {
  TokenCursor in(script.text);
  if (in.AcceptAny("CREATE REPLACE")) {
    in.Expect(KeywordOf(script.kind));
  } else {
    in.Take();  // CV or CM
  }
  const size_t start = in.offset();
  const bool is_renamed = !SameName(ParseTableName(in).name, script.name);
  std::string heading = is_renamed ? NameInSql(script.database, script.name) : std::string(in.TextFrom(start));
  if (script.subject && script.subject->enabled == in.At("DISABLED")) {
    in.AcceptAny("ENABLED DISABLED");
    heading += script.subject->enabled ? " ENABLED" : " DISABLED";
  }
  std::string text = script.text;
  return text.replace(start, in.TextFrom(start).size(), heading) + ";";
}

}  // namespace tdsim::pe
