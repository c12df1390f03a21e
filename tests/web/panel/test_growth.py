from django.db import connection

from keyquorum.web.panel.models import Assignment, Job, Person


def database_steps(site, documents):
    """SQLite's own count of its instructions, over each kind of request that comes once or more per document."""
    site.folder = site.home / str(documents)
    runs = {name: {f"d{number}": [name] for number in range(documents)} for name in "ab"}
    site.create("--overlap", 1, "--judges", 1, "--comparisons", 1, "--round-quota", 9, documents=documents, runs=runs)
    (ann,), (judge,) = site.invite(), site.invite(1, "--role", "judge")
    earlier, someone = Job.objects.filter(text__lte=documents // 2), Person.objects.first()
    Assignment.objects.bulk_create(
        Assignment(job=job, person=someone, kind=job.kind, round=1, state="done") for job in earlier
    )
    earlier.update(taken=1, done=1)
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    ann.annotate()
    ann.save(ann.work(), action="skip")
    page = judge.work("judge")
    assert judge.save(page, {name: {"score": 0} for name in page.questions}, action="finish").json()["closed"]
    judge.save(judge.work("compare"), {"c0": {"choice": 0}}, action="finish")
    site.command("settings", "--overlap", 0)
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    assert "You have finished" in ann.work().html
    return len(steps)


def test_no_request_reads_more_in_a_larger_panel(site):
    assert database_steps(site, 300) < 1.05 * database_steps(site, 30)
