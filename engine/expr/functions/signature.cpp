#include "engine/expr/functions/signature.h"

#include "engine/expr/conversion.h"
#include "engine/expr/type_hints.h"
#include "engine/types/text.h"

namespace tdsim {
namespace {

// A type of the kind, for an argument that is NULL or left out.
Type TypeTaken(const Takes& parameter) {
  const auto* text = std::get_if<std::string>(&parameter.omitted);
  if (text == nullptr) return Type::Of(TypeId::kBigInt);
  const int length = std::max(1, static_cast<int>(text->size()));
  return parameter.kind == Takes::Kind::kBytes ? Type::Varbyte(length) : Type::Varchar(length);
}

ExprPtr ConformArgument(const Binding& call, const ExprPtr& argument, const Takes& parameter) {
  const Type& type = argument->type;
  switch (parameter.kind) {
    case Takes::Kind::kText:
      if (type.is_text()) return argument;
      break;
    case Takes::Kind::kTextOrEmpty:
      if (!type.is_text()) break;
      return Bind("COALESCE", {argument, MakeConstant(parameter.omitted, TypeTaken(parameter))}, call.environment);
    case Takes::Kind::kBytes:
      if (type.is_bytes()) return argument;
      break;
    case Takes::Kind::kNumber:
      if (type.is_numeric()) return argument;
      break;
    case Takes::Kind::kInteger:
      if (type.is_numeric()) return AsBigInt(argument, call.environment);
      break;
    case Takes::Kind::kAnything:
      return argument;
  }
  RefuseArguments(call);
}

}  // namespace

void Conform(Binding& call, std::initializer_list<Takes> parameters) {
  for (size_t i = 0; const Takes& parameter : parameters) {
    if (i == call.arguments.size()) call.arguments.push_back(MakeConstant(parameter.omitted, TypeTaken(parameter)));
    ExprPtr& argument = call.arguments[i++];
    if (parameter.kind != Takes::Kind::kAnything) {
      HintType(argument, parameter.kind == Takes::Kind::kNumber ? Type::Number() : TypeTaken(parameter),
               call.environment);
    }
    if (IsBareNull(*argument)) argument = MakeConstant({}, TypeTaken(parameter));
    argument = ConformArgument(call, argument, parameter);
  }
}

ExprPtr BindOnFloats(Binding& call) {
  for (ExprPtr& argument : call.arguments) argument = AsFloat(argument, call.environment);
  return call.Returning(Type::Of(TypeId::kFloat));
}

void RefuseArguments(const Binding& call) { throw RequestError(ErrorCode::kBadCall, call.function.name); }

void FailIn(const Call& call, std::string_view problem) {
  throw RequestError(ErrorCode::kFunctionFailed, fmt::format("{}: {}", call.expr.function->name, problem));
}

Type VaryingString(Type string) {
  if (!string.is_lob()) string.id = string.is_bytes() ? TypeId::kVarbyte : TypeId::kVarchar;
  string.format.clear();
  return string;
}

Type AssembledText(const Binding& call, int max_bytes) {
  CharacterSet character_set = CharacterSet::kLatin;
  for (const ExprPtr& argument : call.arguments) character_set = std::max(character_set, argument->type.character_set);
  const bool is_lob = call.type(0).is_lob();
  Type type = TextType((is_lob ? kMaxAssembledLobBytes : max_bytes) / BytesPerCharacter(character_set), character_set,
                       call.environment);
  if (is_lob) type.id = TypeId::kClob;
  return type;
}

void RequireFit(const Call& call, std::string_view text) {
  const Type& type = call.expr.type;
  if (std::cmp_less_equal(text.size(), type.length)) return;
  if (type.is_text() && std::cmp_less_equal(CountCharacters(text), type.length)) return;
  FailIn(call, "the result exceeds the maximum length of " + type.ToString());
}

}  // namespace tdsim
