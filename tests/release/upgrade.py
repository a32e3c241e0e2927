"""Fills a data folder as the release left it, migrates it, and prints every row before and after."""

import json
from pathlib import Path

from django.db import connection

from recruiter.service import backups, database

RELEASE = Path(__file__).parent / "e4ec0a4"


def main():
    with database.owned(), connection.cursor() as cursor:
        backups.restore(RELEASE / "backup.zip")
        for table, rows in json.loads((RELEASE / "running.json").read_text())["tables"].items():
            insert = f"INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, %s)"
            cursor.execute(insert, [json.dumps(rows)])
        # As if the service had been stopped a moment ago.
        cursor.execute("UPDATE django_session SET expire_date = now() + '1 day'")
        cursor.execute("UPDATE axes_accessattempt SET attempt_time = now()")
        stored = dict(tables(cursor))
        database.migrate()
        print(json.dumps([stored, dict(tables(cursor))]))  # noqa: T201


def tables(cursor):
    for table in connection.introspection.table_names():
        cursor.execute(f"SELECT coalesce(json_agg({table}), '[]') FROM {table}")
        yield table, cursor.fetchone()[0]
