#pragma once

#include "pe/system/codes.h"
#include "pe/system/view_of.h"

// The views of the dictionary, and what they share.
namespace tdsim::pe {

using ViewList = std::vector<SystemView>;

void AddDatabaseViews(ViewList& views);
void AddTableViews(ViewList& views);
void AddColumnViews(ViewList& views);
void AddIndexViews(ViewList& views);
void AddConstraintViews(ViewList& views);
void AddStatisticsViews(ViewList& views);
void AddRightsViews(ViewList& views);

// Adds a view whose name ends in V or VX, and its older form without the V.
void AddWithOlderForm(SystemView view, ViewList& views);

// Visits tables, views, macros and triggers: all, or only those that the user may see. It passes over those whose
// names the statement rules out, if the view has them in columns DatabaseName and `name_column`.
void ForEachListedObject(const Viewer& viewer, bool only_visible, std::string_view name_column,
                         const std::function<void(const Object&)>& visit);

// A view that has any number of records for each object.
template <typename Record>
struct ObjectView {
  std::string name;
  ViewFields<Record> fields;
  std::function<void(const Object&, const Catalog&, const Emit<Record>&)> records_of;
  std::string name_column = "TableName";

  SystemView Form(std::string_view suffix, std::function<bool(const Viewer&)> shows_only_visible) const {
    const auto records = [records_of = records_of, name_column = name_column,
                          shows_only_visible = std::move(shows_only_visible)](const Viewer& viewer,
                                                                              const Emit<Record>& emit) {
      ForEachListedObject(viewer, shows_only_visible(viewer), name_column,
                          [&](const Object& object) { records_of(object, viewer.catalog, emit); });
    };
    return ViewOf<Record>{std::string(kSystemDatabase), name + std::string(suffix), fields, records}.Public();
  }
  SystemView Whole() const {
    return Form("", [](const Viewer&) { return false; });
  }
  SystemView Restricted() const {
    return Form("X", [](const Viewer&) { return true; });
  }

  void AddTo(ViewList& views) const {
    views.push_back(Whole());
    views.push_back(Restricted());
  }
  void AddWithOlderFormsTo(ViewList& views) const {
    AddWithOlderForm(Whole(), views);
    AddWithOlderForm(Restricted(), views);
  }
};

// Getters for records that have an `object`.
namespace of_object {

inline constexpr auto kDatabase = [](const auto& record) { return DatabaseOf(record.object); };
inline constexpr auto kName = [](const auto& record) { return ObjectName(record.object); };
inline constexpr auto kComment = [](const auto& record) { return codes::Comment(record.object); };
inline constexpr auto kProtection = [](const auto& record) { return codes::Protection(record.object); };
inline constexpr auto kJournals = [](const auto& record) { return codes::JournalFlag(record.object); };
inline constexpr auto kCreator = [](const auto& record) { return ProvenanceOf(record.object).creator; };
inline constexpr auto kCreated = [](const auto& record) { return ProvenanceOf(record.object).created; };
inline constexpr auto kAlterer = [](const auto& record) { return ProvenanceOf(record.object).last_alterer; };
inline constexpr auto kAltered = [](const auto& record) { return ProvenanceOf(record.object).last_altered; };

}  // namespace of_object

inline constexpr std::string_view kImitatedRelease = "17.20.00.00";

}  // namespace tdsim::pe
