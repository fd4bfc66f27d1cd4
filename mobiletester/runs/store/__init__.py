"""History and saved cases, in SQL that SQLite and PostgreSQL both take."""
