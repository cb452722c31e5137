"""The peewee models, migrations and every query. The only place with SQL."""
