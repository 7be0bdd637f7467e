// The library functions that make one text from another. All of them mind letter case.
#include <absl/container/flat_hash_map.h>
#include <unicode/uchar.h>

#include "engine/expr/conversion.h"
#include "engine/expr/functions/characters.h"
#include "engine/expr/functions/families.h"
#include "engine/expr/functions/signature.h"

namespace tdsim {
namespace {

constexpr int kMaxReplacedBytes = 16000;

ExprPtr BindTrimOfSet(Binding& call) {
  if (call.type(0).is_numeric()) call.arguments[0] = AsText(call.arguments[0], call.environment);
  Conform(call, {Takes::Text(), Takes::Text(" ")});
  return call.Returning(VaryingString(call.type(0)));
}

template <std::string_view (*kTake)(std::string_view&)>
Vector EvaluateTrimOfSet(const Call& call) {
  return MapArguments(call, [](std::string_view text, std::string_view unwanted) {
    for (std::string_view rest = text; !rest.empty() && HasCharacter(unwanted, kTake(rest));) text = rest;
    return text;
  });
}

ExprPtr BindPad(Binding& call) {
  Conform(call, {Takes::Text(), Takes::Integer(), Takes::Text(" ")});
  Type type = AssembledText(call, kMaxColumnBytes);
  if (const int64_t* length = std::get_if<int64_t>(&call.arguments[1]->constant)) {
    type.length = static_cast<int>(std::clamp<int64_t>(*length, 1, type.length));
  }
  return call.Returning(type);
}

template <bool kOnTheLeft>
Vector EvaluatePad(const Call& call) {
  std::string padded;
  return MapArguments(call, [&](std::string_view text, int64_t length, std::string_view fill) -> std::string_view {
    if (length < 0) FailIn(call, "the length is negative");
    if (length > call.expr.type.length) FailIn(call, fmt::format("the length exceeds {}", call.expr.type.length));
    text = FirstCharacters(text, length);
    if (fill.empty()) return text;
    const size_t missing = length - CountCharacters(text);
    const size_t fill_length = CountCharacters(fill);
    padded.assign(kOnTheLeft ? "" : text);
    for (size_t copies = missing / fill_length; copies > 0; --copies) padded += fill;
    return padded.append(FirstCharacters(fill, missing % fill_length)).append(kOnTheLeft ? text : "");
  });
}

ExprPtr BindRearrangement(Binding& call) {
  Conform(call, {Takes::Text()});
  return call.Returning(VaryingString(call.type(0)));
}

Vector EvaluateReverse(const Call& call) {
  std::string reversed;
  return MapArguments(call, [&](std::string_view text) -> std::string_view {
    reversed.clear();
    while (!text.empty()) reversed += TakeLastCharacter(text);
    return reversed;
  });
}

Vector EvaluateInitialCapitals(const Call& call) {
  std::string changed;
  return MapArguments(call, [&](std::string_view text) -> std::string_view {
    changed.clear();
    for (bool in_word = false; !text.empty();) {
      const UChar32 character = CodePointOf(TakeCharacter(text));
      AppendCharacter(in_word ? u_tolower(character) : u_toupper(character), changed);
      in_word = u_isalnum(character) != 0;
    }
    return changed = KeptInCharacterSet(std::move(changed), call.expr.type);
  });
}

ExprPtr BindReplace(Binding& call) {
  Conform(call, {Takes::Text(), Takes::TextOrEmpty(), Takes::TextOrEmpty()});
  return call.Returning(AssembledText(call, kMaxReplacedBytes));
}

Vector EvaluateReplace(const Call& call) {
  std::string replaced;
  return MapArguments(call, [&](std::string_view text, std::string_view sought, std::string_view replacement) {
    replaced.clear();
    while (!sought.empty() && MayFit(call, replaced)) {
      const size_t at = text.find(sought);
      if (at == std::string_view::npos) break;
      replaced.append(text.substr(0, at)).append(replacement);
      text.remove_prefix(at + sought.size());
    }
    RequireFit(call, replaced.append(text));
    return std::string_view(replaced);
  });
}

ExprPtr BindCharacterMap(Binding& call) {
  Conform(call, {Takes::Text(), Takes::TextOrEmpty(), Takes::TextOrEmpty()});
  Type type = AssembledText(call, kMaxColumnBytes);
  type.length = std::min(type.length, call.type(0).length);
  return call.Returning(type);
}

// What each character of `from` becomes: the one at its place in `to`, or nothing.
class CharacterMap {
 public:
  CharacterMap(std::string_view from, std::string_view to) {
    while (!from.empty()) counterparts_.try_emplace(TakeCharacter(from), to.empty() ? to : TakeCharacter(to));
  }

  std::string_view operator[](std::string_view character) const {
    const auto found = counterparts_.find(character);
    return found == counterparts_.end() ? character : found->second;
  }

 private:
  absl::flat_hash_map<std::string_view, std::string_view> counterparts_;
};

Vector EvaluateCharacterMap(const Call& call) {
  Prepared<CharacterMap> prepared;
  std::string mapped;
  return MapArguments(call, [&](std::string_view text, std::string_view from, std::string_view to) {
    const CharacterMap& map = prepared.From(from, to);
    mapped.clear();
    while (!text.empty()) mapped += map[TakeCharacter(text)];
    RequireFit(call, mapped);
    return std::string_view(mapped);
  });
}

constexpr auto kTextEditFunctions = std::to_array<Function>({
    NamedFunction("LTRIM", 1, 2, BindTrimOfSet, EvaluateTrimOfSet<TakeCharacter>,
                  {"LTRIM(s [, set])", "Removes the leading characters that are in the set, by default blanks.",
                   "LTRIM('xyxoak', 'yx')", "oak"}),
    NamedFunction("RTRIM", 1, 2, BindTrimOfSet, EvaluateTrimOfSet<TakeLastCharacter>,
                  {"RTRIM(s [, set])", "The same for trailing characters.", "RTRIM('1.500', '0.')", "1.5"}),
    NamedFunction(
        "LPAD", 2, 3, BindPad, EvaluatePad<true>,
        {"LPAD(s, n [, fill])", "Fills s on the left to n characters, by default with blanks, or keeps its first n.",
         "LPAD('7', 3, '0')", "007"}),
    NamedFunction("RPAD", 2, 3, BindPad, EvaluatePad<false>,
                  {"RPAD(s, n [, fill])", "The same, filling on the right.", "RPAD('oak', 6, '.-')", "oak.-."}),
    NamedFunction("REVERSE", 1, 1, BindRearrangement, EvaluateReverse,
                  {"REVERSE(s)", "The characters in reverse order.", "REVERSE('oak')", "kao"}),
    NamedFunction(
        "INITCAP", 1, 1, BindRearrangement, EvaluateInitialCapitals,
        {"INITCAP(s)", "Starts each run of letters and digits in upper case, and puts the rest in lower case.",
         "INITCAP('RED o''ak')", "Red O'Ak"}),
    NamedFunction("OREPLACE", 2, 3, BindReplace, EvaluateReplace,
                  {"OREPLACE(s, old [, new])",
                   "Replaces every occurrence. NULL for old or new means ''. The result may have 8,000 UNICODE or "
                   "16,000 LATIN characters.",
                   "OREPLACE('aAa', 'a', 'bc')", "bcAbc"}),
    NamedFunction("OTRANSLATE", 3, 3, BindCharacterMap, EvaluateCharacterMap,
                  {"OTRANSLATE(s, from, to)",
                   "Replaces each character of from by the one at its place in to, or deletes it if there is none.",
                   "OTRANSLATE('$1.234,5', ',.$', '.')", "1234.5"}),
});

}  // namespace

std::span<const Function> TextEditFunctions() { return kTextEditFunctions; }

}  // namespace tdsim
