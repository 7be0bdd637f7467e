// The functions on text that are part of SQL's grammar. They take any value that converts to text.
// Positions count characters from 1.
#include "engine/types/text.h"

#include "engine/expr/conversion.h"
#include "engine/expr/functions/characters.h"
#include "engine/expr/functions/families.h"
#include "engine/expr/functions/signature.h"
#include "engine/types/collation.h"

namespace tdsim {
namespace {

// Makes the arguments all bytes if any is, and else all text.
void MakeStringsAlike(Binding& call, ErrorCode if_mixed) {
  const bool has_bytes = std::ranges::any_of(call.arguments, [](const ExprPtr& part) { return part->type.is_bytes(); });
  for (ExprPtr& part : call.arguments) {
    if (!has_bytes) {
      part = AsText(part, call.environment);
    } else if (IsBareNull(*part)) {
      part = MakeConstant({}, Type::Varbyte(1));
    } else if (!part->type.is_bytes()) {
      throw RequestError(if_mixed);
    }
  }
}

ExprPtr BindConcatenate(Binding& call) {
  MakeStringsAlike(call, ErrorCode::kByteConcatenation);
  const Type& a = call.type(0);
  const Type& b = call.type(1);
  Type joined = b.is_lob() ? b : a.is_varying() || b.is_varying() ? VaryingString(a) : a;
  joined.character_set = std::max(a.character_set, b.character_set);
  joined.case_specific = a.case_specific || b.case_specific;
  const int64_t length = int64_t{a.length} + b.length;
  const int most =
      (joined.is_lob() ? kMaxAssembledLobBytes : kMaxColumnBytes) / BytesPerCharacter(joined.character_set);
  if (length > most) joined = VaryingString(joined);
  joined.length = static_cast<int>(std::min<int64_t>(length, most));
  return call.Returning(joined);
}

Vector EvaluateConcatenate(const Call& call) {
  const Type& type = call.expr.type;
  std::string joined;
  const auto join = [&](std::string_view a, std::string_view b) {
    joined.assign(a).append(b);
    if (std::cmp_greater(joined.size(), type.length) &&
        (type.is_bytes() || std::cmp_greater(CountCharacters(joined), type.length))) {
      Fail(ErrorCode::kExpressionTooLong);
    }
    return std::string_view(joined);
  };
  return MapArguments(call, join);
}

ExprPtr BindConcat(Binding& call) {
  ExprPtr joined = call.arguments.front();
  for (const ExprPtr& part : std::span(call.arguments).subspan(1))
    joined = Bind("||", {joined, part}, call.environment);
  return joined;
}

ExprPtr BindChangeOfCase(Binding& call) {
  call.arguments[0] = AsText(call.arguments[0], call.environment);
  return call.Returning(call.type(0));
}

template <std::string (*kChange)(std::string_view)>
Vector EvaluateChangeOfCase(const Call& call) {
  const auto change = [&](std::string_view text) { return KeptInCharacterSet(kChange(text), call.expr.type); };
  return Map<std::string_view>(change, Strings(call.Argument(0)));
}

ExprPtr BindLength(Binding& call) {
  if (!call.type(0).is_text() && !IsBareNull(*call.arguments[0])) throw RequestError(ErrorCode::kCharactersOnNonText);
  call.arguments[0] = AsText(call.arguments[0], call.environment);
  return call.Returning(Type::Of(TypeId::kInteger));
}

Vector EvaluateLength(const Call& call) { return Map<int64_t>(CountCharacters, Strings(call.Argument(0))); }

// Unlike CHARACTER_LENGTH, LENGTH takes a number too.
ExprPtr BindLengthOfAnything(Binding& call) {
  return Bind("CHARACTER_LENGTH", {AsText(call.arguments[0], call.environment)}, call.environment);
}

ExprPtr BindByteCount(Binding& call) {
  if (IsBareNull(*call.arguments[0])) return call.arguments[0];
  if (!call.type(0).is_bytes()) throw RequestError(ErrorCode::kBadOperand, call.function.name);
  return call.Returning(Type::Of(TypeId::kInteger));
}

Vector EvaluateByteCount(const Call& call) {
  return MapArguments(call, [](std::string_view bytes) { return bytes.size(); });
}

ExprPtr BindSubstring(Binding& call) {
  if (!call.type(0).is_bytes()) call.arguments[0] = AsText(call.arguments[0], call.environment);
  for (ExprPtr& number : std::span(call.arguments).subspan(1)) number = AsBigInt(number, call.environment);
  Type type = VaryingString(call.type(0));
  if (call.arguments.size() == 3) {
    const int64_t* count = std::get_if<int64_t>(&call.arguments[2]->constant);
    if (count != nullptr && *count > 0 && *count < type.length) type.length = static_cast<int>(*count);
  }
  return call.Returning(type);
}

Vector EvaluateSubstring(const Call& call) {
  const bool is_text = call.expr.type.is_text();
  // The part of `text` before a position.
  const auto before = [is_text](std::string_view text, Int128 position) {
    const auto count = static_cast<size_t>(std::clamp<Int128>(position - 1, 0, text.size()));
    return is_text ? FirstCharacters(text, count) : text.substr(0, count);
  };
  const auto from = [&](std::string_view text, int64_t start) { return text.substr(before(text, start).size()); };
  const Strings texts(call.Argument(0));
  const Integers starts(call.Argument(1));
  if (call.argument_count() == 2) return Map<std::string_view>(from, texts, starts);
  const auto cut = [&](std::string_view text, int64_t start, int64_t count) {
    if (count < 0) Fail(ErrorCode::kSubstringBounds);
    return from(before(text, Int128{start} + count), start);
  };
  return Map<std::string_view>(cut, texts, starts, Integers(call.Argument(2)));
}

ExprPtr BindLeftOrRight(Binding& call) {
  call.arguments = {AsText(call.arguments[0], call.environment), AsBigInt(call.arguments[1], call.environment)};
  return call.Returning(VaryingString(call.type(0)));
}

template <bool kLeft>
Vector EvaluateLeftOrRight(const Call& call) {
  return MapArguments(call, [](std::string_view text, int64_t count) {
    if (count < 0) Fail(ErrorCode::kSubstringBounds);
    if (kLeft) return FirstCharacters(text, count);
    const size_t length = CountCharacters(text);
    return text.substr(FirstCharacters(text, length - std::min<size_t>(length, count)).size());
  });
}

// The arguments are the string and, unless it is the pad, the character or byte to remove.
ExprPtr BindTrim(Binding& call) {
  MakeStringsAlike(call, ErrorCode::kByteConversion);
  if (call.arguments.size() == 1) {
    const Type unit = call.type(0).is_bytes() ? Type::Byte(1) : Type::Char(1);
    call.arguments.push_back(MakeConstant(std::string(1, Collation::Of(unit).pad), unit));
  }
  return call.Returning(VaryingString(call.type(0)));
}

template <bool kLeading, bool kTrailing>
Vector EvaluateTrim(const Call& call) {
  return MapArguments(call, [is_text = call.expr.type.is_text()](std::string_view text, std::string_view unwanted) {
    if ((is_text ? CountCharacters(unwanted) : unwanted.size()) != 1)
      throw RequestError(ErrorCode::kBadOperand, "TRIM");
    while (kLeading && text.starts_with(unwanted)) text.remove_prefix(unwanted.size());
    while (kTrailing && text.ends_with(unwanted)) text.remove_suffix(unwanted.size());
    return text;
  });
}

ExprPtr BindIndex(Binding& call) {
  MakeStringsAlike(call, ErrorCode::kByteConversion);
  return call.Returning(Type::Of(TypeId::kInteger));
}

Vector EvaluateIndex(const Call& call) {
  const bool is_text = call.type(0).is_text();
  const bool fold_case = Collation::Of(call.type(0), call.type(1)).fold_case;
  std::string text_buffer;
  std::string sought_buffer;
  return MapArguments(call, [&](std::string_view text, std::string_view sought) -> size_t {
    if (fold_case) {
      text = ToUpper(text, text_buffer);
      sought = ToUpper(sought, sought_buffer);
    }
    const size_t at = text.find(sought);
    if (at == std::string_view::npos) return 0;
    return (is_text ? CountCharacters(text.substr(0, at)) : at) + 1;
  });
}

constexpr auto kTextFunctions = std::to_array<Function>({
    {"||", Function::Notation::kInfix, 2, 2, BindConcatenate, EvaluateConcatenate},
    NamedFunction("CONCAT", 2, kAnyNumber, BindConcat, nullptr,
                  {"CONCAT(s, t, ...); s || t", "Joins strings. A number brings the blanks of its format.",
                   "CONCAT('a', 'b', 7)", "ab   7"}),
    NamedFunction("UPPER", 1, 1, BindChangeOfCase, EvaluateChangeOfCase<ToUpper>,
                  {"UPPER(s)", "In upper case.", "UPPER('Oak')", "OAK"}),
    NamedFunction("LOWER", 1, 1, BindChangeOfCase, EvaluateChangeOfCase<ToLower>,
                  {"LOWER(s)", "In lower case.", "LOWER('Oak')", "oak"}),
    NamedFunction(
        "CHARACTER_LENGTH", 1, 1, BindLength, EvaluateLength,
        {"CHARACTER_LENGTH(s); CHAR_LENGTH; CHARACTERS; CHARS",
         "The number of characters, trailing blanks included. A number is error 3580.", "CHARS('oak ')", "4"}),
    NamedFunction("CHAR_LENGTH", 1, 1, BindLength, EvaluateLength),
    NamedFunction("CHARACTERS", 1, 1, BindLength, EvaluateLength),
    NamedFunction("CHARS", 1, 1, BindLength, EvaluateLength),
    NamedFunction("LENGTH", 1, 1, BindLengthOfAnything, nullptr,
                  {"LENGTH(s)", "The number of characters. A number is first made text.", "LENGTH('дуб')", "3"}),
    NamedFunction("OCTET_LENGTH", 1, 1, BindLength, EvaluateByteCount,
                  {"OCTET_LENGTH(s)", "The number of bytes in UTF-8.", "OCTET_LENGTH('дуб')", "6"}),
    NamedFunction("BYTES", 1, 1, BindByteCount, EvaluateByteCount,
                  {"BYTES(b)", "The length of a byte string.", "BYTES('00FF'XB)", "2"}),
    NamedFunction("SUBSTR", 2, 3, BindSubstring, EvaluateSubstring,
                  {"SUBSTR(s, start [, n]); SUBSTRING(s FROM start [FOR n])",
                   "A part of text or bytes. A start below 1 uses up length. A negative length is error 2662.",
                   "SUBSTR('walnut', 0, 3)", "wa"}),
    NamedFunction("LEFT", 2, 2, BindLeftOrRight, EvaluateLeftOrRight<true>,
                  {"LEFT(s, n)", "The first n characters.", "LEFT('walnut', 3)", "wal"}),
    NamedFunction("RIGHT", 2, 2, BindLeftOrRight, EvaluateLeftOrRight<false>,
                  {"RIGHT(s, n)", "The last n characters.", "RIGHT('walnut', 3)", "nut"}),
    NamedFunction(
        "INDEX", 2, 2, BindIndex, EvaluateIndex,
        {"INDEX(s, t); POSITION(t IN s)", "Where t first occurs, or 0. Letter case counts if either is CASESPECIFIC.",
         "INDEX('walnut', 'NUT')", "4"}),
    SpecialFunction("TRIM BOTH", 1, 2, BindTrim, EvaluateTrim<true, true>,
                    {"TRIM([[BOTH | LEADING | TRAILING] [c] FROM] s)",
                     "Removes a character from the ends: by default blanks from text, and zeros from bytes.",
                     "TRIM(LEADING '0' FROM '0100')", "100"}),
    SpecialFunction("TRIM LEADING", 1, 2, BindTrim, EvaluateTrim<true, false>),
    SpecialFunction("TRIM TRAILING", 1, 2, BindTrim, EvaluateTrim<false, true>),
});

}  // namespace

std::span<const Function> TextFunctions() { return kTextFunctions; }

}  // namespace tdsim
