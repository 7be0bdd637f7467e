// The parts of a command that the SQL parser reads.
#include "engine/types/text.h"
#include "pe/parser/expression_grammar.h"
#include "tools/utilities/common/scanner.h"

namespace tdsim::utilities {
namespace {

constexpr std::string_view kAnsiDateFormat = "YYYY-MM-DD";

}  // namespace

template <typename Parse>
void Scanner::ReadSql(Parse parse) {
  SkipBlanks();
  const size_t start = at_;
  std::string sql = text_.substr(start, FindSemicolon(text().substr(start)));
  if (!IsValidUtf8(sql)) {
    std::ranges::replace_if(sql, [](char c) { return static_cast<uint8_t>(c) > 0x7F; }, 'x');
  }
  try {
    pe::TokenCursor in(sql);
    parse(in);
    at_ += in.TextFrom(0).size();
  } catch (const RequestError& error) {
    at_ += std::min(error.text_offset().value_or(0), sql.size());
    throw Error(error.what());
  }
}

Type Scanner::ExpectType(bool ansi_dates) {
  if (Accept("INTDATE")) return Type::Of(TypeId::kDate);
  if (Accept("ANSIDATE")) return {.id = TypeId::kDate, .format = std::string(kAnsiDateFormat)};
  if (Accept("LONG VARGRAPHIC")) return Type::Varchar(kMaxColumnBytes);
  if (const std::optional<std::string> graphic = AcceptAny("GRAPHIC VARGRAPHIC")) {
    int64_t characters = 1;
    if (Accept("(")) {
      characters = ExpectInteger(1, kMaxColumnBytes / 2);
      Expect(")");
    }
    return {.id = graphic == "GRAPHIC" ? TypeId::kChar : TypeId::kVarchar, .length = static_cast<int>(2 * characters)};
  }
  const size_t start = at_;
  pe::ast::TypePhrase phrase;
  ReadSql([&](pe::TokenCursor& in) {
    while (pe::AcceptTypePart(in, phrase)) {
    }
  });
  if (!phrase.type) {
    at_ = start;
    throw Expected("a data type");
  }
  if (ansi_dates && phrase.type->id == TypeId::kDate) phrase.type->format = kAnsiDateFormat;
  return *phrase.type;
}

}  // namespace tdsim::utilities
