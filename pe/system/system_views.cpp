#include "pe/system/system_views.h"

#include "engine/types/text.h"
#include "pe/resolver/calendar.h"
#include "pe/security/access.h"
#include "pe/system/system_objects.h"

namespace tdsim::pe {

const std::vector<SystemView>& AllSystemViews() {
  static const std::vector<SystemView> kViews = [] {
    std::vector<SystemView> views;
    for (const auto list : {DictionaryViews, LogViews, AdministrationViews})
      std::ranges::move(list(), std::back_inserter(views));
    return views;
  }();
  return kViews;
}

std::optional<ExpandedView> ExpandSystemView(const ast::TableName& name, ResolverContext& context) {
  const std::string& database = context.DatabaseNameFor(name);
  if (SameName(database, kCalendarDatabase) && SameName(name.name, kCalendarView))
    return ExpandedView{{std::string(kCalendarDatabase), std::string(kCalendarView)}, ReadCalendar(context)};
  const SystemView* view = FindViewDeclaration(database, name.name);
  if (view == nullptr) return std::nullopt;
  if (!view->is_public) RequireSystemView(view->database, view->name, context);
  return ExpandedView{{view->database, view->name}, ReadSystemView(*view, context)};
}

ResolvedQuery ReadSystemView(const SystemView& view, ResolverContext& context) {
  logical::ClientRecords records{.supply = std::make_shared<Supply>(
                                     view.database.empty() ? view.name : view.database + "." + view.name, view.columns,
                                     [view](const Viewer& viewer) { return GatherRows(view, viewer); })};
  ResolvedQuery query;
  for (const Column& column : view.columns) {
    records.columns.push_back(context.columns.New(column.type, column.name));
    query.columns.push_back({column.name, column.name, records.columns.back(), column.nullable});
  }
  query.root = {std::move(records)};
  return query;
}

}  // namespace tdsim::pe
