# ruff: noqa: RUF012
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import keyquorum.web.panel.models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Person",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("name", models.CharField(max_length=150, unique=True)),
                ("pseudonym", models.CharField(max_length=30, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[("annotator", "Annotator"), ("judge", "Judge"), ("organiser", "Organiser")],
                        max_length=10,
                    ),
                ),
                ("link_hash", models.CharField(max_length=64, null=True, unique=True)),
                ("quota", models.PositiveIntegerField(blank=True, null=True)),
                ("briefed", models.BooleanField(default=False)),
                ("excluded", models.BooleanField(default=False)),
                ("revoked", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Panel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("secret", models.CharField(default=keyquorum.web.panel.models.new_secret, max_length=100)),
                ("name", models.CharField(max_length=100)),
                ("annotate_target", models.PositiveIntegerField(default=10)),
                ("judge_target", models.PositiveIntegerField(default=3)),
                ("compare_target", models.PositiveIntegerField(default=3)),
                ("round", models.PositiveIntegerField(default=1)),
                ("round_quota", models.PositiveIntegerField(blank=True, default=140, null=True)),
                ("person_quota", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "milestones",
                    keyquorum.web.panel.models.JsonText(default=keyquorum.web.panel.models.default_milestones),
                ),
                ("hold_minutes", models.PositiveIntegerField(default=60)),
                ("paused", models.BooleanField(default=False)),
                ("briefings", keyquorum.web.panel.models.JsonText(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Text",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("id_hash", models.CharField(max_length=64, unique=True)),
                ("label", models.CharField(max_length=200)),
                ("heading", models.CharField(max_length=200)),
                ("lang", models.CharField(max_length=20)),
                ("words", models.PositiveIntegerField()),
                ("title_tokens", models.PositiveIntegerField()),
                ("offsets", models.BinaryField()),
                ("record", keyquorum.web.panel.models.JsonText()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("annotate", "Mark keyphrases"),
                            ("judge", "Judge phrases"),
                            ("compare", "Compare side by side"),
                        ],
                        max_length=10,
                    ),
                ),
                ("systems", keyquorum.web.panel.models.JsonText(default=list)),
                ("taken", models.PositiveIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                ("withdrawn", models.BooleanField(default=False)),
                ("agreement", models.FloatField(null=True)),
                ("text", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="panel.text")),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("annotate", "Mark keyphrases"),
                            ("judge", "Judge phrases"),
                            ("compare", "Compare side by side"),
                        ],
                        max_length=10,
                    ),
                ),
                ("round", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "In progress"),
                            ("done", "Done"),
                            ("skipped", "Skipped"),
                            ("lapsed", "Abandoned"),
                            ("surplus", "Surplus"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("touched", models.DateTimeField(default=django.utils.timezone.now)),
                ("seconds", models.FloatField(default=0)),
                ("writer", models.CharField(default="", max_length=40)),
                ("sequence", models.PositiveIntegerField(default=0)),
                ("flagged", models.BooleanField(default=False)),
                ("likeness", models.FloatField(null=True)),
                ("comment", models.TextField(default="")),
                ("answers", keyquorum.web.panel.models.JsonText(default=dict)),
                ("plan", keyquorum.web.panel.models.JsonText(default=dict)),
                ("result", keyquorum.web.panel.models.JsonText(default=list)),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("job", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="panel.job")),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("state", "open")), fields=["touched"], name="open_work"),
                    models.Index(condition=models.Q(("state", "surplus")), fields=["touched"], name="surplus_work"),
                ],
                "constraints": [models.UniqueConstraint(fields=("person", "job"), name="once_each")],
            },
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("withdrawn", False)), fields=["kind", "-taken", "id"], name="next_job"
            ),
        ),
    ]
