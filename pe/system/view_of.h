#pragma once

#include "pe/system/system_view.h"

// System views that have a row for each record of some type:
//
//   const ViewOf<Pet> pets{"DBC", "PetsV",
//                          {{"PetName", dbc_type::Name(), &Pet::name},
//                           {"Legs", dbc_type::SmallInt(), [](const Pet& pet) { return pet.legs.size(); }},
//                           {"Kind", dbc_type::Code(1), Always("P")},
//                           {"Colour", dbc_type::Text(20)}},  // always NULL
//                          [](const Viewer& viewer, const Emit<Pet>& emit) { ... emit(pet); ... }};
//   return {pets.Public(), pets.Restricted(MaySeePet)};
namespace tdsim::pe {

struct Surroundings;

// The types that DBC's views have. No text is CASESPECIFIC.
namespace dbc_type {

inline Type Name() { return Type::Varchar(kMaxNameLength, CharacterSet::kUnicode); }
inline Type Text(int length) { return Type::Varchar(length, CharacterSet::kUnicode); }
inline Type LatinText(int length) { return Type::Varchar(length); }
inline Type Code(int length) { return Type::Char(length); }
inline Type ByteInt() { return Type::Of(TypeId::kByteInt); }
inline Type SmallInt() { return Type::Of(TypeId::kSmallInt); }
inline Type Integer() { return Type::Of(TypeId::kInteger); }
inline Type BigInt() { return Type::Of(TypeId::kBigInt); }
inline Type Float() { return Type::Of(TypeId::kFloat); }
inline Type Date() { return Type::Of(TypeId::kDate); }
inline Type Timestamp(int second_digits = 0) { return Type::Timestamp(second_digits); }

}  // namespace dbc_type

// Teradata numbers a table's columns from here.
inline constexpr int kFirstColumnId = 1025;

// What a getter may return: a Value, text, a number, a bool for Y or N, or an optional one of these.
template <typename T>
Value AsValue(const T& value) {
  if constexpr (std::is_same_v<T, Value> || std::is_same_v<T, Int128> || std::is_same_v<T, double>) {
    return value;
  } else if constexpr (std::is_same_v<T, bool>) {
    return std::string(value ? "Y" : "N");
  } else if constexpr (std::is_same_v<T, char>) {
    return std::string(1, value);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<int64_t>(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? AsValue(*value) : Value();
  } else {
    return std::string(value);
  }
}

inline Value NullIfEmpty(std::string_view text) { return text.empty() ? Value() : Value(std::string(text)); }

// A getter that gives the same for each record.
struct Always {
  template <typename T>
  explicit Always(const T& constant) : value(AsValue(constant)) {}
  const Value& operator()(const auto&) const { return value; }

  Value value;
};

template <typename Record>
struct ViewField {
  ViewField(std::string name, Type type) : ViewField(std::move(name), std::move(type), Always(Value())) {}

  // `getter` is a function of a record, or a pointer to one of its members.
  template <typename Getter>
  ViewField(std::string name, Type type, Getter getter)
      : column{std::move(name), std::move(type)},
        get([getter = std::move(getter)](const Record& record) { return AsValue(std::invoke(getter, record)); }) {}

  Column column;
  std::function<Value(const Record&)> get;
};

template <typename Record>
using ViewFields = std::vector<ViewField<Record>>;

template <typename Record>
using Emit = std::function<void(const Record&)>;

// For the functions of pe/security/access.h.
std::shared_ptr<const Surroundings> SurroundingsOf(const Viewer& viewer);

template <typename Record>
struct ViewOf {
  using Test = std::function<bool(const Record&, const Surroundings&)>;

  std::string database;
  std::string name;
  ViewFields<Record> fields;
  std::function<void(const Viewer&, const Emit<Record>&)> records;

  SystemView Public() const { return Make(name, true, nullptr); }
  SystemView Private() const { return Make(name, false, nullptr); }

  // The X form, which anyone may read: it has only the records that pass the test.
  SystemView Restricted(Test may_see) const { return Make(name + "X", true, std::move(may_see)); }

 private:
  SystemView Make(std::string view_name, bool is_public, Test may_see) const {
    SystemView view{database, std::move(view_name), {}, is_public};
    for (const ViewField<Record>& field : fields) view.columns.push_back(field.column);
    view.rows = [self = std::make_shared<const ViewOf>(*this), may_see = std::move(may_see)](const Viewer& viewer,
                                                                                             const RowWriter& writer) {
      const std::shared_ptr<const Surroundings> surroundings = may_see ? SurroundingsOf(viewer) : nullptr;
      self->records(viewer, [&](const Record& record) {
        if (may_see && !may_see(record, *surroundings)) return;
        writer.Compute([&](uint32_t position) { return self->fields[position].get(record); });
      });
    };
    return view;
  }
};

}  // namespace tdsim::pe
