from django.urls import path

from keyquorum.web.panel.views import accounts, dashboard, documents, members, problems, setup, work

urlpatterns = [
    path("", accounts.home, name="home"),
    path("join/<str:token>", accounts.join, name="join"),
    path("login/", accounts.log_in, name="login"),
    path("logout/", accounts.log_out, name="logout"),
    path("language/", accounts.choose_language, name="language"),
    path("account/", accounts.account, name="account"),
    path("briefing/", work.briefing, name="briefing"),
    path("work/<slug:kind>/", work.work, name="work"),
    path("save/<int:assignment_id>/<slug:ticket>/", work.save, name="save"),
    path("dashboard/", dashboard.overview, name="dashboard"),
    path("dashboard/export/", dashboard.export, name="export"),
    path("dashboard/people/", members.everyone, name="people"),
    path("dashboard/people.csv", members.as_csv, name="people-csv"),
    path("dashboard/people/<int:person_id>/", members.one, name="person"),
    path("dashboard/documents/", documents.listing, name="documents"),
    path("dashboard/documents/<int:text_id>/", documents.one, name="document"),
    path("dashboard/flags/", documents.flags, name="flags"),
    path("dashboard/flags.csv", documents.flags_csv, name="flags-csv"),
    path("dashboard/settings/", setup.settings, name="settings"),
    path("dashboard/round/", setup.new_round, name="round"),
    path("dashboard/briefing/<slug:role>/<slug:lang>/", setup.briefing, name="edit-briefing"),
]

handler400 = problems.bad_request
handler403 = problems.forbidden
handler404 = problems.not_found
handler500 = problems.server_error
